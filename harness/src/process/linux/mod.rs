//! All that is particular to Linux: the sandbox, the caps, the clock, and the processes that fork
//! and watch other people's code.

pub mod broker;
pub mod caps;
pub mod clock;
pub mod cores;
pub mod forker;
pub mod idle;
pub mod interrupt;
pub mod keeper;
pub mod launcher;
pub mod os;
pub mod own;
pub mod pipes;
pub mod procfs;
pub mod reaping;
pub mod resources;
pub mod sandbox;
pub mod terminal;
pub mod warden;
