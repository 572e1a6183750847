//! Plugin games.

mod faults;
mod interface;
mod nim;
mod secrets;
