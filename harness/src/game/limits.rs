//! A player's limits. `docs/reference/configuration.md` lists the keys.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub call_seconds: f64,
    /// It takes the place of `call_seconds` for the first call of a game that needs an answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_call_seconds: Option<f64>,
    /// What a player may take beyond those, in all, in one game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bank_seconds: f64,
    /// A call that takes longer earns a warning. With 0, none does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warn_seconds: Option<f64>,
    /// How many warnings a player may have in one game and play on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: u32,
    pub load_seconds: f64,
    pub memory_mb: u64,
}

impl Limits {
    /// The longest that any time limit may be: a day.
    pub const MAX_SECONDS: f64 = 86_400.0;
    pub const MEMORY_MB: RangeInclusive<u64> = 16..=1 << 30;

    pub fn call(&self) -> Duration {
        duration(self.call_seconds)
    }

    pub fn load(&self) -> Duration {
        duration(self.load_seconds)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            call_seconds: 3.0,
            first_call_seconds: None,
            bank_seconds: 0.0,
            warn_seconds: None,
            warnings: 0,
            load_seconds: 20.0,
            memory_mb: 1024,
        }
    }
}

/// A limit of this many seconds.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(Limits::MAX_SECONDS)).unwrap_or_default()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
