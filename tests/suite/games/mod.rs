//! Plugin games.

mod faults;
mod interface;
mod nim;
mod same;
mod secrets;
