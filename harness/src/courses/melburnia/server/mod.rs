//! The Melburnia submission server, its client, and marks. `docs/reference/server.md` is the manual.
//!
//! ```text
//! listener ── responder ── queue ── engine      site ── standings ── marks
//!               └──── course (league + store) ┘
//! ```

pub mod client;
mod course;
mod deadline;
mod engine;
mod formatter;
mod framing;
mod game;
mod league;
mod listener;
pub mod marks;
mod queue;
mod replays;
mod request;
mod responder;
pub mod roster;
mod site;
mod standings;
mod start;
mod store;
#[cfg(test)]
mod tests;

pub use deadline::Deadline;
pub use listener::ClientLimits;
pub use start::{Admission, Setup, serve};

use crate::error::{Blame, Result};
use crate::report;

/// One line of the server's log, on standard error.
fn log(message: &str) {
    report::tell(&format!("{:.0} {message}", jiff::Timestamp::now()));
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let thread = std::thread::Builder::new().name(name.to_owned());
    let started = thread.spawn(work).map(drop);
    started.blame_machine("cannot start a thread")
}
