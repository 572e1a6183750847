//! The interface of every game. Start at [`Match`], which is one game in progress.
//!
//! A game that is compiled into xadmin implements it directly, as a pure value with no I/O, clock
//! or process. For a plugin, xadmin implements it by speaking to the plugin's process.

mod call;
mod course;
pub mod error;
mod fault;
mod game;
mod rng;
mod rulebook;
pub mod words;

pub use call::{Call, Goal, Options, Outcome, Request, Ruling, Seat, Violation, same_value};
pub use course::{Explanation, Harness, PythonCalls, RunHarness};
pub use fault::{Fault, FaultKind};
pub use game::Match;
pub use rng::Rng;
pub use rulebook::{Format, League, OptionError, Rulebook};
