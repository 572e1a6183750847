//! `xadmin run --slurm`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::run;
use crate::cluster::{Array, Shards, Task};
use crate::error::{Error, Result};
use crate::record::{self, Conclusion, Event, Header, Recorder, Resumed, Sink};
use crate::report::{self, Commentary};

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
    sbatch: Vec<OsString>,
}

impl Args {
    pub fn is_wanted(&self) -> bool {
        self.slurm.is_some()
    }

    fn sbatch_options(&self) -> Result<&[OsString]> {
        // sbatch would take any other word for the script to run.
        let is_stray = |option: &&OsString| {
            !matches!(
                option.as_encoded_bytes(),
                [b'-', b'-', _, ..] | [b'-', b'A'..=b'z', ..]
            )
        };
        match self.sbatch.iter().find(is_stray) {
            None => Ok(&self.sbatch),
            Some(word) => Err(Error::input(format!(
                "--sbatch {}: write a whole option as one word, such as --sbatch=--time=30",
                word.display()
            ))),
        }
    }
}

pub fn run(args: &run::Args, header: &Header) -> Result<Conclusion> {
    let options = args.cluster.sbatch_options()?;
    Array::check_installed()?;
    let (mut recorder, played) = match &args.record {
        None => (None, None),
        Some(path) if !args.resume => (Some(Recorder::create(path)?), None),
        Some(path) => match record::resume(path, header)? {
            Resumed::Finished(conclusion) => return Ok(conclusion),
            Resumed::Unfinished { recorder, played } => (Some(recorder), played),
        },
    };
    // Begun now, so that --resume can refuse a league that has changed since.
    let start = Event::Start(header.clone());
    recorder.iter_mut().try_for_each(|it| it.event(&start))?;

    let bar = report::progress_bar(header.games, "games");
    let show = |games| bar.set_position(games);
    let note = |note: &str| bar.suspend(|| report::note(note));
    let mut array = Array::open(header, args.cluster.slurm.unwrap_or(1), &show, &note)?;
    let records = match array.play(&task(args), options) {
        // After a mistyped option, the mended command should start afresh.
        Err(error) if !array.was_ever_submitted() => {
            array.clear();
            if let (Some(recorder), None) = (&mut recorder, &played) {
                recorder.keep(0, 0)?;
            }
            return Err(error);
        }
        records => records?,
    };
    bar.finish_and_clear();

    let mut commentary = Commentary::default();
    commentary.event(&start)?;
    let mut sinks: Vec<&mut dyn Sink> = recorder.iter_mut().map(|it| it as _).collect();
    sinks.push(&mut commentary);
    let played = played.into_iter().flat_map(|reader| reader.games());
    let conclusion = Shards::gather(&records)?.merge(played, &mut sinks)?;
    array.clear();
    Ok(conclusion)
}

fn task(args: &run::Args) -> Task {
    let run::Piped {
        jobs,
        seed,
        finding,
        hosting,
    } = &args.common;
    let valued =
        |flag: &str, value: &PathBuf| [OsStr::new(flag), value.as_ref()].join("=".as_ref());
    let switches = [
        ("--by-name", finding.by_name),
        ("--no-sandbox", hosting.no_sandbox),
        ("--reuse-processes", args.reuse_processes),
    ];
    let mut flags: Vec<OsString> = Vec::new();
    flags.extend(switches.iter().filter(|it| it.1).map(|it| it.0.into()));
    flags.extend(seed.map(|seed| format!("--seed={seed}").into()));
    flags.extend(finding.plugins.iter().map(|it| valued("--plugins", it)));
    flags.extend(hosting.python.iter().map(|it| valued("--python", it)));
    flags.extend(
        hosting
            .allow_read
            .iter()
            .map(|it| valued("--allow-read", it)),
    );
    Task {
        config: Some(args.config.clone()).filter(|path| !is_stream(path)),
        flags,
        jobs: jobs.jobs,
    }
}

fn is_stream(path: &Path) -> bool {
    let names = ["-", "/dev/stdin", "/dev/fd", "/proc"];
    names.iter().any(|name| path.starts_with(name)) || !path.is_file()
}
