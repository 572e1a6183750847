//! Whole repositories as hand-ins: builds, overrides and overlays.

use super::*;
use crate::support::{Folder, with, zipped};

#[test]
fn a_repository_is_built_and_its_program_starts_in_its_own_folder() {
    let rules = json!({"name": "rules", "tests": "sums", "run": ["6/xrules"], "points": 4});
    let overrides = json!({
        "java": {"build": "", "run": ["sh", "other.sh"], "env": {"LAST": "2"}, "replace": {"40": "4"}},
    });
    let folder = course(json!({"build": "sh build.sh", "parts": [rules], "overrides": overrides}));
    let script = "#!/bin/sh\nexec python3 ../Common/sums.py\n";
    let repository = [
        ("build.sh", "cp sums.in Common/sums.py"),
        ("sums.in", SUMS),
        ("Common/README", ""),
        ("6/xrules", script),
    ];
    folder.write(
        "class/ash.zip",
        zipped(repository.map(|(name, text)| (format!("repo/{name}"), text))),
    );
    folder.write("class/broken/build.sh", "echo 'x.c:3: expected ;'; exit 2");
    folder.write(
        "class/java/other.sh",
        "[ \"$(cat)\" = '[4, 2]' ] && printf 4; echo $LAST",
    );
    folder.write("class/none/build.sh", "true");
    snapshot("repositories", &rows(&folder, "class").join("\n"));
    assert!(
        folder
            .read("marks/feedback/broken.html")
            .contains("x.c:3: expected ;")
    );
}

#[test]
fn one_student_can_play_with_an_entry_and_an_environment_of_their_own() {
    let overrides = json!({"ash": {"entry": "src/bot.py", "env": {"MINE": "1"}}});
    let folder = course(json!({"parts": [part("house"), part("rank")], "overrides": overrides}));
    let needy = format!("import os\nos.environ['MINE']\n{}", winner());
    folder.write("class/ash/src/bot.py", &needy);
    folder.write("class/ash/README.md", "");
    folder.write("class/elm/player.py", needy + "# Not a copy.\n");
    assert_eq!(
        rows(&folder, "class"),
        [
            "ash,ash,,3,2,5,",
            "elm,elm,,0,0,0,\"failed to load: KeyError: 'MINE' (player.py, line 2)\""
        ]
    );
}

/// Returns a course whose game has an engine and an adapter, and whose tests drive the agent.
fn driven_course(more: Value) -> Folder {
    let tests = json!({"name": "t", "tests": "t", "run": ["python3", "drive.py"], "points": 2});
    let house = json!({"name": "house", "gauntlet": "one.json", "marks": [[0, 1]]});
    let assignment = json!({"overlay": "staff", "parts": [tests, house]});
    let folder = course(with(assignment, more));
    folder.write(
        "one.json",
        r#"{"game": "./pick", "players": [{"name": "r", "strategy": "random"}]}"#,
    );
    folder.write("pick/kit/engine.py", "SIZE = 5");
    folder.write(
        "pick/game.py",
        "\
class Game:
    seats, entry = 2, 'agent'
    def __init__(self, seats, options, rng): self.left = [0, 1]
    def to_move(self): return self.left[:1]
    def view(self, seat): return {}
    def legal(self, seat): return [5]
    def play(self, seat, move): self.left.pop(0)
    def scores(self): return [0, 0]
",
    );
    folder.write(
        "pick/adapter.py",
        "\
class Player:
    def __init__(self, module): self.action = module.action
    def take_turn(self, view, legal): return self.action()
",
    );
    folder.write("staff/drive.py", "import agent\nprint(agent.action())");
    folder.write("t/1-in.json", "null");
    folder.write("t/1-out.json", "5");
    folder
}

const AGENT: &str = "import engine\ndef action(): return engine.SIZE\n";

#[test]
fn a_lone_file_stands_in_for_the_entry_under_an_overlay_and_a_build_finds_it_by_its_own_name() {
    let overrides = json!({"elm": {"build": "cp 'My Agent.py' agent.py"}});
    let folder = driven_course(json!({"overrides": overrides}));
    folder.write("class/ash/Mine (1).py", AGENT);
    folder.write("class/elm/My Agent.py", AGENT);
    mark(&folder, "class").succeeds();
    assert_eq!(figures(&folder), ["ash,2,1,3", "elm,2,1,3"]);
}

#[test]
fn an_engine_of_its_own_is_noted_until_the_overlay_replaces_it() {
    let folder = driven_course(json!({}));
    folder.write("class/ash/agent.py", AGENT);
    folder.write("class/ash/engine.py", "SIZE = 6");
    assert!(rows(&folder, "class")[0].contains("its own engine.py"));
    assert_eq!(figures(&folder), ["ash,0,1,1"]);
    folder.write("staff/engine.py", "SIZE = 5");
    assert_eq!(rows(&folder, "class"), ["ash,ash,,2,1,3,"]);
}

#[test]
fn a_word_of_a_command_that_only_ends_as_a_file_does_is_not_asked_of_the_hand_in() {
    for run in [
        json!(["sh", "-c", "python3 main.py"]),
        json!([
            "python3",
            "main.py",
            ".:lib/gson.jar",
            "*.py",
            "--out",
            "made.py"
        ]),
    ] {
        let folder = course(json!({"parts": [with(part("sums"), json!({"run": run}))]}));
        folder.write("class/ash/main.py", SUMS);
        assert_eq!(rows(&folder, "class"), ["ash,ash,,5,5,"]);
    }
}
