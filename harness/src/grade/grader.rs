//! Runs pairs against xadmin or a program.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::json::Document;
use super::oracle::Question;
use super::verdict::Answer;
use super::{
    Bless, Blessed, Examinee, Harness, Judgement, Oracle, Pair, Shrunk, Tolerance, Verdict,
};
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
    pub tolerance: Tolerance,
    pub bless: Option<Bless>,
}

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
            let mut blessed = Blessed::default();
            let judgement = self.grade(pair, &mut blessed)?;
            Ok(Graded {
                name: pair.name.clone(),
                judgement,
                blessed,
                shrunk: None,
                time: start.elapsed(),
            })
        };
        Workers::unpinned(jobs).run(pairs.iter(), grade, |test| {
            show(&test)?;
            tests.push(test);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Summary::new(tests))
    }

    fn grade(&self, pair: &Pair, blessed: &mut Blessed) -> Result<Judgement> {
        if self.deadline.is_some_and(|it| Instant::now() >= it) {
            let why = "not run, because the budget for the whole run was used up";
            return Ok(Verdict::TimedOut.because(why));
        }
        let is_blessing = self.bless.is_some();
        let (input, expected) = match (pair.read_input(), pair.read_expected()) {
            (Err(broken), _) => return Ok(broken),
            (Ok(input), Ok(expected)) => (input, Some(expected)),
            (Ok(input), Err(_)) if is_blessing && !save::is_special(&pair.expected) => {
                (input, None)
            }
            (_, Err(broken)) => return Ok(broken),
        };
        let answer = match self.program {
            Some(program) => program.answer(&input, self.deadline)?,
            None => self.own_answer(pair, &input, expected.as_ref())?,
        };
        Ok(match expected {
            Some(expected) if !is_blessing => self.judge(pair, &input, &expected, &answer),
            old => self.bless(pair, &input, old, answer, blessed),
        })
    }

    /// Who is graded, as messages say it.
    pub(super) fn who(&self) -> &'static str {
        self.program.map_or("xadmin", |_| "the program")
    }

    pub(super) fn harness_of(
        &self,
        pair: &Pair,
        input: &Document,
        expected: Option<&Document>,
    ) -> Option<Harness> {
        let rules = &self.oracle.game.rules;
        (self.harness.clone()).or_else(|| Harness::of(rules, &pair.input, input, expected))
    }

    pub(super) fn own_answer(
        &self,
        pair: &Pair,
        input: &Document,
        expected: Option<&Document>,
    ) -> Result<Answer> {
        let Some(harness) = self.harness_of(pair, input, expected) else {
            let why = "cannot tell which harness this test is for; \
                       say so with --harness, or name a program after --";
            return Ok(Answer::plain(Err(Verdict::BrokenTest.because(why))));
        };
        let mut answer = self.oracle.answer(Question {
            deadline: self.deadline,
            wants_moves: self.bless == Some(Bless::MovesToo) || pair.moves.exists(),
            ..Question::new(&harness, pair, input)
        })?;
        harness.explain_refusal(&self.oracle.game.rules, &mut answer, input, expected);
        Ok(answer)
    }

    fn judge(
        &self,
        pair: &Pair,
        input: &Document,
        expected: &Document,
        answer: &Answer,
    ) -> Judgement {
        let mut judgement = answer.judge(expected, self.who(), self.tolerance);
        if let Some(moves) = &answer.moves {
            return (pair.read_moves())
                .map_or_else(|broken| broken, |it| moves.judge(&it, judgement));
        }
        if self.program.is_some()
            && !judgement.passed()
            && self.oracle.has_story(pair, input)
            && let Some(own) = self.second_opinion(pair, input)
            && let (Ok(output), None) = (&own.output, &own.doubt)
        {
            judgement.explain(&own.background);
            if !self.tolerance.accepts(&expected.values, &output.values) {
                let result = crate::text::clip(output.text.trim_end(), 600);
                judgement.explain([format!(
                    "the test may be at fault, for xadmin gives {result}"
                )]);
            }
        }
        judgement
    }

    /// The oracle's go at a program's test. Its own troubles are no reason to stop grading.
    pub(super) fn second_opinion(&self, pair: &Pair, input: &Document) -> Option<Answer> {
        let question = Question {
            deadline: self.deadline,
            ..Question::new(&Harness::Tournament, pair, input)
        };
        self.oracle.answer(question).ok()
    }
}
