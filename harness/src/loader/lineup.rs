//! The strategies of one tournament, ready to be started as players.

use std::collections::HashMap;
use std::sync::Arc;

use super::context::Loader;
use super::hosted::Hosted;
use super::house::Random;
use super::player::{Failure, Player, Roster, Setup};
use super::spares::Spares;
use super::spawner::{Spawner, Started};
use super::strategy::Strategy;
use super::surroundings::Surroundings;
use crate::error::Result;
use crate::game::{Game, Limits};
use crate::source::Kind;

/// A [`Roster`] that starts each player as a process.
pub struct Lineup {
    /// One for each entrant.
    spawners: Vec<Arc<Spawner>>,
    spares: Arc<Spares<Started>>,
    pub limits: Limits,
}

impl Lineup {
    /// Starts whatever launchers are needed, so that a missing Python shows before the first game.
    pub fn new(
        loader: &Loader,
        game: &Game,
        strategies: &[Arc<Strategy>],
        limits: Limits,
    ) -> Result<Lineup> {
        let mut surroundings = Surroundings::of_players(loader, game)?;
        let mut by_strategy: HashMap<_, Arc<Spawner>> = HashMap::new();
        let mut spawners = Vec::new();
        for strategy in strategies {
            let spawner = match by_strategy.get(&Arc::as_ptr(strategy)) {
                Some(shared) => shared.clone(),
                None => Arc::new(Spawner::new(strategy.clone(), limits, &mut surroundings)?),
            };
            by_strategy.insert(Arc::as_ptr(strategy), spawner.clone());
            spawners.push(spawner);
        }
        loader.dismiss_parser();
        Ok(Lineup {
            spawners,
            spares: Arc::new(Spares::new(0)),
            limits,
        })
    }

    /// Lets up to `processes` wait between games, each to serve its own player again.
    pub fn reusing(mut self, processes: usize) -> Lineup {
        self.spares = Arc::new(Spares::new(processes));
        self
    }

    pub fn strategy(&self, index: usize) -> &Strategy {
        &self.spawners[index].strategy
    }

    /// Returns a hash of the interpreter and the installed packages that an entrant plays with. It
    /// is empty for one that is not in Python.
    pub fn runtime_identity(&self, index: usize) -> String {
        self.spawners[index].runtime_identity()
    }

    /// The same as [`Roster::player`], for a strategy that runs in a process.
    pub fn hosted(&self, index: usize, setup: &Setup) -> Result<Hosted> {
        let spawner = &self.spawners[index];
        let mut spare = self.spares.take(index);
        loop {
            let is_reused = spare.is_some();
            let mut player = Hosted::start(spawner, setup, spare.take());
            match player.failure() {
                // What an earlier game left in the process, such as a leak, is not this one's
                // fault.
                Some(_) if is_reused => continue,
                Some(Failure::Error(error)) => return Err(error.clone()),
                _ => {}
            }
            // A program is given its set-up only when it starts.
            if self.spares.keeps_any() && spawner.strategy.kind != Kind::Program {
                player.return_to(self.spares.clone(), index);
            }
            return Ok(player);
        }
    }
}

impl Roster for Lineup {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        Ok(match self.strategy(index).kind {
            Kind::BuiltIn => Box::new(Random::new(setup)),
            _ => Box::new(self.hosted(index, setup)?),
        })
    }
}
