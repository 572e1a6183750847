//! JSON from users, as one tree that keeps every digit of a number and the place of each value.
//!
//! `serde_json::Value` will not do: it rounds long numbers, forgets a key that is repeated, and
//! cannot say on which line a value is.

mod number;
mod parse;
mod tree;

pub use parse::{Flaw, parse_stream, parse_typed, typed_value};
pub use tree::{Json, Kind};
