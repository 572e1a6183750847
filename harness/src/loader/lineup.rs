//! The strategies of one tournament, and the processes that wait between their games.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::entry::{Entry, Started};
use super::house::Random;
use super::python::Kit;
use super::{Failure, Hosted, Kind, Loader, Origin, Player, Roster, Setup, Strategy, python};
use crate::error::Result;
use crate::game::Game;
use crate::process::current_core;
use crate::record::Limits;
use crate::sync::lock;

pub struct Lineup {
    entries: Vec<Arc<Entry>>,
    spares: Arc<Spares>,
    pub limits: Limits,
}

#[derive(Default)]
pub(super) struct Spares {
    /// How many processes may wait for another game.
    limit: usize,
    /// Least recently used first.
    waiting: Mutex<VecDeque<Spare>>,
}

struct Spare {
    index: usize,
    core: Option<usize>,
    started: Started,
}

impl Lineup {
    /// Starts whatever launchers are needed, so that a missing Python shows before the first game.
    pub fn new(
        loader: &Loader,
        game: &Game,
        strategies: &[Arc<Strategy>],
        limits: Limits,
    ) -> Result<Lineup> {
        let secrets = loader.hold(game, strategies)?;
        let (kit, calls) = (
            game.kit().map(Kit::at),
            Arc::new(python::calls(&game.rules)),
        );

        let mut by_strategy = HashMap::new();
        let mut by_folder = HashMap::new();
        let mut entries = Vec::new();
        for strategy in strategies {
            if let Some(entry) = by_strategy.get(&Arc::as_ptr(strategy)) {
                entries.push(Arc::clone(entry));
                continue;
            }
            let beside = match &strategy.origin {
                Origin::File(path) => path.parent(),
                _ => None,
            };
            let place = (beside, strategy.kind.name());
            let readable = by_folder
                .entry(place)
                .or_insert_with(|| loader.readable(strategy.kind, place.0, &secrets));
            let mut entry = Entry::new(loader, strategy, limits, readable.clone()?, &secrets);
            (entry.calls, entry.game) = (calls.clone(), Some(game.clone()));
            entry.share_kit(kit.clone());
            let entry = Arc::new(entry.launched(&secrets)?);
            by_strategy.insert(Arc::as_ptr(strategy), entry.clone());
            entries.push(entry);
        }
        loader.dismiss_parser();
        Ok(Lineup {
            entries,
            spares: Arc::default(),
            limits,
        })
    }

    /// Lets up to `processes` wait between games, each to serve its own player again.
    pub fn reusing(mut self, processes: usize) -> Lineup {
        self.spares = Arc::new(Spares {
            limit: processes,
            ..Spares::default()
        });
        self
    }

    /// As [`Roster::player`], for a strategy that runs in a process.
    pub fn hosted(&self, index: usize, setup: &Setup) -> Result<Hosted> {
        let entry = &self.entries[index];
        let mut spare = self.spares.take(index);
        loop {
            let reused = spare.is_some();
            let mut player = Hosted::start(entry, setup, spare.take());
            match player.failure() {
                // What an earlier game left in the process, such as a leak, is not this one's fault.
                Some(_) if reused => continue,
                Some(Failure::Error(error)) => return Err(error.clone()),
                _ => {}
            }
            // A program is given its set-up only when it starts.
            if self.spares.limit > 0 && entry.strategy.kind != Kind::Program {
                player.return_to(self.spares.clone(), index);
            }
            return Ok(player);
        }
    }
}

impl Roster for Lineup {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        Ok(match self.entries[index].strategy.kind {
            Kind::BuiltIn => Box::new(Random::new(setup)),
            _ => Box::new(self.hosted(index, setup)?),
        })
    }
}

impl Spares {
    fn take(&self, index: usize) -> Option<Started> {
        let mut waiting = lock(&self.waiting);
        let at = waiting
            .iter()
            .rposition(|it| (it.index, it.core) == (index, current_core()))?;
        let (mut child, home) = waiting.remove(at)?.started;
        child.log().clear();
        Some((child, home))
    }

    /// Takes back a healthy process, and ends the oldest if there are too many.
    pub(super) fn keep(&self, index: usize, started: Started) {
        let mut waiting = lock(&self.waiting);
        waiting.push_back(Spare {
            index,
            core: current_core(),
            started,
        });
        let oldest = (waiting.len() > self.limit).then(|| waiting.pop_front());
        drop(waiting);
        drop(oldest);
    }
}
