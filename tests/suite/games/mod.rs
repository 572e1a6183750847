//! Plugin games.

mod faults;
mod interface;
pub mod nim;
mod same;
mod secrets;
