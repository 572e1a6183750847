//! The database: everything that outlives the server. The `.sql` files here describe it.
//!
//! [`Store`] is one connection. Each other file gives it the queries for one part of the contest.

mod attempts;
mod claim;
mod connection;
mod games;
mod players;
mod register;
mod replays;
mod reports;
mod sessions;
mod terms;
mod upgrade;

pub use claim::{Claim, is_busy};
pub use connection::Store;
pub use players::{LateChange, Removal, TeamHistory};
pub use register::RosterRow;
pub use replays::{KeptGame, Purpose};
pub use reports::{GameError, PastAct};
pub use sessions::Session;
pub use terms::ContestTerms;
