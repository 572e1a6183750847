//! Runs pairs against xadmin or a program.

use std::ops::ControlFlow;
use std::time::Instant;

use super::answer::Answer;
use super::bless::{Bless, Blessed};
use super::checker::Checker;
use super::document::{Document, Form};
use super::harness::Harness;
use super::judge::Judge;
use super::oracle::{Oracle, Question};
use super::pairs::Pair;
use super::program::GradedProgram;
use super::summary::{Graded, Summary};
use super::tolerance::Tolerance;
use super::verdict::{Judgement, Verdict};
use crate::error::Result;
use crate::tournament::Workers;
use crate::{save, text};

/// What is graded, and by which rules.
pub struct Grader<'a> {
    pub oracle: &'a Oracle,
    /// `None` grades the oracle itself.
    pub program: Option<&'a GradedProgram<'a>>,
    pub harness: Option<Harness>,
    /// When the budget for the whole run is used up.
    pub deadline: Option<Instant>,
    pub tolerance: Tolerance,
    pub checker: Option<&'a Checker<'a>>,
    pub bless: Option<Bless>,
}

impl<'a> Grader<'a> {
    /// Returns one that compares exactly, has no budget, and writes nothing.
    pub fn new(oracle: &'a Oracle, program: Option<&'a GradedProgram<'a>>) -> Grader<'a> {
        Grader {
            oracle,
            program,
            harness: None,
            deadline: None,
            tolerance: Tolerance::default(),
            checker: None,
            bless: None,
        }
    }

    /// Grades each pair. `show` gets each test in order, as soon as those before it are done.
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
        if self.deadline.is_some_and(|end| Instant::now() >= end) {
            let why = "not run, because the budget for the whole run was used up";
            return Ok(Verdict::TimedOut.because(why));
        }
        let is_blessing = self.bless.is_some();
        let input = match pair.read_input() {
            Ok(input) => input,
            Err(broken) => return Ok(broken),
        };
        let expected = match pair.read_expected() {
            Ok(expected) => Some(expected),
            Err(_) if is_blessing && !save::is_special(&pair.expected) => None,
            Err(broken) => return Ok(broken),
        };
        let mut answer = match self.program {
            Some(program) => program.answer(&input, self.deadline)?,
            None => self.own_answer(pair, &input, expected.as_ref())?,
        };
        if let Some(expected) = expected.as_ref().filter(|_| !is_blessing) {
            return self.judge_answer(pair, &input, expected, &answer);
        }
        if self.program.is_some() && pair.form == Form::Json && answer.output.is_ok() {
            answer.doubt = self.doubt_of_strategies(pair, &input);
        }
        blessed.bless(self.judge(), pair, &input, expected, answer)
    }

    pub(super) fn judge(&self) -> Judge<'a> {
        Judge {
            tolerance: self.tolerance,
            checker: self.checker,
        }
    }

    /// Returns who is graded, as messages say it.
    pub(super) fn who(&self) -> &'static str {
        self.program.map_or("xadmin", |_| "the program")
    }

    pub(super) fn harness_of(
        &self,
        pair: &Pair,
        input: &Document,
        expected: Option<&Document>,
    ) -> Option<Harness> {
        if pair.form == Form::Text {
            return None;
        }
        let guess = || Harness::of(&self.oracle.game.rules, &pair.input, input, expected);
        self.harness.clone().or_else(guess)
    }

    pub(super) fn own_answer(
        &self,
        pair: &Pair,
        input: &Document,
        expected: Option<&Document>,
    ) -> Result<Answer> {
        let Some(harness) = self.harness_of(pair, input, expected) else {
            let why = match pair.form {
                Form::Text => "a test in plain text needs a program; name one after --",
                Form::Json => {
                    "cannot tell which harness this test is for; \
                     say so with --harness, or name a program after --"
                }
            };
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

    fn judge_answer(
        &self,
        pair: &Pair,
        input: &Document,
        expected: &Document,
        answer: &Answer,
    ) -> Result<Judgement> {
        let mut judgement = self.judge().judge(input, expected, answer, self.who())?;
        if let Some(moves) = &answer.moves {
            return Ok(match pair.read_moves() {
                Ok(snapshot) => moves.judge(&snapshot, judgement),
                Err(broken) => broken,
            });
        }
        if self.program.is_some()
            && self.checker.is_none()
            && pair.form == Form::Json
            && !judgement.passed()
            && self.oracle.has_story(pair, input)
            && let Some(own) = self.second_opinion(pair, input)
            && let (Ok(output), None) = (&own.output, &own.doubt)
        {
            judgement.explain(&own.background);
            if !self.tolerance.accepts(&expected.values, &output.values) {
                let result = text::clip(output.text.trim_end(), 600);
                judgement.explain([format!(
                    "the test may be at fault, for xadmin gives {result}"
                )]);
            }
        }
        Ok(judgement)
    }

    /// Returns why a program's output may not be the truth. A program does not say whether its
    /// strategies loaded, so the oracle tries them.
    fn doubt_of_strategies(&self, pair: &Pair, input: &Document) -> Option<String> {
        let own = self.second_opinion(pair, input)?;
        match own.output {
            Err(late) if late.verdict == Verdict::TimedOut => Some(format!(
                "cannot tell whether its strategies load: {}",
                late.message
            )),
            _ => own.doubt,
        }
    }

    /// Returns the oracle's answer to a program's test. Its own troubles are no reason to stop
    /// grading.
    fn second_opinion(&self, pair: &Pair, input: &Document) -> Option<Answer> {
        let question = Question {
            deadline: self.deadline,
            ..Question::new(&Harness::Tournament, pair, input)
        };
        self.oracle.answer(question).ok()
    }
}
