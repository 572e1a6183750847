//! Whether an input is one that the oracle accepts, and that fails as the original test does.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Instant;

use super::Shrinker;
use super::reduce::{Candidates, Judge};
use crate::error::Result;
use crate::grade::json::{Document, Json};
use crate::grade::oracle::Question;
use crate::grade::verdict::Answer;
use crate::grade::{Examinee, Harness, Judgement, Pair, Verdict};
use crate::tournament::Workers;

pub struct Trial<'a> {
    bench: Bench<'a>,
    /// How the smallest input so far fails.
    failure: Failure,
    /// The hashes of the inputs that were judged.
    tried: HashSet<u64>,
    hasher: RandomState,
}

pub struct Failure {
    pub expected: Document,
    pub judgement: Judgement,
    symptom: Symptom,
}

/// What must stay the same, or the search would drift to whichever bug has the smallest input.
#[derive(PartialEq)]
struct Symptom {
    verdict: Verdict,
    /// For a crash, how it ended and the name of its error.
    crash: Option<(String, Option<String>)>,
}

/// Puts one input to both sides.
struct Bench<'a> {
    shrinker: &'a Shrinker<'a>,
    pair: &'a Pair,
    /// The original test's harness, whatever a smaller input may look like.
    harness: Option<Harness>,
    /// Whether an empty output can be right. If not, it is taken for the oracle's refusal.
    may_be_silent: bool,
    deadline: Option<Instant>,
}

impl<'a> Trial<'a> {
    /// `input` is `written` in the fixed layout. The inner error says why it cannot be shrunk.
    pub fn begin(
        shrinker: &'a Shrinker<'a>,
        pair: &'a Pair,
        written: &Document,
        input: &Document,
        expected: &Document,
    ) -> Result<Result<Trial<'a>, String>> {
        let (grader, deadline) = (shrinker.grader, shrinker.deadline());
        let mut bench = Bench {
            shrinker,
            pair,
            harness: grader.harness_of(pair, input, Some(expected)),
            may_be_silent: expected.values.is_empty(),
            deadline: grader.deadline,
        };
        let first = bench.try_input(input)?;
        let is_late = || grader.deadline.is_some_and(|it| Instant::now() >= it);
        let who = grader.who();
        Ok(Err(match first {
            _ if is_late() => "the budget for the whole run was used up".to_owned(),
            Ok(Some(failure)) => {
                bench.deadline = Some(deadline);
                let (tried, hasher) = Default::default();
                return Ok(Ok(Trial {
                    bench,
                    failure,
                    tried,
                    hasher,
                }));
            }
            Ok(None)
                if written.text != input.text
                    && matches!(bench.try_input(written)?, Ok(Some(_))) =>
            {
                format!("{who} is right when the same input has a value a line, with sorted keys")
            }
            Ok(None) => format!("{who} agrees with the oracle, so the test may be at fault"),
            Err(why) if shrinker.reference.is_some() => format!("the oracle has no answer: {why}"),
            Err(why) => format!("{why}; --oracle names a program that knows the answers"),
        }))
    }

    pub fn tries(&self) -> usize {
        self.tried.len()
    }

    pub fn into_failure(self) -> Failure {
        self.failure
    }
}

impl Judge for Trial<'_> {
    /// Several are tried at once, but they count in order, so the number of jobs changes nothing.
    fn first(&mut self, candidates: Candidates) -> Result<Option<Json>> {
        let (bench, mut known, mut found) = (&self.bench, self.tried.clone(), None);
        let fresh = candidates
            .take_while(|_| !bench.is_late())
            .map(|stream| (self.hasher.hash_one(&stream), stream))
            .filter(|(hash, _)| known.insert(*hash));
        let work = |(hash, stream): (u64, Json)| {
            let tried = bench.try_input(&Document::in_fixed_layout(stream.items().to_vec()))?;
            // A run that the deadline cut short shows nothing.
            let failure = tried.ok().flatten().filter(|_| !bench.is_late());
            Ok((hash, failure.map(|failure| (stream, failure))))
        };
        Workers::unpinned(bench.shrinker.jobs).run(fresh, work, |(hash, failed)| {
            self.tried.insert(hash);
            Ok(match failed {
                Some((stream, failure)) if failure.symptom == self.failure.symptom => {
                    (found, self.failure) = (Some(stream), failure);
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            })
        })?;
        Ok(found)
    }

    fn is_out_of_time(&self) -> bool {
        self.bench.is_late()
    }
}

impl Bench<'_> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// `None` if the two agree. The inner error says why the oracle has no answer.
    fn try_input(&self, input: &Document) -> Result<Result<Option<Failure>, String>> {
        let (grader, reference) = (self.shrinker.grader, self.shrinker.reference);
        let truth = self.ask(reference, input)?;
        let expected = match (truth.output, truth.doubt) {
            (Err(refusal), _) => return Ok(Err(refusal.message)),
            (_, Some(doubt)) => return Ok(Err(doubt)),
            (Ok(output), _) if output.values.is_empty() && !self.may_be_silent => {
                return Ok(Err("the oracle printed nothing".to_owned()));
            }
            (Ok(output), _) => output,
        };
        let answer = self.ask(grader.program, input)?;
        let mut judgement = answer.judge(&expected, grader.who(), grader.tolerance);
        if reference.is_none() {
            judgement.explain(truth.background);
        }
        Ok(Ok((!judgement.passed()).then(|| Failure {
            symptom: Symptom::of(&judgement, answer.cause.as_deref()),
            expected,
            judgement,
        })))
    }

    /// Asks a program, or else xadmin.
    fn ask(&self, program: Option<&Examinee>, input: &Document) -> Result<Answer> {
        match (program, &self.harness) {
            (Some(program), _) => program.answer(input, self.deadline),
            (None, Some(harness)) => self.shrinker.grader.oracle.answer(Question {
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
    fn of(judgement: &Judgement, cause: Option<&str>) -> Symptom {
        // Digits, and what follows a colon, are likely to come from the input.
        let name = |line: &str| {
            let start = line.chars().take_while(|&it| it != ':');
            start.filter(|it| !it.is_ascii_digit()).collect()
        };
        let is_crash = judgement.verdict == Verdict::Crashed;
        Symptom {
            verdict: judgement.verdict,
            crash: is_crash.then(|| (judgement.message.clone(), cause.map(name))),
        }
    }
}
