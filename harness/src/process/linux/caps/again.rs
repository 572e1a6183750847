//! What a shortage of disk or of process slots may have spoiled is done again, or stops the run.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use super::room;
use super::rounds::investigate;
use crate::error::{Error, Result};

/// How long the machine has to find room again.
const PATIENCE: Duration = Duration::from_secs(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(250);

/// The lock that first attempts share. A second attempt runs alone, so that what spoiled the first
/// cannot spoil it.
static TURN: RwLock<()> = RwLock::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

/// Watches the machine from the moment that it is made.
pub struct ShortageWatch(Instant);

impl ShortageWatch {
    pub fn start() -> ShortageWatch {
        ShortageWatch(Instant::now())
    }

    /// Fails if the machine has run short since the watch began. It is sure to notice only
    /// `after_failure`, when it looks harder.
    pub fn check(&self, after_failure: bool) -> Result<()> {
        if after_failure {
            investigate();
        }
        match room::history().last_shortage {
            Some((when, shortage)) if when >= self.0 => Err(shortage.error()),
            _ => Ok(()),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn has_culprit(&self) -> bool {
        room::history().last_culprit >= Some(self.0)
    }
}

/// How far the machine may be to blame for an outcome, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    None,
    /// Someone failed in a way that a shortage could cause.
    Failed,
    /// Someone was killed from outside, as the kernel does when it runs out of memory.
    Killed,
}

/// Returns the outcome of an `attempt` that the machine did not decide. A kill counts only if it
/// comes again in a second attempt.
pub fn with_retries<T>(
    attempt: impl Fn() -> Result<T>,
    suspicion: impl Fn(&T) -> Suspicion,
) -> Result<T> {
    let has_failure = |outcome: &T| suspicion(outcome) != Suspicion::None;
    let first = despite_shortages(&attempt, has_failure)?;
    if suspicion(&first) != Suspicion::Killed {
        return Ok(first);
    }
    drop(first);
    despite_shortages(&attempt, has_failure)
}

/// Returns the outcome of an `attempt` that no shortage decided. `has_failure` says whether anyone
/// failed in a way that one could cause.
pub fn despite_shortages<T>(
    attempt: impl Fn() -> Result<T>,
    has_failure: impl Fn(&T) -> bool,
) -> Result<T> {
    // An attempt within another must not take `TURN` again, which could deadlock. The outer
    // retries.
    if HAS_TURN.replace(true) {
        return attempt();
    }
    let is_suspect = |outcome: &Result<T>| match outcome {
        Ok(done) => has_failure(done),
        Err(error) => matches!(error, Error::Machine(_)),
    };
    let outcome = among_others(&attempt, is_suspect).unwrap_or_else(|| alone(&attempt, is_suspect));
    HAS_TURN.set(false);
    outcome
}

fn among_others<T>(attempt: impl Fn() -> T, is_suspect: impl Fn(&T) -> bool) -> Option<T> {
    let _turn = TURN.read().unwrap_or_else(PoisonError::into_inner);
    let watch = ShortageWatch::start();
    let outcome = attempt();
    let is_suspect = is_suspect(&outcome);
    // On a small machine, another child can take everything and give it back between two looks.
    let is_sound = !(is_suspect && room::is_cramped()) && watch.check(is_suspect).is_ok();
    is_sound.then_some(outcome)
}

fn alone<T>(attempt: impl Fn() -> Result<T>, is_suspect: impl Fn(&Result<T>) -> bool) -> Result<T> {
    let _turn = TURN.write().unwrap_or_else(PoisonError::into_inner);
    let mut first_failure = None;
    loop {
        let watch = ShortageWatch::start();
        let outcome = attempt();
        let error = match is_suspect(&outcome).then(|| watch.check(true)) {
            // The failure of the one that caused the shortage is a result.
            Some(Err(error)) if outcome.is_err() || !watch.has_culprit() => error,
            _ => return outcome,
        };
        let since = first_failure.get_or_insert_with(Instant::now);
        loop {
            if since.elapsed() > PATIENCE {
                return Err(error);
            }
            thread::sleep(BETWEEN_TRIES);
            if room::probe().is_none() {
                break;
            }
        }
    }
}
