//! The handout's protocol for submissions, and its client.

pub mod client;
mod framing;
mod listener;
mod request;
mod responder;
mod test_game;

pub use listener::{ClientLimits, MAX_LINGERING, listen};
