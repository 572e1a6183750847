//! Which of the course's harnesses a test is for.

use std::path::Path;

use clap::ValueEnum;

use super::json::{Document, Json};
use super::verdict::{Answer, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Harness {
    #[value(alias = "admin")]
    Tournament,
    Tiles,
    Board,
    Rules,
}

impl Harness {
    pub const ALL: [Harness; 4] = [Self::Tournament, Self::Tiles, Self::Board, Self::Rules];

    pub fn name(self) -> &'static str {
        ["tournament", "tiles", "board", "rules"][self as usize]
    }

    /// Goes by the input's shape, then the expected output's, then the names in the test's path.
    pub fn of(path: &Path, input: &Document, expected: Option<&Document>) -> Option<Harness> {
        let silent = || match (&input.values[..], &expected?.values[..]) {
            ([], []) => Some(Harness::Tiles),
            (_, []) => Some(Harness::Rules),
            _ => None,
        };
        by_shape(input, expected)
            .or_else(|| by_path(path))
            .or_else(silent)
    }

    /// If this harness refused a test that has the shape of another's, says that first.
    pub(super) fn explain_refusal(
        self,
        answer: &mut Answer,
        input: &Document,
        expected: Option<&Document>,
    ) {
        if let Err(refusal) = &mut answer.output
            && refusal.verdict == Verdict::BrokenTest
            && let Some(other) = by_shape(input, expected).filter(|&it| it != self)
        {
            let (other, own) = (other.name(), self.name());
            let why =
                format!("it looks like a test for the {other} harness, not the {own} harness");
            let cause = std::mem::replace(&mut refusal.message, why);
            // The small harnesses' tests are alike, so this may be a slip in one of its own.
            if self != Harness::Tournament {
                refusal.details.insert(0, cause);
            }
        }
    }
}

fn by_shape(input: &Document, expected: Option<&Document>) -> Option<Harness> {
    by_input(&input.values).or_else(|| by_output(expected?.values.first()?))
}

fn by_input(values: &[Json]) -> Option<Harness> {
    let first = values.first()?;
    match (first, first.items(), values.get(1).map(Json::items)) {
        (Json::Object(_), ..) | (_, [Json::Object(_), ..], _) => Some(Harness::Tournament),
        (_, [Json::Atom(_), _, _], _) => Some(Harness::Tiles),
        (_, _, Some([Json::String(_), _])) => Some(Harness::Board),
        (_, _, Some([Json::Array(_), _, _])) => Some(Harness::Rules),
        _ => None,
    }
}

fn by_output(first: &Json) -> Option<Harness> {
    match (first, first.items()) {
        (Json::Object(_), _) => Some(Harness::Tournament),
        (Json::String(word), _) if word == "legal" || word == "cheating" => Some(Harness::Rules),
        (Json::String(_), _) | (_, [Json::Array(_), ..]) => Some(Harness::Board),
        (_, [Json::String(_), ..]) => Some(Harness::Tiles),
        _ => None,
    }
}

/// The last such word wins: `board-tests/`, `xrules/`, `tiles-1-in.json`.
fn by_path(path: &Path) -> Option<Harness> {
    let path = std::path::absolute(path).ok()?;
    let named = |word: &str| Harness::from_str(word.trim_start_matches('x'), true).ok();
    let path = path.to_string_lossy();
    path.rsplit(|c: char| !c.is_alphabetic()).find_map(named)
}
