//! The games, as pure values: no I/O, clock or process.

mod fault;
mod game;
pub mod melburnia;
mod rng;
pub mod tsuro;
mod words;

pub use fault::{Fault, FaultKind};
pub use game::{
    Call, Format, Game, Goal, League, OptionError, Options, Outcome, Request, Rulebook, Seat,
    Violation,
};
pub use rng::Rng;

/// Every game. The first is the default.
pub const GAMES: [&dyn Rulebook; 2] = [&tsuro::Tsuro, &melburnia::Melburnia];

/// The game of this name.
pub fn rulebook(name: &str) -> Option<&'static dyn Rulebook> {
    GAMES.into_iter().find(|game| game.name() == name)
}
