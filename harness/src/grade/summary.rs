//! What came of grading: each test's result, and their counts. These are the keys of `grade`'s
//! JSON.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::bless::Blessed;
use super::verdict::{Judgement, Verdict};

/// The result of a whole run.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub total: usize,
    #[serde(serialize_with = "as_object")]
    pub counts: [(Verdict, usize); Verdict::ALL.len()],
    pub tests: Vec<Graded>,
}

/// The result of one test.
#[derive(Clone, Debug, Serialize)]
pub struct Graded {
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(flatten)]
    pub blessed: Blessed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shrunk: Option<Shrunk>,
    #[serde(skip)]
    pub time: Duration,
}

/// What came of shrinking one failed test.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Shrunk {
    Written(Box<Small>),
    Impossible { problem: String },
}

/// A new test that shrinking made.
#[derive(Clone, Debug, Serialize)]
pub struct Small {
    pub name: String,
    pub before: Size,
    pub after: Size,
    /// How many inputs the search tried.
    pub tries: usize,
    /// Whether the search ended before its time was up.
    pub finished: bool,
    #[serde(flatten)]
    pub judgement: Judgement,
}

/// The size of an input in the fixed layout.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Size {
    pub bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
}

impl Summary {
    pub fn new(tests: Vec<Graded>) -> Summary {
        let verdicts = || tests.iter().map(|test| test.judgement.verdict);
        let count = |verdict| verdicts().filter(|&other| other == verdict).count();
        Summary {
            total: tests.len(),
            counts: Verdict::ALL.map(|verdict| (verdict, count(verdict))),
            tests,
        }
    }

    pub fn all_passed(&self) -> bool {
        self.tests.iter().all(|test| test.judgement.passed())
    }
}

fn as_object<S: Serializer>(counts: &[(Verdict, usize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(counts.iter().copied())
}
