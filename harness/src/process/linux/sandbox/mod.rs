//! The sandbox. `docs/reference/security.md` says what it promises.
//!
//! What is the same for everyone is applied once, to the launcher, and inherited. The rest is
//! built here for each child, which applies it to itself before it is given any strategy.

mod advice;
mod confinement;
pub mod environment;
mod filters;
mod guards;
mod launcher;
pub mod nobody;
mod opened;
mod permissions;
mod reach;
mod readable;
mod ruleset;
mod scratch;
mod seccomp;
pub mod syscalls;

pub use advice::hindrance;
pub use confinement::{Confinement, ConfinementOrder};
pub use guards::{Guard, Guards, NOBODY, missing_guards};
pub use launcher::confine_launcher;
pub use permissions::{Allowance, Permissions, launcher_order};
pub use reach::{Isolation, check_reach, require_sandbox};
pub use readable::{Readable, Secrets, is_personal};
pub use ruleset::Ruleset;
pub use scratch::{Scratch, SpareFolders, make_scratch_root, mark_executables, remove_scratch};
