//! What a student is told, and what is kept from them.

use super::*;
use crate::support::{Folder, has_facts, with};

fn course_with_secrets() -> Folder {
    let sums = with(part("sums"), json!({"hidden": ["unseen"]}));
    let extra = with(
        part("sums"),
        json!({"name": "extra", "tests": "more", "hidden": true}),
    );
    let folder = course(json!({"parts": [sums, extra, part("house"), part("rank")]}));
    for tests in ["sums/unseen", "more"] {
        folder.write(&format!("{tests}/riddle-1-in.json"), "[777001, 111001]");
        folder.write(&format!("{tests}/riddle-1-out.json"), "888002");
    }
    folder
}

const HIDDEN: [&str; 4] = ["777001", "888002", "riddle", "unseen"];

#[test]
fn a_page_holds_nothing_of_another_student_or_of_a_hidden_test() {
    let folder = course_with_secrets();
    let ids = ["s1001", "s1002", "s1003", "s1004"];
    for (id, body) in ids.iter().zip([
        "raise ValueError('WORD')",
        "return 'WORD'",
        "return 6",
        "return 5",
    ]) {
        let word = format!("word-{}", &id[1..]);
        let echo = format!("import sys\nsys.exit('{word} <script>' + sys.stdin.read())\n");
        folder.write(&format!("class/{id}/main.py"), echo);
        let body = format!("print('{word}'); {}", body.replace("WORD", &word));
        folder.write(&format!("class/{id}/player.py"), player(&body));
    }
    hand_in(&folder, "class/s1005", "right");
    hand_in(&folder, "class/s1006", "right");
    mark(&folder, "class").succeeds();

    let numbers = ["1001", "1002", "1003", "1004", "1005", "1006"];
    let temporary = std::env::temp_dir().display().to_string();
    for own in numbers {
        let page = folder.read(&format!("marks/feedback/s{own}.html"));
        // Escaping writes `/` in another way.
        let page = page.replace("&#x2f;", "/");
        let others = numbers.iter().filter(|&&number| number != own);
        let others = others.flat_map(|number| [format!("s{number}"), format!("word-{number}")]);
        for secret in others
            .chain(HIDDEN.map(String::from))
            .chain([temporary.clone()])
        {
            assert!(!page.contains(&secret), "the page of s{own} holds {secret}");
        }
    }
    let page = folder.read("marks/feedback/s1001.html");
    for told in [
        "word-1001 &lt;script&gt;[40, 2]",
        "error in 2 games",
        "ValueError",
        "passed 0 of 1",
    ] {
        assert!(has_facts(&page, told), "{told} is not in the page");
    }
    assert!(
        folder
            .read("marks/feedback/s1003.html")
            .contains(" against a classmate</button>")
    );
}

#[test]
fn a_hand_in_cannot_read_a_classmate_or_a_test() {
    let folder = course_of(&["sums", "house"]);
    hand_in(&folder, "class/ash", "right");
    let [ash, answer] = ["class/ash/main.py", "sums/2-out.json"].map(|path| folder.join(path));
    let pry = format!(
        "import os\nfor it in [{ash:?}, {answer:?}]:\n    try: open(it); os._exit(9)\n    except OSError: pass\n"
    );
    folder.write("class/pry/main.py", pry.clone() + SUMS);
    folder.write("class/pry/player.py", pry + &winner());
    assert_eq!(
        rows(&folder, "class --allow-read class")[1],
        "pry,pry,,5,3,8,"
    );
}

