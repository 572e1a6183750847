//! JUnit XML and Gradescope's `results.json`.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Graded, Pair, Summary, Verdict};
use crate::error::{Blame, Error, Result};
use crate::text;

/// When a student sees a test on Gradescope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

/// A setting for the tests that have `part` in their paths: `hard=5`, or just `5` for all.
#[derive(Clone, Debug)]
pub struct Rule<T> {
    part: PathBuf,
    value: T,
}

impl<T: Copy> Rule<T> {
    pub fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Rule<T>, String> {
        let (part, value) = text.rsplit_once('=').unwrap_or(("", text));
        let part = Path::new(part.strip_suffix("-in.json").unwrap_or(part)).components();
        Ok(Rule {
            part: part.filter(|it| *it != Component::CurDir).collect(),
            value: read(value)?,
        })
    }

    fn covers(&self, test: &str) -> bool {
        Path::new(test)
            .ancestors()
            .any(|it| it.ends_with(&self.part))
    }

    /// Rules for some tests beat those for all; otherwise the last wins.
    fn choose(rules: &[Rule<T>], test: &str) -> Option<T> {
        let covering = rules.iter().filter(|rule| rule.covers(test));
        covering
            .max_by_key(|rule| rule.part != Path::new(""))
            .map(|rule| rule.value)
    }

    /// A misspelt rule would quietly show a hidden test, or misweigh one.
    fn check(rules: &[Rule<T>], pairs: &[Pair], flag: &str) -> Result<()> {
        let is_idle = |rule: &&Rule<T>| !pairs.iter().any(|pair| rule.covers(&pair.name));
        rules.iter().find(is_idle).map_or(Ok(()), |rule| {
            let part = rule.part.display();
            Err(Error::input(format!(
                "{flag}: no test has {part} in its path"
            )))
        })
    }
}

pub struct Marking<'a> {
    pub points: &'a [Rule<f64>],
    pub visibility: &'a [Rule<Visibility>],
}

impl Marking<'_> {
    pub fn check(&self, pairs: &[Pair]) -> Result<()> {
        Rule::check(self.points, pairs, "--points")?;
        Rule::check(self.visibility, pairs, "--visibility")
    }

    /// What it earned, and what it could have.
    fn score(&self, test: &Graded) -> (f64, f64) {
        let points = Rule::choose(self.points, &test.name).unwrap_or(1.0);
        (if test.judgement.passed() { points } else { 0.0 }, points)
    }

    fn visibility(&self, test: &Graded) -> Visibility {
        Rule::choose(self.visibility, &test.name).unwrap_or(Visibility::Visible)
    }
}

/// Lines to put after a report's own words. A missing guard must be said wherever marks are read.
pub fn footnotes(notes: &[String]) -> String {
    notes
        .iter()
        .map(|note| format!("\nNote: {note}."))
        .collect()
}

pub fn gradescope(
    summary: &Summary,
    marking: &Marking,
    notes: &[String],
    time: Duration,
) -> String {
    let entry = |test: &Graded| {
        let ((score, max_score), passed) = (marking.score(test), test.judgement.passed());
        json!({
            "name": text::printable(&test.name),
            "name_format": "text",
            "score": score,
            "max_score": max_score,
            "status": if passed { "passed" } else { "failed" },
            "output": if passed { String::new() } else { test.judgement.in_full() },
            "output_format": "text",
            "visibility": marking.visibility(test),
        })
    };
    let tests = || summary.tests.iter();
    let score: f64 = tests().map(|test| marking.score(test).0).sum();
    // Students always see this line, so it must not tell how the hidden tests went.
    let visible = || tests().filter(|test| marking.visibility(test) == Visibility::Visible);
    let passed = visible().filter(|test| test.judgement.passed()).count();
    let results = json!({
        "score": (score * 1e6).round() / 1e6,
        "execution_time": time.as_secs_f64().ceil() as u64,
        "output": format!("Passed {passed} of {}.{}", text::count(visible().count(), "visible test"), footnotes(notes)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests().map(entry).collect::<Value>(),
    });
    format!("{results:#}\n")
}

pub fn junit(
    summary: &Summary,
    marking: &Marking,
    notes: &[String],
    time: Duration,
) -> Result<String> {
    let mut suite = TestSuite::new("xadmin grade");
    for test in &summary.tests {
        let mut case = TestCase::new(for_xml(&text::printable(&test.name)), status(test));
        let (score, max_score) = marking.score(test);
        case.set_classname("xadmin").set_time(test.time);
        case.add_property(("score", &*score.to_string()));
        case.add_property(("max_score", &*max_score.to_string()));
        suite.add_test_case(case);
    }
    suite.set_time(time);
    if !notes.is_empty() {
        suite.set_system_err(footnotes(notes).trim_start());
    }
    let mut report = Report::new("xadmin");
    report.set_time(time).add_test_suite(suite);
    report.to_string().blame_machine("cannot write JUnit XML")
}

fn status(test: &Graded) -> TestCaseStatus {
    let judgement = &test.judgement;
    let mut status = TestCaseStatus::non_success(match judgement.verdict {
        Verdict::Passed => return TestCaseStatus::success(),
        Verdict::BrokenTest => NonSuccessKind::Error,
        _ => NonSuccessKind::Failure,
    });
    status
        .set_type(judgement.verdict.phrase())
        .set_message(for_xml(&judgement.message))
        .set_description(for_xml(&judgement.in_full()));
    status
}

/// XML forbids these two, and `quick-junit` lets them through.
fn for_xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
