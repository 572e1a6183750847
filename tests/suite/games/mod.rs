//! Plugin games.

mod classes;
mod faults;
mod interface;
mod kit;
pub mod nim;
mod repeats;
mod same;
mod secrets;
