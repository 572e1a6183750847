//! Decides which of the teams' tests count.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::{Fest, Team};
use crate::error::Result;
use crate::game::Rules;
use crate::grade::json::{Document, Json};
use crate::grade::{Harness, Judgement, Pair, Verdict};
use crate::{report, text};

const MAX_TESTS_PER_TEAM: usize = 1000;
const MAX_FILE_BYTES: u64 = 100_000;

/// A valid test, however many teams wrote it.
pub struct Test {
    /// That of its first copy.
    pub name: String,
    pub authors: Vec<usize>,
    /// As a rule in the fixed layout, so that it does not matter whose copy came first.
    pub input: Document,
    /// Whether the fixed layout moved the line breaks of any copy.
    pub had_other_lines: bool,
    pub expected: Document,
    pub story: Vec<String>,
}

pub struct Rejection {
    pub author: usize,
    pub name: String,
    pub why: Judgement,
}

#[derive(Default)]
pub struct Vetted {
    pub tests: Vec<Test>,
    pub rejections: Vec<Rejection>,
}

impl Fest<'_> {
    pub(super) fn vet(&self) -> Result<Vetted> {
        let harness = (self.harness.clone())
            .unwrap_or_else(|| commonest_harness(self.teams, &self.oracle.game.rules));
        let submitted: Vec<_> = (self.teams.iter().enumerate())
            .flat_map(|(author, team)| (0..team.pairs.len()).map(move |number| (author, number)))
            .collect();
        let bar = report::progress_bar(Some(submitted.len() as u64), "tests checked");
        let (mut vetted, mut known) = (Vetted::default(), HashMap::new());
        let check = |(author, number): (usize, usize)| {
            let name = self.teams[author].pairs[number].name.clone();
            let checked = self.check(&harness, author, number)?;
            Ok(checked.map_err(|why| Rejection { author, name, why }))
        };
        self.workers.run(submitted.into_iter(), check, |checked| {
            bar.inc(1);
            match checked {
                Err(rejection) => vetted.rejections.push(rejection),
                Ok(test) => {
                    let values = (test.input.text.clone(), test.expected.values.clone());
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
        // A program may be given up on after its first few, so the order must not come from names.
        (vetted.tests).sort_by_cached_key(|it| (it.input.text.len(), it.input.text.clone()));
        Ok(vetted)
    }

    fn check(
        &self,
        harness: &Harness,
        author: usize,
        number: usize,
    ) -> Result<Result<Test, Judgement>> {
        let team = &self.teams[author];
        let pair = &team.pairs[number];
        let (input, expected) = match read(team, number) {
            Ok(both) => both,
            Err(broken) => return Ok(Err(broken)),
        };
        let players = count_players(&input);
        if players > self.max_players {
            let why = format!(
                "it has {players} players, and the cap is {}",
                self.max_players
            );
            return Ok(Err(Verdict::BrokenTest.because(why)));
        }
        let fixed = match self.exact_input {
            true => input.clone(),
            false => input.in_fixed_layout(),
        };
        let (answer, story) = match self.reference {
            Some(program) => (program.answer(&fixed, None)?, Vec::new()),
            None => {
                let mut answer = self.oracle.answer(harness, pair, &input, None)?;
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
            None => answer.judge(&expected, "the oracle"),
        };
        Ok(match judgement.verdict {
            Verdict::Passed => Ok(Test {
                name: pair.name.clone(),
                authors: vec![author],
                had_other_lines: fixed.text.trim().lines().count()
                    != input.text.trim().lines().count(),
                input: fixed,
                expected,
                story,
            }),
            Verdict::Wrong | Verdict::BrokenTest => Err(judgement),
            _ => Err(Judgement {
                verdict: Verdict::BrokenTest,
                message: format!("the oracle has no answer ({})", judgement.headline()),
                ..judgement
            }),
        })
    }
}

fn read(team: &Team, number: usize) -> Result<(Document, Document), Judgement> {
    let pair: &Pair = &team.pairs[number];
    let files = || [&pair.input, &pair.expected].into_iter();
    let why = if number >= MAX_TESTS_PER_TEAM {
        format!(
            "a team may hand in {}",
            text::count(MAX_TESTS_PER_TEAM, "test")
        )
    } else if files().any(|it| {
        it.canonicalize()
            .is_ok_and(|it| !it.starts_with(&team.folder))
    }) {
        // Its contents would be quoted in the team's feedback.
        "it is a link that leads out of the team's folder".to_owned()
    } else if files().any(|it| it.metadata().is_ok_and(|it| it.len() > MAX_FILE_BYTES)) {
        format!("it has a file of over {} kB", MAX_FILE_BYTES / 1000)
    } else {
        return Ok((pair.read_input()?, pair.read_expected()?));
    };
    Err(Verdict::BrokenTest.because(why))
}

fn count_players(input: &Document) -> usize {
    let count = |config: &Json| {
        let players = config.get("players").unwrap_or(config).items().iter();
        players.filter(|it| matches!(it, Json::Object(_))).count()
    };
    input.values.iter().map(count).sum()
}

/// A fest has one harness, or a test for another would catch everyone. Each team has one vote.
fn commonest_harness(teams: &[Team], rules: &Rules) -> Harness {
    let vote = |team: &Team| {
        let harness = |number| {
            let (input, expected) = read(team, number).ok()?;
            Harness::of(rules, &team.pairs[number].input, &input, Some(&expected))
        };
        commonest(rules, (0..team.pairs.len()).filter_map(harness).collect())
    };
    commonest(rules, teams.iter().filter_map(vote).collect()).unwrap_or(Harness::Tournament)
}

/// A tie goes to the earlier in [`Harness::all`].
fn commonest(rules: &Rules, votes: Vec<Harness>) -> Option<Harness> {
    let count = |harness: &Harness| votes.iter().filter(|&vote| vote == harness).count();
    let named = Harness::all(rules)
        .into_iter()
        .rev()
        .filter(|it| votes.contains(it));
    named.max_by_key(count)
}
