//! `xadmin run --slurm`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::{Cli, run};
use crate::cluster::{Array, Configuration, Task};
use crate::error::{Error, Result};

/// The flags of `run` that concern the whole league. Every other is passed on to its shards.
const NOT_PASSED_ON: [&str; 6] = ["slurm", "sbatch", "record", "resume", "output", "jobs"];
const MAX_SHARDS: u64 = 10_000;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "cluster")]
pub struct Args {
    /// Play a league as N shards in a Slurm job array
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "watch"],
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

    /// What each shard runs, once it is clear that they can be submitted. `json` is the
    /// configuration.
    pub fn task(&self, args: &run::Args, json: String) -> Result<Task> {
        self.check_options()?;
        Array::check_installed()?;
        Ok(Task {
            config: match is_stream(&args.config) {
                true => Configuration::Text(json),
                false => Configuration::File(args.config.clone()),
            },
            flags: flags_for_shards(),
            jobs: args.common.jobs.jobs,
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

/// Reads our own command line again, so that a new flag of `run` needs no change here.
fn flags_for_shards() -> Vec<OsString> {
    let mut command = Cli::command();
    let matches = command.get_matches_mut();
    let run = command
        .find_subcommand("run")
        .zip(matches.subcommand_matches("run"));
    let (run, given) = run.expect("only `xadmin run` has --slurm");
    let mut flags = Vec::new();
    for argument in run.get_arguments() {
        let Some(long) = argument.get_long().filter(|it| !NOT_PASSED_ON.contains(it)) else {
            continue;
        };
        let (id, flag) = (
            argument.get_id().as_str(),
            OsString::from(format!("--{long}")),
        );
        if !given.ids().any(|it| it == id)
            || given.value_source(id) != Some(ValueSource::CommandLine)
        {
            continue;
        }
        match given
            .get_raw(id)
            .filter(|_| argument.get_action().takes_values())
        {
            Some(values) => flags.extend(values.map(|it| [&flag, it].join(OsStr::new("=")))),
            None => flags.push(flag),
        }
    }
    flags
}

pub fn is_stream(path: &Path) -> bool {
    let names = ["-", "/dev/stdin", "/dev/fd", "/proc"];
    names.iter().any(|name| path.starts_with(name)) || !path.is_file()
}
