//! `xadmin grade`, `xadmin fest`, and the smaller harnesses that they use as an oracle.

mod fest;
mod fest_choices;
mod itself;
mod programs;
mod shrink;
mod small;
mod snapshots;
mod text;

use serde_json::Value;

use crate::support::{Folder, Ran, players};

/// A board on which red faces (1,0). There tile 34 turns it back, off the board, and tile 0 carries
/// it across.
const BOARD: &str = r#"[[[0,0],"red","C",0,0]]"#;
const MIXED: [&str; 5] = ["second-s", "third-s", "first-s", "third-s", "second-s"];
const MIXED_RESULT: &str = r#"{"winners":[["d"],["e"],["a","b","c"]]}"#;
const FIRSTS: [&str; 3] = ["src/FirstS.java"; 3];
const FIRSTS_RESULT: &str = r#"{"winners":[["a"]],"cheaters":["b","c"]}"#;

/// Writes a test.
fn pair(folder: &Folder, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) {
    folder.write(&format!("{name}-in.json"), input);
    folder.write(&format!("{name}-out.json"), expected);
}

/// Writes a test that is a knockout of these strategies.
fn tournament(folder: &Folder, name: &str, strategies: &[&str], expected: &str) {
    pair(folder, name, players(strategies).to_string(), expected);
}

/// Returns `NAME VERDICT` for each test.
fn verdicts(ran: &Ran) -> Vec<String> {
    let result = ran.result();
    let line = |test: &Value| format!("{} {}", test["name"], test["verdict"]).replace('"', "");
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[track_caller]
fn snapshot(name: &str, text: &str) {
    let filters = vec![(r"\(wall [^)]*\)", "(times)")];
    insta::with_settings!({filters => filters, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}
