//! What a Python project can do with Python alone. pytest and pyright are in
//! `tests/checks/wheel.sh`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Folder, PATH, Ran, players, run};

/// A game with simultaneous moves, a hidden variant, a data file, a kit and a module of its own.
const GUESS: &str = r#"
import helper, xadmin
from kit import sizes
class Game:
    seats = (2, 3)
    options = {"bonus": 1, "secret": 2}
    variants = [{"secret": 2}]
    def __init__(self, seats, options, rng): self.seats, self.said, self.bonus = seats, [], options["bonus"]
    def to_move(self): return [] if self.said else list(range(self.seats))
    def view(self, seat): return {seat: (open("word.txt").read(), helper.WHOSE, len(self.said))}
    def legal(self, seat): return [(0, False), (sizes.MOST, True)]
    def play(self, seat, move): self.said.append({move: move[0]}[move])
    def scores(self): return [self.bonus * it for it in self.said]
"#;

fn new(folder: &Folder, game: &str) {
    let ran = folder.xadmin(&["new", "mine", "--game", game, "--lang", "python"]);
    ran.succeeds();
}

/// Runs a script in the project, from elsewhere.
fn python(folder: &Folder, script: &str) -> Ran {
    let mut python = Command::new("python3");
    python
        .env("PATH", &*PATH)
        .arg("-B")
        .arg(folder.write("mine/script.py", script));
    run(python, "")
}

fn with_guess(league: &str) -> Folder {
    let folder = Folder::new();
    for (path, text) in [
        ("game.py", GUESS),
        ("helper.py", "WHOSE = 'game'"),
        ("word.txt", "word"),
        ("kit/sizes.py", "MOST = 3"),
        ("strategies/model_answer.py", "class Player: pass"),
        ("tests/1-out.json", "3"),
        ("template/league.json", league),
    ] {
        folder.write(&format!("guess/{path}"), text);
    }
    folder
}

#[test]
fn a_game_in_process_ends_as_it_does_in_a_tournament() {
    let folder = Folder::new();
    new(&folder, "fish");
    let seats = ["depth-1", "depth-2", "depth-1"];
    let config = json!({"game": "fish", "format": "single", "options": {"rows": 6}, "players": players(&seats)});
    folder.play(&config, &["--record=r.jsonl"]).succeeds();
    let game = &folder.games("r.jsonl")[0];
    let mut moves = game["moves"].as_array().unwrap().clone();
    moves.retain(|played| played[1] != "void");
    let script = format!(
        "import json\nfrom xadmin import local\n\
         match = local.Game().play(*{seats:?}, options={{'rows': 6}})\n\
         print(json.dumps([match.moves, match.scores]))"
    );
    let expected = json!([moves, game["outcome"]["scores"]]);
    assert_eq!(python(&folder, &script).json(), expected);
}

#[test]
fn in_process_each_sees_what_it_would_in_a_tournament() {
    let folder = with_guess("{}");
    new(&folder, "./guess");
    folder.write("mine/helper.py", "WHOSE = 'mine'");
    let script = r#"
import os, sys, xadmin, helper, sizes
from xadmin import local
def refused(error, words, work):
    try: work()
    except error as it: assert words in str(it), it
    else: assert False, words
assert {**xadmin.setup, "kit": 0, "limits": 0} == {"protocol": 1, "game": "guess", "options": {"bonus": 1}, "seed": 0, "kit": 0, "limits": 0}
before = os.getcwd(), sys.path.copy(), dict(xadmin.setup)
game = local.Game()
match, other = game.start(), game.start(3)
refused(xadmin.Illegal, "[3, 1] is not among the legal moves", lambda: match.play((3, 1)))
refused(xadmin.NotJson, "seat 0", lambda: match.play({3}))
match.turn.legal.clear()
match.play((3.0, True))
assert match.turn.view == {"1": ["word", "game", 0]}
match.play([0, False])
assert (match.turn, match.scores, match.winners, other.turn.seat) == (None, [3, 0], [0], 0)
class Last:
    def take_turn(self, view, legal):
        import helper
        assert (helper.WHOSE, xadmin.setup["options"]) == ("mine", {"bonus": 2})
        return legal[-1]
assert game.play(Last, Last(), options={"bonus": 2}).winners == [0, 1]
played = [game.play("mine.py", "random", "random", seed=seed).moves for seed in [*range(8), 0]]
assert played[0] == played[-1] and len(set(map(str, played))) > 2
refused(ValueError, "2 to 3 players, not 1", lambda: game.play(Last))
refused(ValueError, "no option 'bonsu'", lambda: game.start(options={"bonsu": 2}))
refused(FileNotFoundError, "house players here are random", lambda: game.play("model-answer", Last))
refused(ImportError, "game", lambda: __import__("game"))
assert before == (os.getcwd(), sys.path, xadmin.setup)
"#;
    python(&folder, script).succeeds();
}

