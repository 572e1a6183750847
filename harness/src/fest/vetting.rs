//! Decides which of the teams' tests count.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{Fest, FestTeam};
use crate::error::{Checked, Error, Result};
use crate::game::Rules;
use crate::grade::{Document, Form, Harness, Judgement, Pair, Question, Verdict, count_players};
use crate::report;

const MAX_TESTS_PER_TEAM: usize = 1000;

/// Who wrote a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Staff,
    /// By index.
    Team(usize),
}

/// A valid test, however many teams wrote it.
pub struct ValidTest {
    /// That of its first copy.
    pub name: String,
    pub authors: Vec<Author>,
    /// This is in the fixed layout unless `--exact-input` is given, so that it does not matter
    /// whose copy came first.
    pub input: Document,
    /// Whether the fixed layout moved the line breaks of any copy.
    pub had_other_lines: bool,
    pub expected: Document,
    pub story: Vec<String>,
}

/// A team's test that does not count.
pub struct Rejection {
    pub author: usize,
    pub name: String,
    pub why: Judgement,
    /// Whether it is for another harness, and so probably for another assignment.
    pub is_stray: bool,
}

/// All the tests, sorted into those that count and those that do not.
#[derive(Default)]
pub struct Vetted {
    pub tests: Vec<ValidTest>,
    pub rejections: Vec<Rejection>,
}

