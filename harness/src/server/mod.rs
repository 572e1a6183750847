//! Runs a contest of any game for a term. `docs/reference/server.md` is the manual.
//!
//! ```text
//! site ── submissions ── queue ── engine ── dispatch
//!  │          └── contest (league + agenda + store) ┘
//!  └── standings ── export
//! ```

mod agenda;
mod archive;
pub mod client;
mod contest;
mod course;
mod deadline;
mod dispatch;
mod engine;
pub mod export;
mod league;
mod meter;
mod play;
mod queue;
mod refusal;
pub mod roster;
mod schedule;
mod site;
mod standings;
mod start;
mod store;
mod submissions;
mod team;
#[cfg(test)]
mod tests;

pub use course::{Axes, Course, Plain, Words};
pub use deadline::Deadline;
pub use engine::{Cast, Opener};
pub use league::{Entry, League, Pair, Part, PlayerId};
pub use play::{describe_cause, explain};
pub use queue::Client;
pub use refusal::{Cause, Refusal};
pub use schedule::Schedule;
pub use site::SiteSetup;
pub use standings::{Standing, Standings};
pub use start::{Admission, Setup, bind, start};
pub use store::{Claim, History, Store, Upload};
pub use submissions::{Quotas, Server};
pub use team::{Team, check_name};

use crate::error::{Blame, Result};
use crate::report;

/// One line of the server's log, on standard error.
pub fn log(message: &str) {
    report::tell(&format!("{:.0} {message}", jiff::Timestamp::now()));
}

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let thread = std::thread::Builder::new().name(name.to_owned());
    let started = thread.spawn(work).map(drop);
    started.blame_machine("cannot start a thread")
}

/// 128 random bits, in hexadecimal.
fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).blame_machine("cannot draw a secret")?;
    Ok(hex::encode(bytes))
}
