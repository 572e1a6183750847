//! Decides whether an output is right: by a checker, word by word, or as JSON values.

use super::answer::Answer;
use super::checker::Checker;
use super::document::{Document, Form};
use super::tolerance::Tolerance;
use super::verdict::{Judgement, Verdict};
use super::{compare, placings, words};
use crate::error::Result;
use crate::json::Json;

/// The rules by which outputs are compared.
#[derive(Clone, Copy, Default)]
pub struct Judge<'a> {
    /// A checker is told of no tolerance.
    pub tolerance: Tolerance,
    pub checker: Option<&'a Checker<'a>>,
}

impl Judge<'_> {
    /// Judges the answer that `who` gave. Only the machine's failure is an error.
    pub fn judge(
        &self,
        input: &Document,
        expected: &Document,
        answer: &Answer,
        who: &str,
    ) -> Result<Judgement> {
        let mut judgement = match &answer.output {
            Ok(actual) => self.compare(input, expected, actual, who)?,
            Err(failure) => failure.clone(),
        };
        if !judgement.passed() {
            judgement.explain(&answer.background);
        }
        Ok(judgement)
    }

    pub(super) fn compare(
        &self,
        input: &Document,
        expected: &Document,
        actual: &Document,
        who: &str,
    ) -> Result<Judgement> {
        if let Some(checker) = self.checker {
            return checker.check(input, expected, actual);
        }
        Ok(match expected.form {
            Form::Text => words::judge(&expected.text, &actual.text, who, self.tolerance),
            Form::Json => {
                let actual = self.tolerance.forgive(&expected.values, &actual.values);
                judge_values(&expected.values, &actual, who)
            }
        })
    }
}

fn judge_values(expected: &[Json], actual: &[Json], who: &str) -> Judgement {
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
