//! Vets one strategy step by step.

mod findings;
mod report;
mod schedule;
mod trial;

use std::ops::ControlFlow;
use std::sync::Arc;

use xadmin_rules::{FaultKind, GAMES, Options, Rulebook};
use xadmin_sdk::abi;

use super::probe::{Probe, SUBJECT};
use crate::error::{Error, Result};
use crate::loader::{ABI_MISMATCH, BUNDLED, Kind, Lineup, Loader, Strategy};
use crate::record::Limits;
use crate::text::describe_fault;
use crate::tournament::Workers;
use findings::Findings;
pub use report::{Report, Status, Step};
use schedule::Schedule;
use trial::Trial;

/// The bundled strategy in the other seats, and its index in the lineup.
const HOUSE: (&str, usize) = ("random", 1);
/// How many of the games are played a second time.
const REPEATED_GAMES: u64 = 20;

pub struct Check<'a> {
    pub strategy: Arc<Strategy>,
    pub rulebook: &'a dyn Rulebook,
    /// A league's, checked and with their defaults.
    pub options: &'a Options,
    /// Whether to try each size of table, and not only that of the options.
    pub every_size: bool,
    pub limits: Limits,
    pub games: u64,
    pub seed: u64,
    pub jobs: usize,
    /// Told how many more games have been played.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

impl Check<'_> {
    pub fn run(&self, loader: &Loader) -> Result<Vec<Step>> {
        let game = self.rulebook.name();
        let house = BUNDLED
            .iter()
            .find(|it| (it.game, it.name) == (game, HOUSE.0));
        let house = house.ok_or_else(|| Error::machine(format!("{game} has no house player")))?;
        let strategies = [self.strategy.clone(), Arc::new(Strategy::bundled(house))];
        let lineup = Lineup::new(loader, &strategies, self.limits)?;

        let mut steps = self.meet(&lineup)?;
        if steps.iter().all(|step| step.status != Status::Failed) {
            steps.extend(self.play(&lineup)?.steps(self.limits));
        }
        Ok(steps)
    }

    /// The steps `load`, `abi` and `game`, up to the first that fails.
    fn meet(&self, lineup: &Lineup) -> Result<Vec<Step>> {
        let (game, kind) = (self.rulebook.name(), self.strategy.kind);
        let probe = Probe::new(lineup, SUBJECT, self.rulebook, self.options)?;
        let other = self.other_game(lineup, &probe)?;
        let loaded = Step::new(
            "load",
            Status::Passed,
            match kind {
                Kind::Library => "a library",
                Kind::Python => "a Python file with a class Player",
                Kind::Program => "a program",
            },
        );
        if let Some(fault) = probe.load_fault().filter(|_| other.is_none()) {
            return Ok(if fault.reason.starts_with(ABI_MISMATCH) {
                vec![loaded, Step::new("abi", Status::Failed, &fault.reason)]
            } else {
                vec![Step::new("load", Status::Failed, describe_fault(fault))]
            });
        }
        let abi = match kind {
            Kind::Library => Step::new("abi", Status::Passed, format!("version {}", abi::VERSION)),
            _ => Step::new("abi", Status::Skipped, "only a library has one"),
        };
        let plays = match other {
            Some(other) if xadmin_rules::rulebook(&other).is_some() => {
                let detail = format!("it plays {other}, not {game}; use --game {other}");
                Step::new("game", Status::Failed, detail)
            }
            Some(other) => {
                let detail = format!("it plays {other:?}, a game that this xadmin does not have");
                Step::new("game", Status::Failed, detail)
            }
            None if probe.knows_the_game() || probe.claim.as_deref() == Some(game) => {
                Step::new("game", Status::Passed, game)
            }
            None => Step::new("game", Status::Skipped, "it made no move by which to tell"),
        };
        Ok(vec![loaded, abi, plays])
    }

    /// The game that it plays in place of ours. A library says; any other kind has to show it.
    fn other_game(&self, lineup: &Lineup, probe: &Probe) -> Result<Option<String>> {
        let ours = self.rulebook.name();
        if self.strategy.kind == Kind::Library {
            return Ok(probe.claim.clone().filter(|claim| claim != ours));
        }
        if probe.knows_the_game() || probe.hung_while_loading() {
            return Ok(None);
        }
        for game in GAMES.into_iter().filter(|game| game.name() != ours) {
            if Probe::plain(lineup, game)?.knows_the_game() {
                return Ok(Some(game.name().to_owned()));
            }
        }
        Ok(None)
    }

    fn play(&self, lineup: &Lineup) -> Result<Findings> {
        let trial = Trial {
            lineup,
            rulebook: self.rulebook,
            kind: self.strategy.kind,
        };
        let schedule = Schedule::new(self);
        let play = |tables: Vec<_>| {
            let first = trial.play(&tables)?;
            let repeats = tables[0].number <= REPEATED_GAMES && !first.has(FaultKind::Timeout);
            let second = repeats.then(|| trial.play(&tables)).transpose()?;
            Ok((first, second))
        };
        let progress = self.progress;
        let mut findings = Findings::default();
        Workers::for_games(self.jobs).run(schedule.careers(), play, |(first, second)| {
            progress(first.games);
            findings.add(first, second);
            // Each further time-out would cost the whole limit, and tell nothing new.
            Ok(if findings.has_timed_out() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        Ok(findings)
    }
}
