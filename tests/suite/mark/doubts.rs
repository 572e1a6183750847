//! What a marker is told when the marks, or the way that they were got, need a second look.

use super::*;

#[test]
fn a_copy_is_noticed_whatever_documents_come_with_it() {
    let folder = course_of(&["sums"]);
    for student in ["ash", "elm", "fir/project", "oak"] {
        hand_in(&folder, &format!("class/{student}"), "right");
    }
    folder.write("class/elm/report.PDF", "mine");
    folder.write("class/fir/README.md", "all mine");
    folder.write("class/fir/project/partners.txt", "Ash and Elm");
    folder.write("class/oak/weights.txt", "0.5");
    for student in ["ash", "elm", "fir/project", "oak"] {
        folder.write(&format!("class/{student}/data.py"), "FILE = 'weights.txt'");
    }
    folder.write("class/pine/essay.pdf", "one");
    folder.write("class/yew/essay.pdf", "another");
    let rows = rows(&folder, "class");
    let twins = rows.iter().map(|row| row.split_once("the same files as "));
    let twins = twins.map(|twin| twin.map_or("", |(_, ids)| ids.trim_end_matches('"')));
    assert_eq!(
        twins.collect::<Vec<_>>(),
        ["elm, fir", "ash, fir", "ash, elm", "", "", ""]
    );
}

#[test]
fn a_league_says_whose_points_more_games_could_change() {
    let folder = course_of(&["rank"]);
    // The house is first, and must not shift the others' positions.
    let house = [json!({"name": "house", "strategy": "left.py"})];
    let league = json!({"game": "connect-four", "seed": 1, "rounds": 4, "players": house});
    folder.write("house.json", league.to_string());
    let tiring = |discs: u32| {
        player(&format!(
            "import random; assert sum(map(len, view['columns'])) < {discs}; return random.choice(legal)"
        ))
    };
    folder.write("class/ash.py", tiring(4));
    folder.write("class/elm.py", tiring(2));
    let ran = mark(&folder, "class");
    assert!(!ran.succeeds().stderr.contains("settled"), "{}", ran.stderr);

    folder.write("class/fir.py", tiring(4));
    let note = r#""rank" … not settled … of ash, fir;"#;
    for _ in ["played", "remembered"] {
        mark(&folder, "class").succeeds().says(note);
    }
}

#[test]
fn a_leagues_faults_are_in_the_notes_and_pages_and_not_on_the_terminal() {
    let folder = course_of(&["rank"]);
    folder.write("class/ash.py", player("raise ValueError('no move')"));
    // When ash moves first, the game is over before this has been called.
    folder.write("class/elm.py", "import nonesuch\n");
    let ran = mark(&folder, "class");
    assert_eq!(ran.succeeds().stderr.lines().count(), 2, "{}", ran.stderr);
    let cause =
        "failed to load: ModuleNotFoundError: No module named 'nonesuch' (player.py, line 1)";
    assert_eq!(ran.json()["students"][1]["notes"], json!([cause]));
    assert!(
        folder
            .read("marks/feedback/ash.html")
            .contains("ValueError: no move")
    );
}
