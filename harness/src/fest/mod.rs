//! Every team's tests against every team's program. Start at [`Fest::run`].

mod feedback;
mod notes;
mod standings;
mod teams;
mod vetting;

use std::ops::ControlFlow;
use std::path::Path;

use indicatif::ProgressBar;

pub use standings::FestStandings;
pub use teams::{FestTeam, TeamPaths, find_staff_tests, find_teams};
use vetting::{Author, ValidTest, Vetted};

use crate::error::{Error, Result};
use crate::grade::{GradedProgram, Harness, Judge, Judgement, Oracle, Pair, RunLimits, Verdict};
use crate::report;
use crate::source::Workspace;
use crate::tournament::Workers;

/// A program that times out on this many tests before it ends any is taken to time out on all.
const PATIENCE: usize = 10;
/// A team's later failures keep only their first line.
const EXPLAINED_FAILURES: usize = 20;

/// The teams of a fest, and the rules by which it is run.
pub struct Fest<'a> {
    pub teams: &'a [FestTeam],
    /// The instructor's own tests.
    pub staff_tests: &'a [Pair],
    pub workspace: &'a Workspace,
    pub caps: RunLimits,
    pub oracle: &'a Oracle,
    /// A program that takes the oracle's place.
    pub reference: Option<&'a GradedProgram<'a>>,
    pub harness: Option<Harness>,
    pub max_players: usize,
    /// For each file of a team's test.
    pub max_test_kb: u64,
    pub judge: Judge<'a>,
    /// Whether programs get each input as it was written, and not in the fixed layout.
    pub exact_input: bool,
    pub workers: Workers,
}

/// The verdict of every program on every valid test.
pub struct FestResults<'a> {
    teams: &'a [FestTeam],
    vetted: Vetted,
    /// By team and then by test. Empty for a team without a program.
    runs: Vec<Vec<Judgement>>,
}

impl<'a> Fest<'a> {
    /// Vets the tests, and runs every program on them. Each job takes one team at a time, so a
    /// program that hangs holds up only that job.
    pub fn run(&self) -> Result<FestResults<'a>> {
        let vetted = self.vet()?;
        self.tell_of_problems(&vetted);
        let programs = self
            .teams
            .iter()
            .filter(|team| team.program.is_ok())
            .count();
        let bar = report::progress_bar(Some((programs * vetted.tests.len()) as u64), "runs");
        let mut runs = Vec::new();
        let examine = |team| self.examine(team, &vetted.tests, &bar);
        self.workers.run(self.teams.iter(), examine, |judgements| {
            runs.push(judgements);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(FestResults {
            teams: self.teams,
            vetted,
            runs,
        })
    }

    fn examine(
        &self,
        team: &FestTeam,
        tests: &[ValidTest],
        bar: &ProgressBar,
    ) -> Result<Vec<Judgement>> {
        let Ok(own) = &team.program else {
            return Ok(Vec::new());
        };
        let command = [Path::new(".").join(&own.path).into()];
        let program =
            GradedProgram::of_snapshot(self.workspace, own.files.clone(), &command, self.caps)?;
        let mut judgements = Vec::new();
        let mut failures = 0;
        let mut time_outs = 0;
        for test in tests {
            let mut judgement = if time_outs >= PATIENCE && time_outs == judgements.len() {
                let why = format!("not run, because it timed out on all of the first {PATIENCE}");
                Verdict::TimedOut.because(why)
            } else {
                let answer = program.answer(&test.input, None)?;
                self.judge
                    .judge(&test.input, &test.expected, &answer, "the program")?
            };
            if judgement.verdict == Verdict::BrokenTest {
                return Err(Error::input(format!(
                    "the test {}: {}",
                    test.name,
                    judgement.in_full()
                )));
            }
            time_outs += usize::from(judgement.verdict == Verdict::TimedOut);
            failures += usize::from(!judgement.passed());
            if failures > EXPLAINED_FAILURES {
                judgement.details = Vec::new();
            }
            judgements.push(judgement);
            bar.inc(1);
        }
        Ok(judgements)
    }
}

impl FestResults<'_> {
    /// Returns the valid tests that `author` wrote, by index.
    fn tests_by(&self, author: Author) -> impl Iterator<Item = usize> {
        let tests = &self.vetted.tests;
        (0..tests.len()).filter(move |&test| tests[test].authors.contains(&author))
    }

    /// Returns how many of the tests of `author` the program of `team` passed.
    fn passed(&self, team: usize, author: Author) -> usize {
        let passed = |&test: &usize| self.runs[team].get(test).is_some_and(Judgement::passed);
        self.tests_by(author).filter(passed).count()
    }

    /// Returns how many rivals failed a test of `author`. It takes no skill to catch one that
    /// passes nothing.
    fn caught(&self, author: usize) -> usize {
        let tests: Vec<_> = self.tests_by(Author::Team(author)).collect();
        let is_caught = |&(team, runs): &(usize, &Vec<Judgement>)| {
            team != author
                && runs.iter().any(Judgement::passed)
                && tests.iter().any(|&test| !runs[test].passed())
        };
        self.runs.iter().enumerate().filter(is_caught).count()
    }
}
