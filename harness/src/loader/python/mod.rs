//! All that is particular to Python: the interpreter, its parser, and the launchers that share
//! packages among players. The other half, which runs in the children, is `harness/python`.

mod calls;
mod encoding;
mod identity;
mod imports;
mod installed;
mod interpreter;
mod launch;
mod parser;
mod preload;
mod script;

/// How the host begins the reason for a failure that is the adapter's, and no player's.
pub const BROKEN_ADAPTER: &str = "the game's adapter.py cannot be loaded: ";

pub use calls::calls;
pub use identity::identity;
pub use imports::ModuleFolders;
pub use interpreter::HOST;
pub use launch::{Launch, Python};
pub use script::Script;
