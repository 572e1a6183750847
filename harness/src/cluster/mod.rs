//! A league or a marking in shards: having Slurm run them, and joining a league's records. Start at
//! [`Array`] for the first, and at [`Shards`] for the second.

mod array;
mod merge;
mod play;
mod progress;
mod ranges;
mod slurm;
mod task;

pub use array::Array;
pub use merge::Shards;
pub use play::{fill, play};
pub use task::{Command, Task};