#[test]
fn gradescope_gets_scores_and_a_leaderboard_but_no_hidden_test() {
    let folder = course_with_secrets();
    hand_in(&folder, "submission", "wrong");
    mark(&folder, "submission --one --gradescope results.json")
        .succeeds()
        .says(r#""rank" … left out"#);
    let mut results: Value = serde_json::from_str(&folder.read("results.json")).unwrap();
    // The output names any guard that this kernel lacks.
    results["output"] = json!("");
    results["execution_time"] = json!(0);
    snapshot("results", &format!("{results:#}"));
    assert!(!folder.join("marks").exists());
}

#[test]
fn a_student_checks_their_own_work_without_the_hidden_files() {
    let folder = course_with_secrets();
    for hidden in ["sums/unseen", "more"] {
        std::fs::remove_dir_all(folder.join(hidden)).unwrap();
    }
    hand_in(&folder, "mine", "crashing");
    let ran = mark(&folder, "mine --one --output table");
    let lines = ran
        .succeeds()
        .stdout
        .lines()
        .filter(|line| !line.trim_matches([' ', '|', '~', '^']).is_empty());
    snapshot(
        "own",
        &format!("{}\n{}", ran.stderr, lines.collect::<Vec<_>>().join("\n")),
    );
    mark(&folder, "mine --one --gradescope results.json")
        .exits(2)
        .says(r#"no test has "unseen""#);
}

#[test]
fn a_private_variant_is_on_no_page_and_in_no_results() {
    let folder = course_of(&["house", "rank"]);
    let maze = "class Game:
    seats = 2
    options = {'map': 'OPEN'}
    variants = [{'map': 'OPEN'}]
    def __init__(self, seats, options, rng): self.map, self.moves = options['map'], []
    def to_move(self): return [len(self.moves)] if len(self.moves) < 2 else []
    def view(self, seat): return {'map': self.map}
    def legal(self, seat): return [self.map + '1', self.map + '2']
    def play(self, seat, move): self.moves.append(move)
    def scores(self): return [int(move[-1]) for move in self.moves]
";
    folder.write("maze/game.py", maze);
    folder.write("left.py", player("return legal[-1]"));
    let players = [json!({"name": "left", "strategy": "left.py"})];
    let variants = [json!({"map": "STAFFONLY"}), json!({"map": "OPEN"})];
    let house = json!({"game": "./maze", "variants": variants, "players": players});
    folder.write("house.json", house.to_string());
    for (id, body) in [
        ("ash", "print(view); return legal[0]"),
        ("elm", "raise Exception(view)"),
        (
            "oak",
            "return legal[0] if view['map'] == 'OPEN' else view['map']",
        ),
    ] {
        folder.write(&format!("class/{id}.py"), player(body));
    }
    mark(&folder, "class").succeeds();
    for id in ["ash", "elm", "oak"] {
        let ran = mark(
            &folder,
            &format!("class/{id}.py --one --gradescope results.json --output table"),
        );
        let page = folder.read(&format!("marks/feedback/{id}.html"));
        assert!(page.contains("OPEN"));
        for told in [&page, &folder.read("results.json"), &ran.succeeds().stdout] {
            assert!(!told.contains("STAFFONLY"), "{id}");
        }
    }
}

#[test]
fn a_page_has_what_a_student_needs_to_work_out_each_mark() {
    let folder = course_of(&["sums", "house", "rank"]);
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "wrong");
    mark(&folder, "class").succeeds();
    let page = folder.read("marks/feedback/elm.html");
    for told in [
        "python3 main.py &lt; input",
        "[40, 2]</pre>",
        "score of 0.7 … earn 3",
        "Position 1 … earn 2 … score",
        "<bdi>left</bdi></th><td class=\"num\">1</td><td class=\"num\">0</td><td class=\"num\">1</td>",
        "lost against left",
        "your player (seat 2): 6",
    ] {
        assert!(has_facts(&page, told), "{told} is not in the page");
    }
}

#[test]
fn a_page_says_how_many_games_a_rival_forfeited_and_the_report_names_the_part() {
    let folder = course_of(&["sums", "rank"]);
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "crashing");
    mark(&folder, "class").succeeds();
    let page = |id: &str| folder.read(&format!("marks/feedback/{id}.html"));
    assert!(has_facts(&page("ash"), "rival forfeited … 2 games"));
    assert!(!page("elm").contains("rival forfeited"));
    assert!(has_facts(
        &folder.read("marks/report.html"),
        "<b>1</b> … sums: crashed"
    ));
}
