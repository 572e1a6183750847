//! What a newcomer is told after a slip in the commands around marking.

use super::*;
use crate::support::{Folder, players, run, zipped};

#[test]
fn a_player_tried_in_the_wrong_game_is_sent_to_its_own() {
    let folder = Folder::new();
    folder.write("mine.py", player("return 3 if view['columns'] else None"));
    let advice = "use --game connect-four";
    let duel = folder.run("duel mine.py random");
    assert!(!duel.exits(2).says(advice).stderr.contains("melburnia"));
    folder.run("check mine.py").exits(1).says(advice);
}

#[test]
fn a_player_of_a_lecturers_game_is_sent_to_that_folder() {
    let folder = Folder::new();
    folder.run("game new pig").succeeds();
    folder.run("new mine --game ./pig").succeeds();
    let mut check = folder.command(&["check", "mine.py"]);
    check.current_dir(folder.join("mine"));
    run(check, "").exits(1).says("so use --game ../pig\n");
    let duel = folder.run("duel mine/mine.py random");
    duel.exits(2).says("so use --game mine/../pig\n");
}

#[test]
fn a_tournament_in_which_nobody_plays_says_why() {
    let folder = Folder::new();
    folder.write("mine.py", player("return 3"));
    let unnamed = r#"tsuro … no "game""#;
    let two = folder.play(&players(&["mine.py"; 2]), &[]);
    two.says("needs 3 players").says(unnamed);
    assert_eq!(two.json(), json!({"winners": [["a", "b"]]}));
    folder.play(&players(&["mine.py"; 3]), &[]).says(unnamed);
}

#[test]
fn a_duel_says_when_it_has_measured_only_faults() {
    let folder = Folder::new();
    folder.write("bad.py", player("raise ValueError"));
    let words = "duel bad.py random --game connect-four --max-games 4";
    let ran = folder.run(words);
    ran.succeeds().says("bad.py forfeited 4 of 4");
    assert!(!ran.stderr.contains("random forfeited"));
}

#[test]
fn a_misplaced_argument_gets_a_tip_that_fits() {
    let folder = Folder::new();
    folder.write("class.zip", zipped([("a.py", "")]));
    for (words, tip) in [
        ("league.json", "use 'xadmin run league.json'"),
        (
            "run league.json --call-seconds 1",
            r#"set "limits": {"call_seconds": …} in"#,
        ),
        ("run league.json --game=fish", r#"set "game" in"#),
        ("duel a b --record c", "'xadmin run league.json --record"),
        ("run class.zip", "this is a zip"),
    ] {
        let ran = folder.run(words);
        assert!(!ran.exits(2).says(tip).stderr.contains("--allow-read"));
    }
}

#[test]
fn the_files_of_a_game_are_named_as_the_user_reaches_them() {
    let folder = Folder::new();
    folder.run("game new nim --lang python").succeeds();
    std::fs::create_dir(folder.join("plugins")).unwrap();
    std::fs::rename(folder.join("nim"), folder.join("plugins/nim")).unwrap();
    let list = folder.run("list --game nim").json();
    assert_eq!(
        list["strategies"][0]["origin"],
        "plugins/nim/strategies/careful.py"
    );

    let config = json!({"game": "nim", "players": players(&["careful", "random"])});
    let resume = || folder.play(&config, &["--record", "games.jsonl", "--resume"]);
    resume().succeeds();
    let rules = "plugins/nim/game.py";
    folder.write(rules, folder.read(rules) + "\n# More.\n");
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    std::fs::File::open(folder.join(rules))
        .unwrap()
        .set_modified(later)
        .unwrap();
    resume().exits(2).says(&format!("changed … : {rules}\n"));
}
