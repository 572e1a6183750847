//! The flags by which `run` and `mark` use a cluster.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::parser::ValueSource;

use crate::cluster::{Array, Command, Task};
use crate::error::{Error, Result};
use crate::process::os;
use crate::record::Shard;

/// The flags that concern the whole work. Every other is passed on to its shards.
const NOT_PASSED_ON: [&str; 6] = ["slurm", "sbatch", "record", "resume", "output", "jobs"];
const MAX_SHARDS: u64 = 10_000;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "cluster")]
pub struct Args {
    /// Do the work as N shards in a Slurm job array
    #[arg(long, value_name = "N", conflicts_with = "shard",
        value_parser = clap::value_parser!(u64).range(1..=MAX_SHARDS))]
    slurm: Option<u64>,
    /// Pass one option to sbatch, such as --sbatch=--time=30
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    pub sbatch: Vec<OsString>,
}

impl Args {
    pub fn shards(&self) -> Option<u64> {
        self.slurm
    }

    /// Returns what each shard runs, once it is clear that they can be submitted. `A` is the
    /// command's arguments.
    pub fn task<A: clap::Args>(&self, command: Command, jobs: Option<usize>) -> Result<Task> {
        self.check_options()?;
        Array::check_installed()?;
        Ok(Task {
            command,
            flags: flags_for_shards::<A>(),
            jobs,
        })
    }

    fn check_options(&self) -> Result<()> {
        // sbatch would take any other word for the script to run.
        let is_stray = |option: &&OsString| {
            !matches!(
                option.as_encoded_bytes(),
                [b'-', b'-', _, ..] | [b'-', b'A'..=b'z', ..]
            )
        };
        match self.sbatch.iter().find(is_stray) {
            None => Ok(()),
            Some(word) => Err(Error::input(format!(
                "--sbatch {}: write a whole option as one word, such as --sbatch=--time=30",
                word.display()
            ))),
        }
    }
}

/// Reads our own command line again, so that a command's new flag needs no change here.
fn flags_for_shards<A: clap::Args>() -> Vec<OsString> {
    let mut command = A::augment_args(clap::Command::new("shard"));
    command.build();
    // The subcommand's name takes the place of the program's.
    let given = command
        .clone()
        .get_matches_from(std::env::args_os().skip(1));
    let mut flags = Vec::new();
    for argument in command.get_arguments() {
        let Some(long) = argument
            .get_long()
            .filter(|long| !NOT_PASSED_ON.contains(long))
        else {
            continue;
        };
        let id = argument.get_id().as_str();
        let flag = OsString::from(format!("--{long}"));
        if !given.ids().any(|given_id| given_id == id)
            || given.value_source(id) != Some(ValueSource::CommandLine)
        {
            continue;
        }
        match given
            .get_raw(id)
            .filter(|_| argument.get_action().takes_values())
        {
            Some(values) => flags.extend(values.map(|value| [&flag, value].join(OsStr::new("=")))),
            None => flags.push(flag),
        }
    }
    flags
}

/// Whether `path` is standard input, a pipe or the like, which a shard could not open again.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("-") || os::is_per_process(path) || !path.is_file()
}

pub fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("write I/N with I from 1 to N, such as 1/4"),
    }
}
