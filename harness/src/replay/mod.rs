//! Puts one player's recorded calls to a strategy again.

mod compare;
mod history;
mod summary;

pub use compare::replay;
pub use history::History;
pub use summary::Summary;
