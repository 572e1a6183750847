//! What a game must provide to be compiled into xadmin. Such a game is a pure value, with no I/O,
//! clock or process. Any other game is a plugin, written against `xadmin-sdk`.

mod course;
mod fault;
mod game;
mod rng;
pub mod words;

pub use course::{Explanation, Harness, PythonCalls, RunHarness};
pub use fault::{Fault, FaultKind};
pub use game::*;
pub use rng::Rng;
