//! `xadmin run --slurm`.

use super::run;
use crate::error::{Error, Result};
use crate::record::{Conclusion, Header};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "cluster")]
pub struct Args {
    /// Play a league as N shards in a Slurm job array
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "watch"])]
    slurm: Option<u64>,
}

impl Args {
    pub fn is_wanted(&self) -> bool {
        self.slurm.is_some()
    }
}

pub fn run(_: &run::Args, _: &Header) -> Result<Conclusion> {
    Err(Error::input("--slurm is not built yet"))
}
