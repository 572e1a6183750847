//! Leagues in shards.

mod merge;
mod slurm;
