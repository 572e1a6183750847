//! Formats as pure schedules, the runner that plays them, and ratings. Start at [`Runner`].

mod administrator;
pub mod duel;
mod knockout;
pub mod league;
mod runner;
pub mod seeds;
pub mod stats;
mod table;
mod workers;

pub use runner::{EarlierGames, Runner, header, schedule, standings};
pub use table::{OnBreak, Table, suspicion};
pub use workers::Workers;
