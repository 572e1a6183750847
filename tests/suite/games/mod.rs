//! Plugin games.

mod classes;
pub mod course;
mod faults;
mod interface;
mod kit;
pub mod nim;
mod repeats;
mod same;
mod secrets;
