//! What the referee and the administrator see of a player, whatever kind it is.

use serde::Serialize;
use serde_json::Value;
use xadmin_rules::{Call, Fault, Options, Rulebook};

use crate::error::{Error, Result};

pub trait Player: Send {
    /// Makes one call, within the time limit. After a failure the player is not called again.
    fn call(&mut self, call: &Call) -> Result<Value, Failure>;

    /// The end of what it has printed.
    fn log(&mut self) -> String {
        String::new()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The strategy's doing: part of the game's result.
    Fault(Fault),
    /// Ours or the machine's: it never counts against the player.
    Error(Error),
}

/// Where a tournament gets its players.
pub trait Roster: Sync {
    /// A fresh player for the entrant at `index`. One that cannot load fails its first call.
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>>;
}

/// What a player is created with. It holds nobody's secrets.
#[derive(Clone, Debug, Serialize)]
pub struct Setup {
    pub protocol: u32,
    pub game: &'static str,
    pub options: Options,
    pub seed: u32,
}

impl Setup {
    pub fn new(rulebook: &dyn Rulebook, options: &Options, seed: u32) -> Setup {
        Setup {
            protocol: 1,
            game: rulebook.name(),
            options: rulebook.public_options(options),
            seed,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        Failure::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}
