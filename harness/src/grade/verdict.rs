//! What came of running one test.

use serde::Serialize;

use super::compare::Difference;
use crate::text;

/// The message of a test that was running when time ran out.
pub const CUT_SHORT: &str = "stopped, because the budget for the whole run was used up";

/// How a test went, in a word.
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

    pub const fn phrase(self) -> &'static str {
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
        let mut lines = message.as_ref().lines().map(|line| text::clip(line, 1000));
        let mut judgement = Judgement {
            verdict: self,
            message: text::printable(&lines.next().unwrap_or_default()),
            difference: None,
            details: Vec::new(),
            cause: None,
            is_hindered: false,
            for_staff: None,
        };
        judgement.explain(lines.take(20));
        judgement
    }
}

/// A verdict, with its reasons. Its text is printable, whatever the program wrote.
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
    /// Why a program crashed, in one line: its own complaint, or else how it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Whether the crash may be this machine's doing. The `cause` then says what it lacks.
    #[serde(skip)]
    pub is_hindered: bool,
    /// What a checker said for staff. It may quote the answer, so no student sees it.
    #[serde(rename = "judge_message", skip_serializing_if = "Option::is_none")]
    pub for_staff: Option<String>,
}

impl Judgement {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }

    pub fn explain(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let shown = |line: &str| text::printable(&line.replace('\t', "    "));
        self.details
            .extend(lines.into_iter().map(|line| shown(line.as_ref())));
    }

    /// Returns a text such as `wrong: at $[0] …`.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.verdict.phrase(), self.message)
    }

    /// Returns the headline and the details.
    pub fn in_full(&self) -> String {
        [&[self.headline()], &self.details[..]].concat().join("\n")
    }

    /// Returns the lines of what a checker said for staff, under a heading.
    pub fn staff_lines(&self) -> Vec<String> {
        let Some(said) = &self.for_staff else {
            return Vec::new();
        };
        let lines = said.lines().take(40).map(|line| text::clip(line, 300));
        let heading = "for staff, from the checker:".to_owned();
        [heading]
            .into_iter()
            .chain(lines.map(|line| format!("  {line}")))
            .collect()
    }
}
