//! Leagues in shards.

mod merge;
pub mod slurm;
