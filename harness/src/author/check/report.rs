//! A check's result, as JSON and for a terminal.

use serde::Serialize;

use crate::source::Kind;
use crate::text;

/// The result of checking a strategy.
#[derive(Debug, Serialize)]
pub struct CheckReport {
    /// As the user wrote it.
    pub strategy: String,
    pub game: String,
    pub kind: Kind,
    pub passed: bool,
    pub steps: Vec<CheckStep>,
}

/// One thing that a check looked at, and what it found.
#[derive(Debug, Serialize)]
pub struct CheckStep {
    pub step: String,
    pub status: Status,
    /// For people; its wording may change.
    pub detail: String,
}

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// Passed, but only just.
    Warning,
    Failed,
    Skipped,
}

impl CheckStep {
    pub fn new(step: &str, status: Status, detail: impl Into<String>) -> CheckStep {
        CheckStep {
            step: step.to_owned(),
            status,
            detail: detail.into(),
        }
    }
}

impl CheckReport {
    pub fn new(strategy: &str, game: &str, kind: Kind, steps: Vec<CheckStep>) -> CheckReport {
        CheckReport {
            strategy: strategy.to_owned(),
            game: game.to_owned(),
            kind,
            passed: steps.iter().all(|step| step.status != Status::Failed),
            steps,
        }
    }

    pub fn loaded(&self) -> bool {
        self.steps
            .first()
            .is_some_and(|step| step.status != Status::Failed)
    }

    /// Whether it loaded, and was not found to be of another game.
    pub fn began_to_play(&self) -> bool {
        self.passed
            || self
                .steps
                .last()
                .is_some_and(|step| !["load", "abi", "game"].contains(&&*step.step))
    }

    pub fn table(&self) -> String {
        steps_table(&self.strategy, &self.steps)
    }
}

/// Returns a line for each step, with any further lines of its detail indented below.
pub fn steps_table(subject: &str, steps: &[CheckStep]) -> String {
    let width = steps.iter().map(|step| step.step.len()).max().unwrap_or(0);
    let line = |step: &CheckStep| {
        let status = match step.status {
            Status::Passed => "ok",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
            Status::Skipped => "skipped",
        };
        let detail = text::printable_lines(&step.detail).replace('\n', "\n           ");
        format!(
            "{status:7}  {:width$}  {detail}\n",
            text::printable(&step.step)
        )
    };
    let passed = steps.iter().all(|step| step.status != Status::Failed);
    format!(
        "{}\n{} {} the check.",
        steps.iter().map(line).collect::<String>(),
        text::printable(subject),
        if passed { "passes" } else { "fails" }
    )
}
