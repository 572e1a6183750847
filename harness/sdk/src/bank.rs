//! The time that a player has in its bank, which comes with each call in a game that has one.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// How the third item of such a call begins and ends.
const OPENING: &str = r#",{"bank_seconds":"#;
const CLOSING: &str = "}]";

static BANK: Mutex<Option<Duration>> = Mutex::new(None);

/// Returns what was in the player's bank as the present call began, if its limits give it one.
/// The call may take that, on top of its own time in [`Setup::limits`](crate::Setup::limits).
pub fn bank() -> Option<Duration> {
    *BANK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns a call without its bank, and the bank if it had one.
#[doc(hidden)]
pub fn split_bank(call: &str) -> (Cow<'_, str>, Option<Duration>) {
    let parts = call
        .strip_suffix(CLOSING)
        .and_then(|rest| rest.rsplit_once(OPENING));
    let Some((start, seconds)) = parts else {
        return (call.into(), None);
    };
    let bank = seconds
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    (format!("{start}]").into(), bank)
}

/// Returns a call without its bank, which [`bank`] gives from now on.
pub(crate) fn take_from(call: &str) -> Cow<'_, str> {
    let (call, bank) = split_bank(call);
    *BANK.lock().unwrap_or_else(PoisonError::into_inner) = bank;
    call
}
