//! Any game, as the engine sees it. One that is compiled in and one that runs in a process of its
//! own have this same interface, which can fail and is not trusted. Start at [`Game`].

mod compiled;
mod description;
mod limits;
mod options;
mod rulebooks;
mod rules;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;
use xadmin_game::Options;

pub use description::{Description, Knockout, SEATS};
pub use limits::{LimitChanges, Limits, duration};
pub use options::{OptionProblem, TABLE_SIZE};
pub use rulebooks::{GAMES, rulebook};
pub use rules::Rules;
pub use xadmin_game::{Call, League, Match, Outcome, Request, Ruling, same_value};

use crate::error::{Checked, Result};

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
    /// The folder of the snapshot that plays.
    pub copy: PathBuf,
    /// The path within that of each of its files.
    pub files: Vec<PathBuf>,
    /// The folder within that which every player may read.
    pub kit: Option<PathBuf>,
    /// The source of its adapter.
    pub adapter: Option<Arc<str>>,
    /// What it says of itself now, which may be more than a record of it has.
    pub description: Option<Arc<Description>>,
    /// The identity of its files. A compiled-in game's is empty.
    pub hash: String,
}

/// What runs a game's rules.
pub trait Backend: Send + Sync {
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>>;

    /// Runs one of its harnesses. If the input is unfit, the reason is about the last value read.
    fn run_harness(&self, job: HarnessJob) -> Result<Checked<()>>;
}

/// One run of one of a game's harnesses.
pub struct HarnessJob<'a> {
    pub name: &'a str,
    /// Values come and go as text, so that no integer is rounded on its way.
    pub input: &'a mut dyn Iterator<Item = Box<RawValue>>,
    pub answer: &'a mut dyn FnMut(String),
    pub limit: Duration,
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

    /// Returns the folder that every player may read.
    pub fn kit(&self) -> Option<PathBuf> {
        self.home.kit.clone()
    }

    pub fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        self.backend.start(options, seats, seed)
    }

    pub fn run_harness(&self, job: HarnessJob) -> Result<Checked<()>> {
        self.backend.run_harness(job)
    }
}
