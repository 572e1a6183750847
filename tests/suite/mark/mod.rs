//! `xadmin mark`, and the other commands that read a class.

mod adjustments;
mod afresh;
mod again;
mod alone;
mod doubts;
mod feedback;
mod gradebook;
mod held;
mod layouts;
mod mistakes;
mod others;
mod out;
mod packing;
mod repositories;
mod slips;
mod store;
mod unearned;

use std::io::Cursor;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, Running};

/// A program that passes both tests.
const SUMS: &str = "import json, sys\nprint(sum(json.load(sys.stdin)))\n";
/// A program that passes only the first test.
const COUNTS: &str = "import json, sys\nprint(len(json.load(sys.stdin)))\n";

/// Returns a player of Connect Four whose `take_turn` has this body.
fn player(body: &str) -> String {
    format!("import time\nclass Player:\n    def take_turn(self, view, legal):\n        {body}\n")
}

/// Returns a player that blocks the house player's column, and so wins from either seat.
fn winner() -> String {
    player(
        "return 0 if view['columns'][0].count('RY'.replace(view['you'], '')) == len(view['columns'][0]) > 1 else 3",
    )
}

/// Returns the program and the player of each kind of student.
fn work(kind: &str) -> [(&'static str, String); 2] {
    let (program, player) = match kind {
        "right" => (SUMS, winner()),
        "wrong" => (COUNTS, player("return legal[-1]")),
        "crashing" => (
            "raise KeyError('no sum')\n",
            player("raise ValueError('no move')"),
        ),
        "hanging" => ("import time\ntime.sleep(999)\n", player("time.sleep(999)")),
        _ => panic!("no student is {kind}"),
    };
    [("main.py", program.to_owned()), ("player.py", player)]
}

fn hand_in(folder: &Folder, path: &str, kind: &str) {
    for (name, source) in work(kind) {
        folder.write(&format!("{path}/{name}"), source);
    }
}

/// Returns the tests called `sums`, the gauntlet called `house`, or else a league.
fn part(name: &str) -> Value {
    match name {
        "sums" => {
            json!({"name": name, "tests": "sums", "run": ["python3", "main.py"], "points": 5, "timeout": 2})
        }
        "house" => {
            json!({"name": name, "gauntlet": "house.json", "entry": "player.py", "marks": [[0.5, 1], [0.7, 3]]})
        }
        _ => {
            json!({"name": name, "league": "house.json", "entry": "player.py", "marks": [[1, 2], [3, 1]]})
        }
    }
}

/// Returns a folder with two tests, a house player that stacks its discs on the left, and
/// `assignment.json`.
fn course(assignment: Value) -> Folder {
    let folder = Folder::new();
    for (test, input, sum) in [(1, "[1, 1]", "2"), (2, "[40, 2]", "42")] {
        folder.write(&format!("sums/{test}-in.json"), input);
        folder.write(&format!("sums/{test}-out.json"), sum);
    }
    folder.write("left.py", player("return legal[0]"));
    let players = [json!({"name": "left", "strategy": "left.py"})];
    let house = json!({"game": "connect-four", "seed": 1, "limits": {"call_seconds": 1}, "players": players});
    folder.write("house.json", house.to_string());
    folder.write("assignment.json", format!("{assignment:#}"));
    folder
}

fn course_of(parts: &[&str]) -> Folder {
    course(json!({"parts": parts.iter().map(|name| part(name)).collect::<Vec<_>>()}))
}

/// Runs `xadmin mark assignment.json WORDS`.
fn mark(folder: &Folder, words: &str) -> Ran {
    folder.run(&format!("mark assignment.json {words}"))
}

/// Starts the same in the background.
fn start_marking(folder: &Folder, words: &str) -> Running {
    let mut command = folder.command(&["mark", "assignment.json"]);
    command.args(words.split(' '));
    Running::start(command)
}

/// Marks the class, and returns the rows of `marks.csv` without its heading.
#[track_caller]
fn rows(folder: &Folder, words: &str) -> Vec<String> {
    mark(folder, words).succeeds();
    folder
        .read("marks/marks.csv")
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect::<Vec<_>>()
}

/// Returns each row of `marks.csv` as its id and its numbers.
fn figures(folder: &Folder) -> Vec<String> {
    let marks = folder.read("marks/marks.csv");
    let figures = |row: csv::Result<csv::StringRecord>| {
        let row = row.unwrap();
        let cells: Vec<&str> = row.iter().collect();
        format!("{},{}", cells[0], cells[3..cells.len() - 1].join(","))
    };
    csv::Reader::from_reader(marks.as_bytes())
        .records()
        .map(figures)
        .collect()
}

#[track_caller]
fn snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}
