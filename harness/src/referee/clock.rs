//! One player's time control in one game: its bank, its first call and its warnings. The times
//! that it is given were measured by the fair clock.

use std::time::Duration;

use xadmin_game::{Fault, FaultKind};

use crate::game::{Call, Limits, duration};
use crate::loader::TimeLimit;
use crate::text;

/// What one player has left of its time.
#[derive(Clone, Debug)]
pub struct Clock {
    limits: Limits,
    bank: Duration,
    warnings: u32,
    /// Whether it has had a call that needs an answer.
    has_begun: bool,
}

/// What a call's time has cost a player.
pub(super) struct Charge {
    pub warned: bool,
    /// The fault of a call that took more than the player had, even if a reply came.
    pub overrun: Option<Fault>,
}

impl Clock {
    pub(super) fn new(limits: Limits) -> Clock {
        Clock {
            limits,
            bank: duration(limits.bank_seconds),
            warnings: 0,
            has_begun: false,
        }
    }

    /// Returns what is left of the bank, if there was one.
    pub(super) fn bank(&self) -> Option<Duration> {
        (self.limits.bank_seconds > 0.0).then_some(self.bank)
    }

    /// Returns the most that this call may take without ejecting the player.
    pub(super) fn limit(&self, call: &Call) -> TimeLimit {
        let allowed = self.last_warning(call).unwrap_or(self.with_bank(call));
        TimeLimit {
            allowed,
            enforced: allowed,
            bank: self.bank(),
        }
    }

    /// Says which of the limits this call has.
    pub(super) fn describe_limit(&self, call: &Call) -> String {
        if let Some(threshold) = self.last_warning(call) {
            return format!(
                "the limit is warn_seconds, {} s, since it has had the {} allowed",
                threshold.as_secs_f64(),
                text::count(self.limits.warnings, "warning")
            );
        }
        let (key, seconds) = self.free_time(call);
        match self.bank() {
            None => format!("the limit is {key}, {seconds} s"),
            Some(left) if seconds == 0.0 => format!(
                "it has {} s for a whole game (bank_seconds), of which {:.3} s were left",
                self.limits.bank_seconds,
                left.as_secs_f64()
            ),
            Some(left) => format!(
                "the limit is {key}, {seconds} s, and the {:.3} s that were left of bank_seconds, {} s",
                left.as_secs_f64(),
                self.limits.bank_seconds
            ),
        }
    }

    pub(super) fn charge(&mut self, call: &Call, time: Duration) -> Charge {
        // A plain limit forgives a reply that comes before the player is stopped. A bank or a
        // count of warnings cannot, or it would never run out.
        let is_counted = self.bank().is_some() || self.last_warning(call).is_some();
        let overrun = (is_counted && time > self.limit(call).allowed).then(|| {
            let reason = format!(
                "it took {:.3} s by the fair clock\n{}",
                time.as_secs_f64(),
                self.describe_limit(call)
            );
            Fault::new(FaultKind::Timeout, reason)
        });
        let warned = self.warning(call).is_some_and(|threshold| time > threshold);
        let drawn = time.saturating_sub(duration(self.free_time(call).1));
        self.bank = self.bank.saturating_sub(drawn);
        self.warnings += u32::from(warned);
        self.has_begun |= !call.informs();
        Charge { warned, overrun }
    }

    fn is_first(&self, call: &Call) -> bool {
        !self.has_begun && !call.informs()
    }

    /// Returns the key and the seconds of what this call may take before it draws on the bank.
    fn free_time(&self, call: &Call) -> (&'static str, f64) {
        match self.limits.first_call_seconds {
            Some(seconds) if self.is_first(call) => ("first_call_seconds", seconds),
            _ => ("call_seconds", self.limits.call_seconds),
        }
    }

    fn with_bank(&self, call: &Call) -> Duration {
        duration(self.free_time(call).1) + self.bank
    }

    /// Returns the time past which this call earns a warning, if it can.
    fn warning(&self, call: &Call) -> Option<Duration> {
        let seconds = self.limits.warn_seconds?;
        (seconds > 0.0 && !self.is_first(call)).then(|| duration(seconds))
    }

    /// Does as [`Clock::warning`], if that warning would be one too many and comes before any other
    /// limit.
    fn last_warning(&self, call: &Call) -> Option<Duration> {
        let threshold = self.warning(call)?;
        let is_last = self.warnings >= self.limits.warnings;
        (is_last && threshold < self.with_bank(call)).then_some(threshold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns, for each call of these milliseconds, its limit in milliseconds, whether it earned a
    /// warning, and whether it ejected the player. A negative time stands for a call that only
    /// informs.
    fn run(limits: Limits, times: &[i64]) -> Vec<(u128, bool, bool)> {
        let mut clock = Clock::new(limits);
        let charge = |&time: &i64| {
            let call = if time < 0 {
                Call::informing("hear", [0])
            } else {
                Call::new("move", [0])
            };
            let limit = clock.limit(&call).allowed.as_millis();
            let charge = clock.charge(&call, Duration::from_millis(time.unsigned_abs()));
            (limit, charge.warned, charge.overrun.is_some())
        };
        times.iter().map(charge).collect()
    }

    #[test]
    fn only_the_time_beyond_a_calls_own_is_drawn_from_the_bank() {
        let limits = Limits {
            call_seconds: 1.0,
            bank_seconds: 2.0,
            ..Limits::default()
        };
        let expected = [
            (3000, false, false),
            (3000, false, false),
            (1500, false, false),
            (1000, false, false),
            (1000, false, true),
        ];
        assert_eq!(run(limits, &[900, 2500, -1500, 1000, 1001]), expected);
    }

    #[test]
    fn the_first_call_that_needs_an_answer_has_its_own_limit_and_no_warning() {
        let limits = Limits {
            call_seconds: 3.0,
            first_call_seconds: Some(15.0),
            warn_seconds: Some(1.0),
            warnings: 2,
            ..Limits::default()
        };
        let expected = [
            (3000, false, false),
            (15000, false, false),
            (3000, true, false),
            (3000, false, false),
            (3000, true, false),
            (1000, false, false),
            (1000, true, true),
        ];
        let times = [-10, 14000, 1001, 1000, 2900, 999, 1001];
        assert_eq!(run(limits, &times), expected);
    }
}
