//! `xadmin merge`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::args::Exit;
use crate::args::SheetOutput;
use crate::cluster::Shards;
use crate::error::{Error, Result};
use crate::report;
use crate::run::Audience;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The records that `run --shard` wrote, in any order
    #[arg(value_name = "RECORD", required = true)]
    records: Vec<PathBuf>,
    /// Write the whole league's record to this new file
    #[arg(long, short = 'o', value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    output: SheetOutput,
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(path) = args.record.as_ref().filter(|path| holds_anything(path)) {
        return Err(Error::input(format!(
            "{} already exists; remove it, or choose another name",
            path.display()
        )));
    }
    let shards = Shards::gather(&args.records)?;
    for note in &shards.notes {
        report::note(note);
    }
    let mut audience = Audience::recording(args.record.as_deref())?;
    audience.recorder = audience
        .recorder
        .map(|recorder| recorder.with_remedy("merge again"));
    let merged = audience.attend(|played, sink| shards.merge(played, sink));
    // The shards still hold everything, and half a record would only be in the way.
    let is_file = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|found| found.is_file());
    if let (Err(_), Some(path)) = (&merged, args.record.as_ref().filter(is_file)) {
        let _ = fs::remove_file(path);
    }
    let conclusion = merged?;
    args.output
        .print_conclusion(&conclusion, &shards.header.config)?;
    Ok(Exit::of_check(conclusion.held().is_empty()))
}

fn holds_anything(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}
