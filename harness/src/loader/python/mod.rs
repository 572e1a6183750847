//! All that is particular to Python: the interpreter, its parser, and the launchers that share
//! packages among players. The other half, which runs in the children, is `harness/python`.

mod calls;
mod identity;
mod imports;
mod installed;
mod interpreter;
mod kit;
mod launch;
mod parser;
mod preload;
mod script;

pub use calls::calls;
pub use identity::identity;
pub use imports::Places;
pub use interpreter::HOST;
pub use kit::Kit;
pub use launch::{Launch, Python};
pub use script::Script;
