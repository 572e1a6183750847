//! The server's log.

use crate::report;

/// Writes one line of the log, on standard error.
pub fn log(message: &str) {
    report::tell(&format!("{:.0} {message}", jiff::Timestamp::now()));
}
