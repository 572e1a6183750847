//! Runs pairs against xadmin or a program, and blesses their outputs on request.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::json::Document;
use super::verdict::Answer;
use super::{Examinee, Harness, Judgement, Oracle, Pair, Verdict};
use crate::error::Result;
use crate::save;
use crate::tournament::Workers;

pub struct Grader<'a> {
    pub oracle: &'a Oracle,
    /// `None` grades the oracle itself.
    pub program: Option<&'a Examinee<'a>>,
    pub harness: Option<Harness>,
    /// When the budget for the whole run is used up.
    pub deadline: Option<Instant>,
    pub bless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blessing {
    Created,
    Updated,
}

#[derive(Clone, Debug, Serialize)]
pub struct Graded {
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blessed: Option<Blessing>,
    #[serde(skip)]
    pub time: Duration,
}

/// The result of `grade`.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub total: usize,
    #[serde(serialize_with = "as_object")]
    pub counts: [(Verdict, usize); Verdict::ALL.len()],
    pub tests: Vec<Graded>,
}

fn as_object<S: Serializer>(counts: &[(Verdict, usize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(counts.iter().copied())
}

impl Summary {
    pub fn new(tests: Vec<Graded>) -> Summary {
        let count = |verdict| {
            tests
                .iter()
                .filter(|it| it.judgement.verdict == verdict)
                .count()
        };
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

impl Grader<'_> {
    /// `show` gets each test in order, as soon as those before it are done.
    pub fn run(
        &self,
        pairs: &[Pair],
        jobs: usize,
        mut show: impl FnMut(&Graded) -> Result<()> + Send,
    ) -> Result<Summary> {
        let mut tests = Vec::new();
        let grade = |pair: &Pair| {
            let start = Instant::now();
            let (judgement, blessed) = self.grade(pair)?;
            Ok(Graded {
                name: pair.name.clone(),
                judgement,
                blessed,
                time: start.elapsed(),
            })
        };
        let pinned = false;
        Workers { jobs, pinned }.run(pairs.iter(), grade, |test| {
            show(&test)?;
            tests.push(test);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Summary::new(tests))
    }

    fn grade(&self, pair: &Pair) -> Result<(Judgement, Option<Blessing>)> {
        if self.deadline.is_some_and(|it| Instant::now() >= it) {
            let why = "not run, because the budget for the whole run was used up";
            return Ok((Verdict::TimedOut.because(why), None));
        }
        let (input, expected) = match (pair.read_input(), pair.read_expected()) {
            (Err(broken), _) => return Ok((broken, None)),
            (Ok(input), Ok(expected)) => (input, Some(expected)),
            (Ok(input), Err(_)) if self.bless && !save::is_special(&pair.expected) => (input, None),
            (_, Err(broken)) => return Ok((broken, None)),
        };
        let answer = self.answer(pair, &input, expected.as_ref())?;
        match expected {
            Some(expected) if !self.bless => {
                Ok((self.judge(pair, &input, &expected, &answer), None))
            }
            old => Ok(self.bless(pair, &input, old, answer)),
        }
    }

    fn answer(&self, pair: &Pair, input: &Document, expected: Option<&Document>) -> Result<Answer> {
        let rules = &self.oracle.game.rules;
        let harness =
            || (self.harness.clone()).or_else(|| Harness::of(rules, &pair.input, input, expected));
        if let Some(program) = self.program {
            program.answer(input, self.deadline)
        } else if let Some(harness) = harness() {
            let mut answer = self.oracle.answer(&harness, pair, input, self.deadline)?;
            harness.explain_refusal(rules, &mut answer, input, expected);
            Ok(answer)
        } else {
            let why = "cannot tell which harness this test is for; \
                       say so with --harness, or name a program after --";
            Ok(Answer::plain(Err(Verdict::BrokenTest.because(why))))
        }
    }

    fn judge(
        &self,
        pair: &Pair,
        input: &Document,
        expected: &Document,
        answer: &Answer,
    ) -> Judgement {
        if self.program.is_none() {
            return answer.judge(expected, "xadmin");
        }
        let mut judgement = answer.judge(expected, "the program");
        if !judgement.passed()
            && self.oracle.has_story(pair, input)
            && let Some(own) = self.second_opinion(pair, input)
            && let (Ok(output), None) = (&own.output, &own.doubt)
        {
            judgement.explain(&own.background);
            if output.values != expected.values {
                let result = crate::text::clip(output.text.trim_end(), 600);
                judgement.explain([format!(
                    "the test may be at fault, for xadmin gives {result}"
                )]);
            }
        }
        judgement
    }

    /// The oracle's go at a program's test. Its own troubles are no reason to stop grading.
    fn second_opinion(&self, pair: &Pair, input: &Document) -> Option<Answer> {
        let answer = self
            .oracle
            .answer(&Harness::Tournament, pair, input, self.deadline);
        answer.ok()
    }

    fn bless(
        &self,
        pair: &Pair,
        input: &Document,
        old: Option<Document>,
        mut answer: Answer,
    ) -> (Judgement, Option<Blessing>) {
        // A program does not say whether its strategies loaded, so the oracle tries them.
        if self.program.is_some() && answer.output.is_ok() {
            answer.doubt = self
                .second_opinion(pair, input)
                .and_then(|own| match own.output {
                    Err(late) if late.verdict == Verdict::TimedOut => Some(format!(
                        "cannot tell whether its strategies load: {}",
                        late.message
                    )),
                    _ => own.doubt,
                });
        }
        let is_silence_expected =
            input.values.is_empty() || old.as_ref().is_some_and(|it| it.values.is_empty());
        let mut refusal = match (answer.output, answer.doubt) {
            (Ok(output), None) if output.values.is_empty() && !is_silence_expected => {
                Verdict::InvalidOutput
                    .because("the output is empty; if that is right, write the empty file yourself")
            }
            // A failed write stops nothing, or files that other jobs had changed would go unlisted.
            (Ok(output), None) => match write(pair, old, output) {
                Ok(blessing) => return (Verdict::Passed.because(""), blessing),
                Err(error) => Verdict::BrokenTest.because(error.to_string()),
            },
            (Ok(_), Some(doubt)) => Verdict::BrokenTest.because(doubt),
            (Err(failure), _) => failure,
        };
        refusal.message.insert_str(0, "not blessed: ");
        refusal.explain(answer.background);
        (refusal, None)
    }
}

/// A file that holds the same values already is left as its author laid it out.
fn write(pair: &Pair, old: Option<Document>, new: Document) -> Result<Option<Blessing>> {
    if old.is_some_and(|old| old.values == new.values) {
        return Ok(None);
    }
    let blessing = if pair.expected.exists() {
        Blessing::Updated
    } else {
        Blessing::Created
    };
    let end = if new.values.is_empty() { "" } else { "\n" };
    save::write(&pair.expected, &[new.text.trim_end(), end].concat())?;
    Ok(Some(blessing))
}
