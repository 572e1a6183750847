//! Puts one player's recorded calls to a strategy again.

mod compare;
mod debug;
mod history;
mod strategy;
mod summary;

pub use compare::replay;
pub use debug::Debugged;
pub use history::History;
pub use strategy::{recorded_strategy, secrets};
pub use summary::Summary;
