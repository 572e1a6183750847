//! Puts one player's recorded calls to a strategy again.

mod compare;
mod history;
mod strategy;
mod summary;

pub use compare::replay;
pub use history::History;
pub use strategy::recorded_strategy;
pub use summary::Summary;
