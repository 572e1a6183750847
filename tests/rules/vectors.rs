//! The rules against answers from the course's own implementations, kept outside the repository.

use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};
use xadmin_melburnia::{Condition, Matrix, Row, RuleSet, Victory};
use xadmin_tsuro::{Colour, TileIndex};

use crate::play::hand;
use crate::python::{Case, python_judgements, rust_judgement};

fn vectors(file: &str) -> Vec<Value> {
    let folder = env::var("XADMIN_VECTORS").expect("tests/checks/vectors.sh sets XADMIN_VECTORS");
    let text = fs::read_to_string(Path::new(&folder).join(file)).unwrap();
    let lines: Vec<_> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(!lines.is_empty(), "{file} is empty");
    println!("{file}: {} lines", lines.len());
    lines
}

/// The legal moves of a judgement, as the vectors write them.
fn legal_moves(judgement: &Value, hand: [TileIndex; 2]) -> Value {
    let options = hand.into_iter().flat_map(TileIndex::rotations);
    let outcomes = options.zip(judgement["outcomes"].as_array().unwrap());
    let legal = judgement["legal"].as_array().unwrap();
    outcomes
        .filter(|(tile, _)| legal.contains(&json!(tile)))
        .map(|(tile, after)| {
            json!({"tile": tile, "placed": after["kind"] != "loop", "avatars": after["avatars"]})
        })
        .collect()
}

#[test]
#[ignore = "run by tests/checks/vectors.sh"]
fn tsuro_turns_in_rust_and_python() {
    let lines = vectors("tsuro-turns.jsonl");
    let case = |line: &Value| -> Case {
        let colour = Colour::from_json(&line["color"]).unwrap();
        (
            line["board"].clone(),
            colour,
            hand(line["hand"].as_array().unwrap()),
        )
    };
    let cases: Vec<_> = lines.iter().map(case).collect();
    for (n, python) in python_judgements(&cases).iter().enumerate() {
        for (language, judgement) in [("Rust", &rust_judgement(&cases[n])), ("Python", python)] {
            let legal = legal_moves(judgement, cases[n].2);
            assert_eq!(legal, lines[n]["legal"], "{language}, line {}", n + 1);
        }
    }
}

#[test]
#[ignore = "run by tests/checks/vectors.sh"]
fn melburnia_verdicts() {
    for (line, number) in vectors("melburnia-verdicts.jsonl").iter().zip(1..) {
        let played: Vec<Row> = serde_json::from_value(line["rows"].clone()).unwrap();
        for rules in RuleSet::ALL {
            let kept = played.iter().map(|row| row.map(|value| rules.keep(value)));
            let rows = rules.opening_rows().iter().copied().chain(kept).collect();
            let matrix = Matrix {
                names: Default::default(),
                rows,
            };
            let columns = |condition: Condition| {
                let is_met = |&column: &usize| Victory { condition, column }.is_met(&matrix, rules);
                (condition.name(), (0..5).filter(is_met).collect::<Value>())
            };
            let met = Value::from_iter(Condition::ALL.map(columns));
            assert_eq!(met, line["met"][rules.name()], "{rules:?}, line {number}");
        }
    }
}
