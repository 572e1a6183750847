//! What the referee and the administrator see of a player, whatever kind it is.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use xadmin_game::{Fault, Options, Rng};

use crate::error::{Error, Result};
use crate::game::{Call, Game};

/// Whatever answers a game's calls: a process, a socket or our own code.
pub trait Player: Send {
    /// Makes one call, within `limit`. Only the referee calls this, and after a failure it does
    /// not call again.
    fn call(&mut self, call: &Call, limit: TimeLimit) -> Response;

    /// Returns why it cannot play, if that is known yet. A program shows nothing until it is
    /// called.
    fn failure(&self) -> Option<&Failure> {
        None
    }

    /// Returns `str(player)`, for a Python player.
    fn describe(&mut self) -> Option<String> {
        None
    }

    /// Returns the end of what it has printed.
    fn log(&mut self) -> String {
        String::new()
    }

    /// Returns what has come to light in loading it. A program shows nothing until it is called.
    fn introduction(&self) -> Introduction {
        Introduction::default()
    }

    /// Returns any output that no call asked for, which would be taken as the next reply.
    fn surplus(&mut self) -> Option<Fault> {
        None
    }
}

/// The time that one call may take, by the fair clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit {
    /// What the player is told that it has, with its bank.
    pub allowed: Duration,
    /// When it is stopped. This is later under a debugger, and sooner near a run's deadline.
    pub enforced: Duration,
    /// What is in its bank, if it has one.
    pub bank: Option<Duration>,
}

/// A call's reply, its time by the fair clock, and the end of what the player printed since the
/// call before.
#[derive(Clone, Debug)]
pub struct Response {
    pub reply: Result<Value, Failure>,
    pub time: Duration,
    pub output: String,
}

impl Response {
    /// Returns a response that took no time, and printed nothing.
    pub fn instant(reply: Result<Value, Failure>) -> Response {
        Response {
            reply,
            time: Duration::ZERO,
            output: String::new(),
        }
    }
}

/// What has come to light in loading a player.
#[derive(Clone, Debug, Default)]
pub struct Introduction {
    /// The game that a library says it plays, or that a Python class looks as if it does.
    pub game: Option<String>,
    pub trouble: Option<LoadTrouble>,
    pub process_id: Option<i32>,
}

/// The causes of a failure to load that commands treat apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadTrouble {
    /// It went over the limit for loading.
    Slow,
    /// It is a library that was built for another ABI.
    Abi,
}

/// Why a call got no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The strategy's doing: part of the game's result.
    Fault(Fault),
    /// Ours or the machine's: it never counts against the player.
    Error(Error),
}

/// Where a tournament gets its players.
pub trait Roster: Sync {
    /// Returns a fresh player for the entrant at `index`. One that cannot load fails its first
    /// call.
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>>;
}

/// What a player, or a game's own process, is created with. It holds nobody's secrets.
#[derive(Clone, Debug, Serialize)]
pub struct Setup {
    pub protocol: u32,
    pub game: String,
    pub options: Options,
    pub seed: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kit: Option<String>,
    /// What only a game's own process is told.
    #[serde(flatten)]
    pub(super) more: Options,
}

impl Setup {
    pub fn new(game: &Game, options: &Options, seed: u32) -> Setup {
        let options = game.rules.public_options(options);
        Setup::plain(game.name(), options, seed, game.kit())
    }

    /// Returns the set-up of one of a side's players. The first has this seed, and the others'
    /// seeds follow from it.
    pub fn of_member(&self, member: usize) -> Setup {
        let mut own = self.clone();
        if member > 0 {
            own.seed = Rng::new((member as u64) << 32 | u64::from(self.seed)).next_u64() as u32;
        }
        own
    }

    pub(super) fn plain(game: &str, options: Options, seed: u32, kit: Option<PathBuf>) -> Setup {
        Setup {
            protocol: 1,
            game: game.to_owned(),
            options,
            seed,
            kit: kit.map(|kit| kit.to_string_lossy().into_owned()),
            more: Options::new(),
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