impl Fest<'_> {
    pub(super) fn vet(&self) -> Result<Vetted> {
        let harness = self
            .harness
            .clone()
            .unwrap_or_else(|| self.commonest_harness());
        let authors = [Author::Staff]
            .into_iter()
            .chain((0..self.teams.len()).map(Author::Team));
        let submitted: Vec<_> = authors
            .flat_map(|author| (0..self.pairs(author).len()).map(move |number| (author, number)))
            .collect();
        let bar = report::progress_bar(Some(submitted.len() as u64), "tests checked");
        let mut vetted = Vetted::default();
        let mut known = HashMap::new();
        let check = |(author, number): (Author, usize)| {
            let name = self.pairs(author)[number].name.clone();
            match (self.check(&harness, author, number)?, author) {
                (Checked::Sound(test), _) => Ok(Checked::Sound(test)),
                (Checked::Unfit(why), Author::Staff) => Err(Error::input(format!(
                    "your own test {name} is rejected: {}",
                    why.in_full()
                ))),
                (Checked::Unfit(why), Author::Team(team)) => {
                    // Only a compiled-in game's harnesses can be told apart by their tests.
                    let is_stray = self.reference.is_none()
                        && self.oracle.game.rules.rulebook().is_some()
                        && self
                            .harness_of(author, number)
                            .is_some_and(|other| other != harness);
                    Ok(Checked::Unfit(Rejection {
                        author: team,
                        name,
                        why,
                        is_stray,
                    }))
                }
            }
        };
        self.workers.run(submitted.into_iter(), check, |checked| {
            bar.inc(1);
            match checked {
                Checked::Unfit(rejection) => vetted.rejections.push(rejection),
                Checked::Sound(test) => {
                    let values = (test.input.text.clone(), test.expected.parts());
                    let index = *known.entry(values).or_insert(vetted.tests.len());
                    match vetted.tests.get_mut(index) {
                        Some(first) => {
                            first.authors.extend(test.authors);
                            first.had_other_lines |= test.had_other_lines;
                        }
                        None => vetted.tests.push(test),
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        // A program that hangs on the first few tests runs no more, so teams' names must not set
        // the order.
        vetted
            .tests
            .sort_by_cached_key(|test| (test.input.text.len(), test.input.text.clone()));
        Ok(vetted)
    }

    fn check(
        &self,
        harness: &Harness,
        author: Author,
        number: usize,
    ) -> Result<Checked<ValidTest, Judgement>> {
        let pair = &self.pairs(author)[number];
        let (input, expected) = match self.read(author, number) {
            Ok(both) => both,
            Err(broken) => return Ok(Checked::Unfit(broken)),
        };
        let players = count_players(&input);
        if players > self.max_players {
            let why = format!(
                "it has {players} players, and the cap is {}",
                self.max_players
            );
            return Ok(Checked::Unfit(Verdict::BrokenTest.because(why)));
        }
        let keeps_layout = self.exact_input || input.form == Form::Text;
        let fixed = if keeps_layout {
            input.clone()
        } else {
            Document::of_parts(Form::Json, input.values.clone())
        };
        let (answer, story) = match self.reference {
            Some(program) => (program.answer(&fixed, None)?, Vec::new()),
            None if input.form == Form::Text => {
                let why = "a test in plain text needs an oracle; name a program after --";
                return Ok(Checked::Unfit(Verdict::BrokenTest.because(why)));
            }
            None => {
                let mut answer = self.oracle.answer(Question::new(harness, pair, &input))?;
                harness.explain_refusal(
                    &self.oracle.game.rules,
                    &mut answer,
                    &input,
                    Some(&expected),
                );
                let story = answer.background.clone();
                (answer, story)
            }
        };
        let judgement = match &answer.doubt {
            Some(doubt) => Verdict::BrokenTest.because(doubt),
            None => self.judge.judge(&fixed, &expected, &answer, "the oracle")?,
        };
        Ok(match judgement.verdict {
            Verdict::Passed => Checked::Sound(ValidTest {
                name: pair.name.clone(),
                authors: vec![author],
                had_other_lines: !keeps_layout && !input.has_a_value_a_line(),
                input: fixed,
                expected,
                story,
            }),
            Verdict::Wrong | Verdict::BrokenTest => Checked::Unfit(judgement),
            _ => Checked::Unfit(Judgement {
                verdict: Verdict::BrokenTest,
                message: format!("the oracle has no answer ({})", judgement.headline()),
                ..judgement
            }),
        })
    }

    fn pairs(&self, author: Author) -> &[Pair] {
        match author {
            Author::Staff => self.staff_tests,
            Author::Team(team) => &self.teams[team].pairs,
        }
    }

    fn read(&self, author: Author, number: usize) -> Result<(Document, Document), Judgement> {
        let pair = &self.pairs(author)[number];
        if let Author::Team(team) = author
            && let Some(why) = self.objection(&self.teams[team], number)
        {
            return Err(Verdict::BrokenTest.because(why));
        }
        Ok((pair.read_input()?, pair.read_expected()?))
    }

    /// Returns why a team's test must not even be read.
    fn objection(&self, team: &FestTeam, number: usize) -> Option<String> {
        let files = [&team.pairs[number].input, &team.pairs[number].expected];
        let is_large = |file: &&PathBuf| {
            file.metadata()
                .is_ok_and(|found| found.len() > self.max_test_kb * 1000)
        };
        if number >= MAX_TESTS_PER_TEAM {
            Some(format!("a team may hand in {MAX_TESTS_PER_TEAM} tests"))
        } else if files.iter().any(is_large) {
            Some(format!(
                "it has a file of over {} kB (--max-test-kb)",
                self.max_test_kb
            ))
        } else {
            None
        }
    }

    fn harness_of(&self, author: Author, number: usize) -> Option<Harness> {
        let (input, expected) = self
            .read(author, number)
            .ok()
            .filter(|(input, _)| input.form == Form::Json)?;
        let rules = &self.oracle.game.rules;
        let pair = &self.pairs(author)[number];
        Harness::of(rules, &pair.input, &input, Some(&expected))
    }

    /// Returns the fest's one harness, since a test for another would catch everyone. The staff's
    /// tests decide, and without them each team has one vote.
    fn commonest_harness(&self) -> Harness {
        let rules = &self.oracle.game.rules;
        let vote = |author| {
            let numbers = 0..self.pairs(author).len();
            commonest(
                rules,
                numbers
                    .filter_map(|number| self.harness_of(author, number))
                    .collect(),
            )
        };
        let teams = (0..self.teams.len()).map(Author::Team);
        vote(Author::Staff)
            .or_else(|| commonest(rules, teams.filter_map(vote).collect()))
            .unwrap_or(Harness::Tournament)
    }
}

/// Returns the harness that most tests are for. A tie goes to the earlier in [`Harness::all`].
fn commonest(rules: &Rules, votes: Vec<Harness>) -> Option<Harness> {
    let count = |harness: &Harness| votes.iter().filter(|&vote| vote == harness).count();
    let named = Harness::all(rules)
        .into_iter()
        .rev()
        .filter(|harness| votes.contains(harness));
    named.max_by_key(count)
}
