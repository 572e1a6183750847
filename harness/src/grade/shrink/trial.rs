//! Whether an input is one that the oracle accepts, and that fails as the original test does.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Instant;

use super::reduce::{Candidates, Property};
use crate::error::Result;
use crate::grade::answer::Answer;
use crate::grade::document::{Document, Form};
use crate::grade::grader::Grader;
use crate::grade::harness::Harness;
use crate::grade::oracle::Question;
use crate::grade::pairs::Pair;
use crate::grade::program::GradedProgram;
use crate::grade::verdict::{Judgement, Verdict};
use crate::json::Json;
use crate::tournament::Workers;

/// The search for one failed test: the smallest failing input so far, and those that were tried.
pub struct FailureSearch<'a> {
    comparison: Comparison<'a>,
    /// How the smallest input so far fails.
    failure: Disagreement,
    /// The hashes of the inputs that were judged.
    tried: HashSet<u64>,
    hasher: RandomState,
}

/// How one input fails.
pub struct Disagreement {
    pub expected: Document,
    pub judgement: Judgement,
    symptom: Symptom,
}

/// What must stay the same, or the search would drift to whichever bug has the smallest input.
#[derive(PartialEq)]
struct Symptom {
    verdict: Verdict,
    /// For a crash, how it ended and the name of its error.
    crash: Option<(String, String)>,
}

/// Puts one input to both sides.
pub struct Comparison<'a> {
    pub grader: &'a Grader<'a>,
    /// A program that takes the oracle's place.
    pub reference: Option<&'a GradedProgram<'a>>,
    pub jobs: usize,
    pub pair: &'a Pair,
    /// The original test's harness, whatever a smaller input may look like.
    pub harness: Option<Harness>,
    /// Whether an empty output can be right. If not, it is taken for the oracle's refusal.
    pub may_be_silent: bool,
    pub deadline: Option<Instant>,
}

/// Whether the original test fails as it did, so that it can be shrunk.
pub enum Start<'a> {
    Fails(Box<FailureSearch<'a>>),
    /// The test cannot be shrunk, for this reason.
    Impossible(String),
}

/// What came of one input.
enum Tried {
    Agreed,
    Failed(Box<Disagreement>),
    /// The oracle has no answer, for this reason.
    Refused(String),
}

impl<'a> FailureSearch<'a> {
    /// Tries `input`, which is `written` in the fixed layout. The search after that ends at
    /// `deadline`.
    pub fn begin(
        mut comparison: Comparison<'a>,
        written: &Document,
        input: &Document,
        deadline: Instant,
    ) -> Result<Start<'a>> {
        let first = comparison.try_input(input)?;
        let who = comparison.grader.who();
        let why = match first {
            _ if comparison.is_late() => "the budget for the whole run was used up".to_owned(),
            Tried::Failed(failure) => {
                comparison.deadline = Some(deadline);
                return Ok(Start::Fails(Box::new(FailureSearch {
                    comparison,
                    failure: *failure,
                    tried: HashSet::new(),
                    hasher: RandomState::new(),
                })));
            }
            Tried::Agreed
                if written.text != input.text
                    && matches!(comparison.try_input(written)?, Tried::Failed(_)) =>
            {
                let layout = match input.form {
                    Form::Json => "a value a line, with sorted keys",
                    Form::Text => "one space between its words",
                };
                format!("{who} is right when the same input has {layout}")
            }
            Tried::Agreed => format!("{who} agrees with the oracle, so the test may be at fault"),
            Tried::Refused(why) if comparison.reference.is_some() => {
                format!("the oracle has no answer: {why}")
            }
            Tried::Refused(why) => {
                format!("{why}; --oracle names a program that knows the answers")
            }
        };
        Ok(Start::Impossible(why))
    }

    pub fn tries(&self) -> usize {
        self.tried.len()
    }

    pub fn into_failure(self) -> Disagreement {
        self.failure
    }
}

impl Property for FailureSearch<'_> {
    /// Returns the first candidate that fails. Several are tried at once, but they count in order,
    /// so the number of jobs changes nothing.
    fn first(&mut self, candidates: Candidates) -> Result<Option<Json>> {
        let comparison = &self.comparison;
        let mut known = self.tried.clone();
        let mut found = None;
        let fresh = candidates
            .take_while(|_| !comparison.is_late())
            .map(|stream| (self.hasher.hash_one(&stream), stream))
            .filter(|(hash, _)| known.insert(*hash));
        let work = |(hash, stream): (u64, Json)| {
            let input = Document::of_parts(comparison.pair.form, stream.items().to_vec());
            Ok(match comparison.try_input(&input)? {
                // A run that the deadline cut short shows nothing.
                Tried::Failed(failure) if !comparison.is_late() => (hash, Some((stream, *failure))),
                _ => (hash, None),
            })
        };
        Workers::unpinned(comparison.jobs).run(fresh, work, |(hash, failed)| {
            self.tried.insert(hash);
            Ok(match failed {
                Some((stream, failure)) if failure.symptom == self.failure.symptom => {
                    found = Some(stream);
                    self.failure = failure;
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            })
        })?;
        Ok(found)
    }

    fn is_out_of_time(&self) -> bool {
        self.comparison.is_late()
    }
}

impl Comparison<'_> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn try_input(&self, input: &Document) -> Result<Tried> {
        let grader = self.grader;
        let truth = self.ask(self.reference, input)?;
        let expected = match (truth.output, truth.doubt) {
            (Err(refusal), _) => return Ok(Tried::Refused(refusal.message)),
            (_, Some(doubt)) => return Ok(Tried::Refused(doubt)),
            (Ok(output), _) if output.is_empty() && !self.may_be_silent => {
                return Ok(Tried::Refused("the oracle printed nothing".to_owned()));
            }
            (Ok(output), _) => output,
        };
        let answer = self.ask(grader.program, input)?;
        let mut judgement = grader
            .judge()
            .judge(input, &expected, &answer, grader.who())?;
        if judgement.passed() {
            return Ok(Tried::Agreed);
        }
        if self.reference.is_none() {
            judgement.explain(truth.background);
        }
        Ok(Tried::Failed(Box::new(Disagreement {
            symptom: Symptom::of(&judgement),
            expected,
            judgement,
        })))
    }

    /// Asks a program, or else xadmin.
    fn ask(&self, program: Option<&GradedProgram>, input: &Document) -> Result<Answer> {
        match (program, &self.harness) {
            (Some(program), _) => program.answer(input, self.deadline),
            (None, Some(harness)) => self.grader.oracle.answer(Question {
                deadline: self.deadline,
                ..Question::new(harness, self.pair, input)
            }),
            (None, None) => {
                let why = "it is for none of xadmin's harnesses, unless --harness says so";
                Ok(Answer::plain(Err(Verdict::BrokenTest.because(why))))
            }
        }
    }
}

impl Symptom {
    fn of(judgement: &Judgement) -> Symptom {
        // Digits, and what follows a colon, are likely to come from the input.
        let crash = judgement.cause.as_ref().map(|cause| {
            let start = cause.chars().take_while(|&letter| letter != ':');
            let name = start.filter(|letter| !letter.is_ascii_digit()).collect();
            (judgement.message.clone(), name)
        });
        Symptom {
            verdict: judgement.verdict,
            crash,
        }
    }
}
