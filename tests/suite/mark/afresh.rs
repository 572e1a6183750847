//! Whatever has happened before, a marking gives what a fresh and undisturbed one would.

use std::collections::BTreeMap;
use std::time::Instant;
use std::{fs, thread};

use nix::sys::signal::Signal;
use walkdir::WalkDir;
use xadmin_game::Rng;

use super::*;
use crate::support::{Folder, eventually, without_times};

/// Each seat names a digit, and the one nearest to the game's target wins.
const NEAREST: &str = "\
import pathlib
import distance
class Game:
    seats = 2
    def __init__(self, seats, options, rng):
        self.target = int(pathlib.Path(__file__).with_name('target.jsonl').read_text())
        self.digits = []
    def to_move(self): return [len(self.digits)] if len(self.digits) < 2 else []
    def view(self, seat): return {}
    def legal(self, seat): return list(range(10))
    def play(self, seat, move): self.digits.append(move)
    def scores(self): return [20 - abs(digit - self.target - distance.N) for digit in self.digits]
";
const READER: &str = "import json, brain\nclass Player:\n    def take_turn(self, view, legal):\n        \
                      return (brain.N + json.load(open('weight.json')) + #) % 10\n";
/// Every file that a result depends on, with `#` where it holds a digit.
const FILES: [(&str, &str); 12] = [
    ("game/target.jsonl", "#"),
    ("game/distance.py", "N = #"),
    ("house/left.py", READER),
    ("house/brain.py", "N = #"),
    ("house/weight.json", "#"),
    ("sums/1-in.json", "[1, #]"),
    ("sums/2-out.json", "#"),
    ("class/ash/player.py", READER),
    ("class/ash/brain.py", "N = #"),
    ("class/ash/weight.json", "#"),
    ("class/elm/main.py", "print(#)"),
    (
        "class/elm/player.py",
        "class Player:\n    def take_turn(self, view, legal): return #\n",
    ),
];

fn whole_course() -> Folder {
    let folder = course_of(&["sums", "house", "rank"]);
    let players = [json!({"name": "left", "strategy": "house/left.py"})];
    let house = json!({"game": "./game", "seed": 1, "rank_by": "points", "players": players});
    folder.write("house.json", house.to_string());
    folder.write("game/game.py", NEAREST);
    folder.write("class/ash/main.py", SUMS);
    for (name, text) in FILES {
        folder.write(name, text.replace('#', "0"));
    }
    folder
}

/// All that a marking wrote, apart from its cache.
fn written(folder: &Folder, out: &str) -> BTreeMap<String, String> {
    let root = folder.join(out);
    let walk = WalkDir::new(&root).into_iter();
    let files = walk
        .filter_entry(|entry| entry.file_name() != "cache")
        .flatten();
    let files = files.filter(|entry| entry.file_type().is_file());
    let read = |file: walkdir::DirEntry| {
        let name = file
            .path()
            .strip_prefix(&root)
            .unwrap()
            .display()
            .to_string();
        (
            name,
            without_times(&fs::read_to_string(file.path()).unwrap()),
        )
    };
    files.map(read).collect()
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn after_any_one_change_marking_again_equals_marking_afresh() {
    let folder = whole_course();
    let mut rng = Rng::new(23);
    let mut changes = FILES.to_vec();
    rng.shuffle(&mut changes);
    mark(&folder, "class").succeeds();
    for (name, text) in changes {
        let before = written(&folder, "marks");
        folder.write(name, text.replace('#', &(1 + rng.below(9)).to_string()));
        mark(&folder, "class").succeeds();
        mark(&folder, "class --out fresh").succeeds();
        assert!(
            written(&folder, "fresh") != before,
            "{name} changed nothing"
        );
        assert!(
            written(&folder, "marks") == written(&folder, "fresh"),
            "{name}"
        );
        fs::remove_dir_all(folder.join("fresh")).unwrap();
    }
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn after_any_interruption_the_same_command_gives_an_undisturbed_marking() {
    let folder = whole_course();
    let start = Instant::now();
    mark(&folder, "class -j4 --out undisturbed").succeeds();
    let length = start.elapsed();
    let undisturbed = written(&folder, "undisturbed");
    let mut rng = Rng::new(22);
    for round in 0..18 {
        let signal = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL][round % 3];
        // Each round has a stretch of the run to itself, so that every stage is met.
        let moment = length.mul_f64((round * 100 + rng.below(100)) as f64 / 1800.0);
        let mut marking = start_marking(&folder, "class -j4");
        thread::sleep(moment);
        marking.stop(signal);
        mark(&folder, "class -j4").succeeds();
        assert!(
            written(&folder, "marks") == undisturbed,
            "{signal} after {moment:?}"
        );
        fs::remove_dir_all(folder.join("marks")).unwrap();
    }
}

#[test]
fn a_test_that_is_edited_in_mid_run_counts_alike_for_everyone() {
    let folder = course_of(&["sums"]);
    let gate = folder.write("signals/open", "");
    let waits = format!("import time\nwhile not open({gate:?}).read(): time.sleep(0.01)\n{SUMS}");
    folder.write("class/ash.py", waits);
    folder.write("class/elm.py", SUMS);
    let assignment = folder.read("assignment.json");
    folder.write(
        "assignment.json",
        assignment.replace(r#""timeout": 2"#, r#""timeout": 600"#),
    );
    let mut marking = start_marking(&folder, "class -j1 --allow-read signals");
    eventually("the marking has begun", || {
        folder.join("marks/cache").exists()
    });
    folder.write("sums/2-out.json", "0");
    folder.write("signals/open", "now");
    assert_eq!(marking.wait(), Some(0));
    assert_eq!(figures(&folder), ["ash,5,5", "elm,5,5"]);
}

#[test]
fn what_never_ran_is_tried_again_once_its_need_is_met() {
    let folder = course_of(&["sums", "house", "rank"]);
    let needed = folder.write("tools/other", "").with_file_name("needed");
    hand_in(&folder, "class/ash", "wrong");
    for (name, source) in work("right") {
        folder.write(
            &format!("class/elm/{name}"),
            format!("open({needed:?})\n{source}"),
        );
    }
    mark(&folder, "class --allow-read tools").succeeds();
    assert_eq!(figures(&folder)[1], "elm,0,0,0,0");
    folder.write("tools/needed", "");
    mark(&folder, "class --allow-read tools").succeeds();
    assert_eq!(figures(&folder), ["ash,2.5,1,1,4.5", "elm,5,3,2,10"]);
}
