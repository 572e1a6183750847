//! What each test is worth, and the reports of `grade`: JUnit XML and Gradescope's results.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::gradescope::{self, Visibility, footnotes};
use super::pairs::Pair;
use super::summary::{Graded, Summary};
use super::verdict::Verdict;
use crate::error::{Blame, Error, Result};
use crate::text;

/// A setting for the tests that have `part` in their paths: `hard=5`, or just `5` for all.
#[derive(Clone, Debug)]
pub struct Rule<T> {
    part: PathBuf,
    value: T,
}

impl<T: Copy> Rule<T> {
    pub fn parse(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Rule<T>, String> {
        let (part, value) = text.rsplit_once('=').unwrap_or(("", text));
        let stem = part.strip_suffix("-in.json").or(part.strip_suffix(".in"));
        let part = Path::new(stem.unwrap_or(part)).components();
        Ok(Rule {
            part: part.filter(|step| *step != Component::CurDir).collect(),
            value: read(value)?,
        })
    }

    fn covers(&self, test: &str) -> bool {
        let name = Path::new(test.strip_suffix(".in").unwrap_or(test));
        name.ancestors().any(|above| above.ends_with(&self.part))
    }

    /// Returns the value for a test. Rules for some tests beat those for all, and otherwise the
    /// last wins.
    fn choose(rules: &[Rule<T>], test: &str) -> Option<T> {
        let covering = rules.iter().filter(|rule| rule.covers(test));
        covering
            .max_by_key(|rule| rule.part != Path::new(""))
            .map(|rule| rule.value)
    }

    /// Refuses a rule that covers no test. A misspelt one would quietly show a hidden test, or
    /// misweigh one.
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

/// The points and the visibility that the command line gives to tests.
pub struct Marking<'a> {
    pub points: &'a [Rule<f64>],
    pub visibility: &'a [Rule<Visibility>],
}

impl Marking<'_> {
    pub fn check(&self, pairs: &[Pair]) -> Result<()> {
        Rule::check(self.points, pairs, "--points")?;
        Rule::check(self.visibility, pairs, "--visibility")
    }

    /// Returns what a test earned, and what it could have.
    fn score(&self, test: &Graded) -> (f64, f64) {
        let points = Rule::choose(self.points, &test.name).unwrap_or(1.0);
        (if test.judgement.passed() { points } else { 0.0 }, points)
    }

    fn visibility(&self, test: &Graded) -> Visibility {
        Rule::choose(self.visibility, &test.name).unwrap_or(Visibility::Visible)
    }

    pub fn gradescope(&self, summary: &Summary) -> gradescope::ResultsFile {
        let entry = |test: &Graded| {
            let (score, max_score) = self.score(test);
            let passed = test.judgement.passed();
            gradescope::ListedTest {
                name: test.name.clone(),
                score,
                max_score,
                passed,
                output: if passed {
                    String::new()
                } else {
                    test.judgement.in_full()
                },
                visibility: self.visibility(test),
            }
        };
        let tests: Vec<_> = summary.tests.iter().map(entry).collect();
        let is_visible = |test: &&gradescope::ListedTest| test.visibility == Visibility::Visible;
        let visible = || tests.iter().filter(is_visible);
        let passed = visible().filter(|test| test.passed).count();
        let all = text::count(visible().count(), "visible test");
        gradescope::ResultsFile {
            score: tests.iter().map(|test| test.score).sum(),
            output: format!("Passed {passed} of {all}."),
            tests,
        }
    }

    pub fn junit(&self, summary: &Summary, notes: &[String], time: Duration) -> Result<String> {
        let mut suite = TestSuite::new("xadmin grade");
        for test in &summary.tests {
            let mut case = TestCase::new(for_xml(&text::printable(&test.name)), status(test));
            let (score, max_score) = self.score(test);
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

/// Replaces the two characters that XML forbids and `quick-junit` lets through.
fn for_xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
