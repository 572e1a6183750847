//! Vets one strategy step by step.

mod findings;
mod report;
mod schedule;
mod trial;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use xadmin_game::{FaultKind, Options};
use xadmin_sdk::abi;

use super::probe::{Probe, SUBJECT};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Finder, Games, Lineup, LoadTrouble, Loader, PLAYABLE, Remark};
use crate::loader::{Strategy, open_usual_house_player};
use crate::record::{Entrant, Limits};
use crate::referee::Referee;
use crate::source::{Kind, paths_in};
use crate::text::{self, describe_fault};
use crate::tournament::Workers;
use findings::Findings;
pub use report::{CheckReport, CheckStep, Status, steps_table};
use schedule::CheckSchedule;
pub use schedule::diagonal;
pub use trial::Trial;

/// The index in the lineup of the strategy in the other seats.
const HOUSE: usize = 1;
/// How many of the games are played a second time.
const REPEATED_GAMES: u64 = 20;

/// One run of `xadmin check`.
pub struct Check<'a> {
    pub loader: &'a Loader,
    pub strategy: Arc<Strategy>,
    pub game: &'a Game,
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

/// Returns the strategy that its author has named.
pub fn find(entrant: &Entrant, game: &Game, source: Games) -> Result<Arc<Strategy>> {
    let written = &entrant.strategy;
    let found = Finder::new(source, game).find(entrant)?;
    // A tournament plays `random.c` as the bundled `random`, but that is not what its author means.
    let by_stem = |remark: &Remark| matches!(remark, Remark::ByStem { .. });
    if found.remarks.iter().any(by_stem) && Path::new(written).exists() {
        return Err(Error::input(format!(
            "{written} is source code; {PLAYABLE}"
        )));
    }
    for note in Remark::notes(found.remarks) {
        crate::report::note(&note);
    }
    Ok(found.strategy)
}

impl Check<'_> {
    /// Returns the steps of the check. In a game with no house player, the strategy plays against
    /// itself.
    pub fn run(&self) -> Result<Vec<CheckStep>> {
        let house = open_usual_house_player(self.loader, self.game)?;
        let house = house.map_or(self.strategy.clone(), |(_, strategy)| strategy);
        let strategies = [self.strategy.clone(), house];
        let lineup = Lineup::new(self.loader, self.game, &strategies, self.limits)?;

        let mut steps = self.meet(&lineup)?;
        steps.extend(self.passed_over());
        if steps.iter().all(|step| step.status != Status::Failed) {
            let is_told_the_time = self.is_adapted() || self.limits.bank_seconds > 0.0;
            steps.extend(self.play(&lineup)?.steps(self.limits, is_told_the_time));
        }
        Ok(steps)
    }

    fn is_adapted(&self) -> bool {
        self.game.home.adapter.is_some() && self.strategy.takes_adapter()
    }

    /// Returns a step that names its copies of the kit's modules, if an adapter passes any over.
    fn passed_over(&self) -> Option<CheckStep> {
        let snapshot = self.strategy.snapshot().filter(|_| self.is_adapted())?;
        let entry = self.strategy.entry();
        let mut copies = Vec::new();
        for module in paths_in(&self.game.kit()?) {
            let name = module.file_name()?;
            let is_module = module.is_dir() || Kind::by_extension(&module) == Some(Kind::Python);
            let mut places = entry.ancestors().skip(1).map(|folder| folder.join(name));
            let copy = places
                .find(|copy| !entry.starts_with(copy) && snapshot.folder().join(copy).exists());
            copies.extend(
                copy.filter(|_| is_module)
                    .map(|copy| copy.display().to_string()),
            );
        }
        let detail = format!(
            "the game's kit is used in place of its own {}",
            text::clip(&copies.join(", "), 500)
        );
        (!copies.is_empty()).then(|| CheckStep::new("kit", Status::Passed, detail))
    }

    /// Returns the steps `load`, `abi` and `game`, up to the first that fails.
    fn meet(&self, lineup: &Lineup) -> Result<Vec<CheckStep>> {
        let game = self.game.name();
        let kind = self.strategy.kind;
        let probe = Probe::new(lineup, SUBJECT, self.game, self.options)?;
        let other = self.other_game(&probe)?;
        let loaded = CheckStep::new(
            "load",
            Status::Passed,
            match kind {
                Kind::Library => "a library",
                Kind::Python if self.is_adapted() => "a Python module, through the game's adapter",
                Kind::Python => "a Python file with a class Player",
                Kind::Program => "a program",
                Kind::BuiltIn => "a built-in player",
            },
        );
        if let Some(fault) = probe.load_fault().filter(|_| other.is_none()) {
            return Ok(if probe.introduction.trouble == Some(LoadTrouble::Abi) {
                vec![loaded, CheckStep::new("abi", Status::Failed, &fault.reason)]
            } else {
                vec![CheckStep::new(
                    "load",
                    Status::Failed,
                    describe_fault(fault),
                )]
            });
        }
        let abi = match kind {
            Kind::Library => {
                CheckStep::new("abi", Status::Passed, format!("version {}", abi::VERSION))
            }
            _ => CheckStep::new("abi", Status::Skipped, "only a library has one"),
        };
        let plays = match other {
            Some(other) if crate::game::rulebook(&other).is_some() => {
                let detail = format!("it plays {other}, not {game}; use --game {other}");
                CheckStep::new("game", Status::Failed, detail)
            }
            Some(other) => {
                let detail = format!("it plays {other:?}, not {game}; name that game with --game");
                CheckStep::new("game", Status::Failed, detail)
            }
            None if probe.knows_the_game() || probe.claim() == Some(game) => {
                CheckStep::new("game", Status::Passed, game)
            }
            None => CheckStep::new("game", Status::Skipped, "it made no move by which to tell"),
        };
        Ok(vec![loaded, abi, plays])
    }

    /// Returns the game that it plays in place of ours. A library says; any other kind has to show
    /// it.
    fn other_game(&self, probe: &Probe) -> Result<Option<String>> {
        let ours = self.game.name();
        if self.strategy.kind == Kind::Library {
            return Ok(probe
                .claim()
                .filter(|&claim| claim != ours)
                .map(str::to_owned));
        }
        if probe.knows_the_game() || probe.hung_while_loading() {
            return Ok(None);
        }
        for game in Game::all_compiled().filter(|game| game.name() != ours) {
            if Probe::plain(self.loader, &game, &self.strategy, self.limits)?.knows_the_game() {
                return Ok(Some(game.name().to_owned()));
            }
        }
        Ok(None)
    }

    fn play(&self, lineup: &Lineup) -> Result<Findings> {
        let trial = Trial {
            roster: lineup,
            referee: Referee::new(self.game, self.limits),
            has_ceremony: true,
        };
        let schedule = CheckSchedule::new(self);
        let play = |tables: Vec<_>| {
            let first = trial.play(&tables)?;
            let repeats = tables[0].number <= REPEATED_GAMES && !first.has(FaultKind::Timeout);
            let second = repeats.then(|| trial.play(&tables)).transpose()?;
            Ok((first, second))
        };
        let progress = self.progress;
        let mut findings = Findings::default();
        Workers::for_games(self.jobs).run(schedule.lifetimes(), play, |(first, second)| {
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
