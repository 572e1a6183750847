//! `xadmin merge`.

use std::path::{Path, PathBuf};
use std::{fs, iter};

use crate::args::Exit;
use crate::args::Output;
use crate::cluster::Shards;
use crate::error::{Error, Result};
use crate::record::{Conclusion, Event, Recorder, Sink};
use crate::report::{self, Commentary};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The records that `run --shard` wrote, in any order
    #[arg(value_name = "RECORD", required = true)]
    records: Vec<PathBuf>,
    /// Write the whole league's record to this new file
    #[arg(long, short = 'o', value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(path) = args.record.as_ref().filter(|path| holds_anything(path)) {
        return Err(Error::input(format!(
            "{} already exists; remove it, or choose another name",
            path.display()
        )));
    }
    let shards = Shards::gather(&args.records)?;
    shards.notes.iter().for_each(|note| report::note(note));
    let conclusion = match &args.record {
        None => merge(&shards, None)?,
        Some(path) => {
            let mut recorder = Recorder::create(path)?.with_remedy("merge again");
            // The shards still hold everything, and half a record would only be in the way.
            merge(&shards, Some(&mut recorder)).inspect_err(|_| {
                if path.symlink_metadata().is_ok_and(|it| it.is_file()) {
                    let _ = fs::remove_file(path);
                }
            })?
        }
    };
    args.output.print_conclusion(&conclusion)?;
    Ok(Exit::Done)
}

fn holds_anything(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

fn merge(shards: &Shards, recorder: Option<&mut dyn Sink>) -> Result<Conclusion> {
    let mut commentary = Commentary::default();
    let mut sinks: Vec<&mut dyn Sink> = recorder.into_iter().map(|it| it as _).collect();
    sinks.push(&mut commentary);
    sinks.event(&Event::Start(shards.header.clone()))?;
    shards.merge(iter::empty(), &mut sinks)
}
