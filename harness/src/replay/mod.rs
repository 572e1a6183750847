//! Puts one player's recorded calls to a strategy again. Start at [`PlayerHistory`], which has
//! those calls, and then at [`Replay`].

mod compare;
mod debug;
mod history;
mod strategy;
mod summary;

pub use compare::Replay;
pub use debug::Debugger;
pub use history::PlayerHistory;
pub use strategy::{RecordedPlayer, secrets};
pub use summary::ReplayReport;
