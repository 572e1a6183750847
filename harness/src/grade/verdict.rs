//! What came of running one test.

use serde::Serialize;

use super::compare::{self, Difference};
use super::json::{Document, Json};
use super::moves::Moves;
use super::{Tolerance, placings};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Wrong,
    Crashed,
    TimedOut,
    InvalidOutput,
    BrokenTest,
}

impl Verdict {
    pub const ALL: [Verdict; 6] = [
        Verdict::Passed,
        Verdict::Wrong,
        Verdict::Crashed,
        Verdict::TimedOut,
        Verdict::InvalidOutput,
        Verdict::BrokenTest,
    ];

    pub fn phrase(self) -> &'static str {
        match self {
            Verdict::Passed => "passed",
            Verdict::Wrong => "wrong",
            Verdict::Crashed => "crashed",
            Verdict::TimedOut => "timed out",
            Verdict::InvalidOutput => "invalid output",
            Verdict::BrokenTest => "broken test",
        }
    }

    pub fn because(self, message: impl AsRef<str>) -> Judgement {
        let mut lines = message.as_ref().lines().map(|it| text::clip(it, 1000));
        let mut judgement = Judgement {
            verdict: self,
            message: text::printable(&lines.next().unwrap_or_default()),
            difference: None,
            details: Vec::new(),
        };
        judgement.explain(lines.take(20));
        judgement
    }
}

/// Its text is printable, whatever the program wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// One line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Box<Difference>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
}

impl Judgement {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }

    pub fn explain(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let shown = |line: &str| text::printable(&line.replace('\t', "    "));
        (self.details).extend(lines.into_iter().map(|line| shown(line.as_ref())));
    }

    /// `wrong: at $[0] …`.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.verdict.phrase(), self.message)
    }

    /// The headline and the details.
    pub fn in_full(&self) -> String {
        [&[self.headline()], &self.details[..]].concat().join("\n")
    }
}

/// What a program, or the oracle, made of an input.
pub struct Answer {
    pub output: Result<Document, Judgement>,
    /// What helps to explain a failure: how the program ended, or the tournament's story.
    pub background: Vec<String>,
    /// Why the output must not be taken for the truth, such as a strategy that did not load.
    pub doubt: Option<String>,
    /// The line of a crashed program's standard error that says why.
    pub cause: Option<String>,
    /// Those of a tournament that the oracle played, if it was asked for them.
    pub moves: Option<Moves>,
}

impl Answer {
    pub fn plain(output: Result<Document, Judgement>) -> Answer {
        Answer {
            output,
            background: Vec::new(),
            doubt: None,
            cause: None,
            moves: None,
        }
    }

    /// `who` gave this answer.
    pub fn judge(&self, expected: &Document, who: &str, tolerance: Tolerance) -> Judgement {
        let mut judgement = match &self.output {
            Ok(actual) => {
                let actual = tolerance.forgive(&expected.values, &actual.values);
                compared(&expected.values, &actual, who)
            }
            Err(failure) => failure.clone(),
        };
        if !judgement.passed() {
            judgement.explain(&self.background);
        }
        judgement
    }
}

fn compared(expected: &[Json], actual: &[Json], who: &str) -> Judgement {
    let Some(difference) = compare::chief_difference(expected, actual) else {
        return Verdict::Passed.because("");
    };
    let place = match expected.len().max(actual.len()) {
        1 => difference.path.clone(),
        _ => format!("{} of value {}", difference.path, difference.value),
    };
    let mut judgement = Verdict::Wrong.because(format!(
        "at {place} the test expects {}, but {who} gave {}",
        difference.expected.as_deref().unwrap_or("nothing"),
        difference.actual.as_deref().unwrap_or("nothing"),
    ));
    judgement.difference = Some(Box::new(difference));
    if let ([expected], [actual]) = (expected, actual) {
        judgement.explain(placings::misplaced(expected, actual, who));
    }
    judgement.explain([format!("diff (- the test, + {who}):")]);
    judgement.explain(compare::diff(expected, actual));
    judgement
}
