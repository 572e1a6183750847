//! A checked configuration, with every default filled in.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xadmin_rules::{Format, Options, Rulebook};

use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub game: String,
    pub format: Format,
    pub rounds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_games: Option<u64>,
    pub seed: u64,
    pub options: Options,
    pub limits: Limits,
    /// Oldest first. Events name a player by its index here.
    pub players: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// As the user wrote it.
    pub strategy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub call_seconds: f64,
    pub load_seconds: f64,
    pub memory_mb: u64,
}

impl Plan {
    pub fn rulebook(&self) -> Result<&'static dyn Rulebook> {
        xadmin_rules::rulebook(&self.game)
            .ok_or_else(|| Error::input(format!("there is no game called {:?}", self.game)))
    }

    /// The name of the player at `index`.
    pub fn name(&self, index: usize) -> &str {
        self.players.get(index).map_or("?", |player| &player.name)
    }
}

impl Limits {
    /// The longest that either time limit may be: a day.
    pub const MAX_SECONDS: f64 = 86_400.0;
    pub const MEMORY_MB: RangeInclusive<u64> = 16..=1 << 30;

    pub fn call(&self) -> Duration {
        duration(self.call_seconds)
    }

    pub fn load(&self) -> Duration {
        duration(self.load_seconds)
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(Limits::MAX_SECONDS)).unwrap_or_default()
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            call_seconds: 3.0,
            load_seconds: 20.0,
            memory_mb: 1024,
        }
    }
}
