//! A game that is compiled in, behind the interface that all games share.

use std::sync::Arc;

use serde_json::{Map, Value};
use xadmin_rules::{Fault, GAMES, Options, Rulebook, Seat, Violation};

use super::{Backend, Game, HarnessJob, Home, Match, Outcome, Request, Rules};
use crate::error::{Error, Result};

impl Game {
    pub fn compiled(rulebook: &'static dyn Rulebook) -> Game {
        let home = Home {
            bundled: Some(rulebook.name()),
            ..Home::default()
        };
        Game::new(Rules::Compiled(rulebook), home, Arc::new(rulebook))
    }

    /// Every game that is compiled in. The first is played when a configuration names none.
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
        let game = Rulebook::start(*self, options, seats, seed).map_err(Error::input)?;
        Ok(Box::new(Compiled(game)))
    }

    fn run_harness(&self, job: HarnessJob) -> Result<Result<(), String>> {
        let harness = self.harnesses().iter().find(|it| it.name == job.name);
        let unknown = || Error::input(format!("{} has no harness {:?}", self.name(), job.name));
        Ok((harness.ok_or_else(unknown)?.run)(job.input, job.answer))
    }
}

struct Compiled(Box<dyn xadmin_rules::Game>);

impl Match for Compiled {
    fn request(&mut self) -> Result<Option<Request>> {
        Ok(self.0.request().map(|request| Request {
            seat: request.seat,
            turn: request.turn,
            call: request.call.into(),
        }))
    }

    fn answer(&mut self, reply: &Value) -> Result<Result<(), Violation>> {
        Ok(self.0.answer(reply))
    }

    fn eject(&mut self) -> Result<()> {
        self.0.eject();
        Ok(())
    }

    fn outcome(&self) -> Outcome {
        let xadmin_rules::Outcome { ranks, goals } = self.0.outcome();
        Outcome {
            ranks,
            goals,
            scores: Vec::new(),
        }
    }

    fn frame(&mut self) -> Result<Value> {
        Ok(self.0.frame())
    }

    fn summary(&self, names: &[&str]) -> Map<String, Value> {
        self.0.summary(names)
    }

    fn hint(&self, fault: &Fault) -> Option<String> {
        self.0.hint(fault)
    }

    fn is_dead_end(&self) -> bool {
        self.0.is_dead_end()
    }

    fn seat_name(&self, seat: Seat) -> Option<String> {
        self.0.seat_name(seat)
    }

    fn ending(&self, seat: Seat) -> Option<String> {
        self.0.ending(seat)
    }
}
