//! A game that is compiled in, behind the interface that all games share.

use std::sync::Arc;

use serde_json::Value;
use xadmin_game::{Options, Rulebook};

use super::rulebooks::GAMES;
use super::{Backend, Game, HarnessJob, Home, Match, Rules};
use crate::error::{Checked, Error, Result};

impl Game {
    pub fn compiled(rulebook: &'static dyn Rulebook) -> Game {
        let home = Home {
            bundled: Some(rulebook.name()),
            ..Home::default()
        };
        Game::new(Rules::Compiled(rulebook), home, Arc::new(rulebook))
    }

    /// Returns every game that is compiled in. The first is played when a configuration names none.
    pub fn all_compiled() -> impl Iterator<Item = Game> {
        GAMES.into_iter().map(Game::compiled)
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::compiled(GAMES[0])
    }
}

impl Backend for &'static dyn Rulebook {
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        Rulebook::start(*self, options, seats, seed)
    }

    fn run_harness(&self, job: HarnessJob) -> Result<Checked<()>> {
        let harness = self
            .harnesses()
            .iter()
            .find(|harness| harness.name == job.name);
        let unknown = || Error::input(format!("{} has no harness {:?}", self.name(), job.name));
        let mut input = job
            .input
            .map(|raw| serde_json::from_str(raw.get()).unwrap_or_default());
        let mut answer = |value: Value| (job.answer)(value.to_string());
        Ok(
            match (harness.ok_or_else(unknown)?.run)(&mut input, &mut answer) {
                Ok(()) => Checked::Sound(()),
                Err(why) => Checked::Unfit(why),
            },
        )
    }
}
