//! Formats as pure schedules, the runner that plays them, and ratings.

pub mod duel;
pub mod league;
pub mod seeds;
pub mod stats;
mod table;

pub use table::Table;
