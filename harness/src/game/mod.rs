//! Any game, as the engine sees it. One that is compiled in and one that runs in a process of its
//! own have this same interface, which can fail and is not trusted.

mod call;
mod compiled;
mod description;
mod options;
mod rules;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use xadmin_rules::{Fault, Options, Seat, Violation};

pub use call::{Call, Outcome, Request, same_value};
pub use description::{Description, Knockout, SEATS};
pub use options::{OptionProblem, TABLE_SIZE};
pub use rules::{League, Rules};

use crate::error::Result;

/// A game that is ready to be played.
#[derive(Clone)]
pub struct Game {
    pub rules: Rules,
    pub home: Home,
    backend: Arc<dyn Backend>,
}

/// Where a game's files are.
#[derive(Clone, Debug, Default)]
pub struct Home {
    /// Its folder under `plugins/`, if it came inside the binary.
    pub bundled: Option<&'static str>,
    /// What follows the colon in its name.
    pub argument: Option<String>,
    /// Its folder on disk. A compiled-in game and a lone file have none.
    pub folder: Option<PathBuf>,
    /// The files and folders that hold its rules. Players must not read them.
    pub private: Vec<PathBuf>,
}

/// What runs a game's rules.
pub trait Backend: Send + Sync {
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>>;

    /// The inner error says what is wrong with the last value that was read.
    fn run_harness(&self, job: HarnessJob) -> Result<Result<(), String>>;

    /// Fails if the game's files have changed. Unless it is `thorough`, it may leave some for
    /// later.
    fn confirm(&self, _thorough: bool) -> Result<()> {
        Ok(())
    }
}

pub struct HarnessJob<'a> {
    pub name: &'a str,
    pub input: &'a mut dyn Iterator<Item = Value>,
    pub answer: &'a mut dyn FnMut(Value),
    pub limit: Duration,
}

/// One game in progress. It asks one seat at a time. An error is never a player's fault.
pub trait Match {
    /// The call that it is waiting on, or `None` once it is over.
    fn request(&mut self) -> Result<Option<Request>>;

    /// Plays the reply to the current request. After a refusal, only `eject` goes on.
    fn answer(&mut self, reply: &Value) -> Result<Result<(), Violation>>;

    /// Removes the seat of the current request as a cheater.
    fn eject(&mut self) -> Result<()>;

    /// The result, once there is no request left.
    fn outcome(&self) -> Outcome;

    /// Everything that an observer draws now, secrets included.
    fn frame(&mut self) -> Result<Value>;

    /// Keys that a `single` game adds to its result; `names` is by seat.
    fn summary(&self, names: &[&str]) -> Map<String, Value>;

    /// Advice for a player that has just failed the current request.
    fn hint(&self, _fault: &Fault) -> Option<String> {
        None
    }

    /// Whether the current request has no legal reply, so that any player would lose here.
    fn is_dead_end(&self) -> bool {
        false
    }

    /// What the players call a seat, such as its colour.
    fn seat_name(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// How the finished game ended for a seat, in words that follow its player's name.
    fn ending(&self, seat: Seat) -> Option<String>;
}

impl Game {
    pub fn new(rules: Rules, home: Home, backend: Arc<dyn Backend>) -> Game {
        Game {
            rules,
            home,
            backend,
        }
    }

    pub fn name(&self) -> &str {
        self.rules.name()
    }

    /// The folder that every player may read.
    pub fn kit(&self) -> Option<PathBuf> {
        let kit = self.home.folder.as_ref()?.join("kit");
        kit.is_dir().then_some(kit)
    }

    pub fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        self.backend.start(options, seats, seed)
    }

    pub fn confirm(&self, thorough: bool) -> Result<()> {
        self.backend.confirm(thorough)
    }

    pub fn run_harness(&self, job: HarnessJob) -> Result<Result<(), String>> {
        self.backend.run_harness(job)
    }
}
