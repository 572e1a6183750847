//! Plugin games.

mod faults;
mod interface;
mod kit;
pub mod nim;
mod same;
mod secrets;
