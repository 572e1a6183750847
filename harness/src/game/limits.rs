//! A player's limits. `docs/reference/configuration.md` lists the keys.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text;

/// The time and the memory that each player has.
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

/// The limits that a game, a configuration or the flags have set. The others stay as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitChanges {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_call_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warn_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
}

impl LimitChanges {
    pub const KEYS: [&str; 7] = [
        "call_seconds",
        "first_call_seconds",
        "bank_seconds",
        "warn_seconds",
        "warnings",
        "load_seconds",
        "memory_mb",
    ];

    pub fn applied_to(self, usual: Limits) -> Limits {
        Limits {
            call_seconds: self.call_seconds.unwrap_or(usual.call_seconds),
            first_call_seconds: self.first_call_seconds.or(usual.first_call_seconds),
            bank_seconds: self.bank_seconds.unwrap_or(usual.bank_seconds),
            warn_seconds: self.warn_seconds.or(usual.warn_seconds),
            warnings: self.warnings.unwrap_or(usual.warnings),
            load_seconds: self.load_seconds.unwrap_or(usual.load_seconds),
            memory_mb: self.memory_mb.unwrap_or(usual.memory_mb),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        is_default(self)
    }
}

impl Limits {
    /// The longest that any time limit may be: a day.
    pub const MAX_SECONDS: f64 = 86_400.0;
    pub const MEMORY_MB: RangeInclusive<u64> = 16..=1 << 30;

    /// Returns these limits, or else why no player could keep to them.
    pub fn checked(self) -> Result<Limits, String> {
        // Every field is named, so that the compiler brings a new one here.
        let Limits {
            call_seconds,
            first_call_seconds,
            bank_seconds,
            warn_seconds,
            warnings: _,
            load_seconds,
            memory_mb,
        } = self;
        let times = [
            ("call_seconds", Some(call_seconds)),
            ("first_call_seconds", first_call_seconds),
            ("bank_seconds", Some(bank_seconds)),
            ("warn_seconds", warn_seconds),
            ("load_seconds", Some(load_seconds)),
        ];
        for (key, seconds) in times {
            let may_be_zero = match key {
                "call_seconds" | "first_call_seconds" => bank_seconds > 0.0,
                _ => key != "load_seconds",
            };
            match seconds {
                Some(seconds) if !(0.0..=Limits::MAX_SECONDS).contains(&seconds) => {
                    return Err(format!(
                        "{key} must be from 0 to {}, not {seconds}",
                        Limits::MAX_SECONDS
                    ));
                }
                Some(0.0) if !may_be_zero && key == "load_seconds" => {
                    return Err(format!("{key} must be above 0"));
                }
                Some(0.0) if !may_be_zero => {
                    return Err(format!(
                        "{key} must be above 0, unless there is a bank_seconds"
                    ));
                }
                _ => {}
            }
        }
        if !Limits::MEMORY_MB.contains(&memory_mb) {
            let (least, most) = Limits::MEMORY_MB.into_inner();
            return Err(format!("memory_mb must be from {least} to {most}"));
        }
        Ok(self)
    }

    /// Says how long a player has, as in `1 s a call, and a bank of 60 s a game`.
    pub fn describe_time(&self) -> String {
        let mut parts = Vec::new();
        if self.call_seconds > 0.0 {
            parts.push(format!("{} s a call", self.call_seconds));
        }
        parts.extend(
            self.first_call_seconds
                .map(|seconds| format!("{seconds} s for the first")),
        );
        if self.bank_seconds > 0.0 {
            parts.push(format!("a bank of {} s a game", self.bank_seconds));
        }
        if let Some(seconds) = self.warn_seconds.filter(|&seconds| seconds > 0.0) {
            parts.push(format!(
                "no more than {} over {seconds} s",
                text::count(self.warnings, "call")
            ));
        }
        parts.join(", and ")
    }

    /// Returns the most that any one call may take, in seconds.
    pub fn longest_call_seconds(&self) -> f64 {
        let first = self.first_call_seconds.unwrap_or_default();
        self.call_seconds.max(first) + self.bank_seconds
    }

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

/// Returns a limit of this many seconds.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(Limits::MAX_SECONDS)).unwrap_or_default()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
