//! Compares plain text word by word, and shows where two texts part.

use super::compare::{self, Difference};
use super::document::words;
use super::tolerance::Tolerance;
use super::verdict::{Judgement, Verdict};

/// A word, and where it stands. Both places count from 1.
#[derive(Clone, Copy)]
struct Placed<'a> {
    word: &'a str,
    line: usize,
    column: usize,
}

/// Judges the text that `who` gave.
pub fn judge(expected: &str, actual: &str, who: &str, tolerance: Tolerance) -> Judgement {
    let mut due = placed(expected);
    let mut given = placed(actual);
    let mut number = 0;
    let (due, given) = loop {
        number += 1;
        match (due.next(), given.next()) {
            (None, None) => return Verdict::Passed.because(""),
            (Some(due), Some(given)) if tolerance.accepts_word(due.word, given.word) => {}
            unequal => break unequal,
        }
    };
    let place = given
        .or(due)
        .map(|at| format!("line {}, word {}", at.line, at.column))
        .unwrap_or_default();
    let sides = [due, given].map(|side| side.map(|placed| placed.word.to_owned()));
    let [due_word, given_word] = compare::excerpts(sides);
    // Quoting shows what cannot be seen, such as a no-break space.
    let quoted = |word: &Option<String>| match word {
        Some(word) => format!("{word:?}"),
        None => "nothing more".to_owned(),
    };
    let mut judgement = Verdict::Wrong.because(format!(
        "at {place} the test expects {}, but {who} gave {}",
        quoted(&due_word),
        quoted(&given_word)
    ));
    if let (Some(due), Some(given)) = (due, given) {
        judgement.explain(likely_slip(due.word, given.word));
    }
    judgement.difference = Some(Box::new(Difference {
        value: number,
        path: place,
        expected: due_word,
        actual: given_word,
    }));
    judgement.explain([format!("diff (- the test, + {who}):")]);
    judgement.explain(diff(expected, actual, tolerance));
    judgement
}

fn placed(text: &str) -> impl Iterator<Item = Placed<'_>> {
    text.lines().zip(1..).flat_map(|(text, line)| {
        let columns = words(text).zip(1..);
        columns.map(move |(word, column)| Placed { word, line, column })
    })
}

/// Says how two unequal words are alike, where a reader might think them equal.
fn likely_slip(due: &str, given: &str) -> Option<&'static str> {
    if due.to_lowercase() == given.to_lowercase() {
        Some("the words differ only in case, which counts")
    } else if Tolerance(1e-6).accepts_word(due, given) {
        Some("the numbers are close, but only a tolerance would accept another spelling")
    } else {
        None
    }
}

/// Returns a diff of the lines, in which neither spacing nor a number that is near enough differs.
fn diff(expected: &str, actual: &str, tolerance: Tolerance) -> Vec<String> {
    let mut due = words(expected);
    let forgiven = tidy(actual, |given| {
        let near = due.next().filter(|due| tolerance.accepts_word(due, given));
        near.unwrap_or(given)
    });
    compare::diff_lines(&tidy(expected, |word| word), &forgiven)
}

/// Returns the lines that have words, with each word changed and one space between them.
fn tidy<'a>(text: &'a str, mut change: impl FnMut(&'a str) -> &'a str) -> String {
    let mut tidy = String::new();
    for line in text.lines() {
        let line: Vec<_> = words(line).map(&mut change).collect();
        if !line.is_empty() {
            tidy += &line.join(" ");
            tidy.push('\n');
        }
    }
    tidy
}