#[test]
fn a_game_says_what_it_shares() {
    let copies = |league| {
        let folder = with_guess(league);
        new(&folder, "./guess");
        let paths = [
            "kit/sizes.py",
            "game.py",
            "strategies/model-answer.py",
            "tests",
        ];
        let has = |path| folder.join("mine/xadmin/game").join(path).exists();
        (paths.map(has), folder)
    };
    assert_eq!(copies("{}").0, [true, true, false, false]);
    let all = r#"{"share": ["rules", "model-answer", "random"]}"#;
    assert_eq!(copies(all).0, [true, true, true, false]);
    let (copied, folder) = copies(r#"{"share": []}"#);
    assert_eq!(copied, [true, false, false, false]);
    let sample = folder.read("mine/tests/test_strategy.py");
    let sample = sample.replace("opening.json", "tests/opening.json");
    let sample = sample.replace(".with_name(", ".parent.joinpath(");
    python(&folder, &(sample + "unittest.main()")).succeeds();

    let ran = with_guess(r#"{"share": ["rule"]}"#).run("new x --game=./guess --lang=python");
    ran.exits(2).says("did you mean \"rules\"");
}

#[test]
fn the_copies_in_a_project_change_nothing_that_plays() {
    let folder = Folder::new();
    new(&folder, "connect-four");
    python(&folder, &folder.read("mine/mine.py")).succeeds();
    let play = |record: &str| {
        let config = json!({"game": "connect-four", "max_games": 4, "players": players(&["mine", "mine/mine.py"])});
        let result = folder.play(&config, &["--record", record]).json();
        assert_eq!(result["standings"][0]["forfeits"], 0, "{result}");
        folder.games(record)
    };
    fs::remove_file(folder.join("mine/script.py")).unwrap();
    let source = folder.read("mine/mine.py") + "import os\nassert not os.path.exists('xadmin')";
    folder.write("mine/mine.py", source);
    let before = play("before.jsonl");
    for copy in ["__init__.py", "game/kit/connect_four.py"] {
        folder.write(&format!("mine/xadmin/{copy}"), "raise SystemExit");
    }
    assert_eq!(play("after.jsonl"), before);
}

#[test]
fn in_process_two_versions_keep_their_own_helpers_and_no_clock_outlasts_its_call() {
    let folder = with_guess("{}");
    new(&folder, "./guess");
    for (version, choice) in [("old", 0), ("new", 1)] {
        folder.write(
            &format!("mine/{version}/helper.py"),
            format!("CHOICE = {choice}"),
        );
        let player = "import helper\nclass Player:\n    def take_turn(self, view, legal): return legal[helper.CHOICE]";
        folder.write(&format!("mine/{version}/mine.py"), player);
    }
    let script = "import xadmin\nfrom xadmin import local\n\
                  before = xadmin.time_left()\n\
                  for _ in range(2): assert local.Game().play('old/mine.py', 'new/mine.py').winners == [1]\n\
                  assert xadmin.time_left() == before";
    python(&folder, script).succeeds();
}
