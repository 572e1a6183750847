//! A checked configuration, with every default filled in.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xadmin_game::{Format, Options};

use crate::game::Rules;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub rules: Rules,
    pub format: Format,
    pub rounds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_games: Option<u64>,
    pub seed: u64,
    pub options: Options,
    #[serde(default, skip_serializing_if = "RankBy::is_usual")]
    pub rank_by: RankBy,
    pub limits: Limits,
    /// Oldest first. Events name a player by its index here.
    pub players: Vec<Entrant>,
}

/// What a league's standings go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RankBy {
    /// The share of rivals that a player finished ahead of.
    #[default]
    Score,
    /// The mean of the scores that the game gave it.
    Points,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// As the user wrote it.
    pub strategy: String,
    /// Which file of a folder or zip is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The shell command that builds a folder or zip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
}

impl Entrant {
    pub fn new(name: impl Into<String>, strategy: impl Into<String>) -> Entrant {
        Entrant {
            name: name.into(),
            strategy: strategy.into(),
            ..Entrant::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub call_seconds: f64,
    pub load_seconds: f64,
    pub memory_mb: u64,
}

impl Plan {
    /// One round, with the usual seed and limits.
    pub fn league(rules: Rules, options: Options, players: Vec<Entrant>) -> Plan {
        Plan {
            rules,
            format: Format::League,
            rounds: 1,
            max_games: None,
            seed: 0,
            options,
            rank_by: RankBy::default(),
            limits: Limits::default(),
            players,
        }
    }

    /// Whether a game with these options is of a variant that only the configuration has, which
    /// students must not be shown.
    pub fn is_private(&self, options: &Options) -> bool {
        self.rules.is_private(&self.options, options)
    }

    /// The name of the player at `index`.
    pub fn name(&self, index: usize) -> &str {
        self.players.get(index).map_or("?", |player| &player.name)
    }
}

impl RankBy {
    fn is_usual(&self) -> bool {
        *self == RankBy::default()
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
