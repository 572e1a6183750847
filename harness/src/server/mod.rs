//! Everything that listens on a socket.

pub mod http;
pub mod melburnia;
pub mod tsuro;
pub mod watch;
