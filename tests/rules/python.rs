//! Holds the Python helper equal to the Rust rules.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use xadmin_tsuro::{Board, Colour, Position, TileIndex, Turn};

use crate::play::tsuro_turns;

pub type Case = (Value, Colour, [TileIndex; 2]);

pub fn python_judgements(cases: &[Case]) -> Vec<Value> {
    let mut python = Command::new("python3")
        .args(["-B", "tests/rules/helper_driver.py"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("PYTHONPATH", "harness/python")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("python3 must be on PATH");
    let input = serde_json::to_vec(cases).unwrap();
    python.stdin.take().unwrap().write_all(&input).unwrap();
    let output = python.wait_with_output().unwrap();
    assert!(output.status.success());
    let judgements: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(judgements.len(), cases.len());
    judgements
}

/// Returns what the Rust rules make of a case, in the shape that `helper_driver.py` prints.
pub fn rust_judgement((board, colour, hand): &Case) -> Value {
    let board = Board::from_json(board).unwrap();
    let turn = Turn::new(&board, *colour, *hand).unwrap();
    let position = |at: Position| json!([at.port, at.square.x(), at.square.y()]);
    let outcome = |tile| {
        let after = turn.after(tile);
        let avatars = after
            .avatars()
            .map(|(colour, at)| (colour.name(), position(at)));
        json!({
            "kind": turn.effect(tile).kind.name(),
            "tiles": after.tiles().count(),
            "avatars": avatars.collect::<Value>(),
        })
    };
    json!({
        "starts": board.starts().map(position).collect::<Value>(),
        "legal": turn.legal_moves().collect::<Vec<_>>(),
        "outcomes": turn.options().map(outcome).collect::<Value>(),
    })
}

#[test]
fn the_helper_agrees_with_the_rules_in_random_play() {
    let cases = tsuro_turns(20);
    let mut kinds = HashSet::new();
    for (case, python) in cases.iter().zip(python_judgements(&cases)) {
        assert_eq!(python, rust_judgement(case), "{}", json!(case));
        kinds.extend((0..8).map(|n| python["outcomes"][n]["kind"].to_string()));
    }
    assert_eq!(kinds.len(), 4, "the games met only {kinds:?}");
}
