//! `xadmin replay`: puts one player's recorded calls to a strategy again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::args::Exit;
use crate::args::{Finding, Hosting, Output};
use crate::error::{Error, Result};
use crate::loader::{Finder, Lineup, Loader, Remark, Roster, Settings, Strategy};
use crate::record::{Header, Limits, Reader};
use crate::replay::{self, History, Summary};
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A file that `run --record` wrote
    record: PathBuf,
    /// The game's number [default: the one in which the player was first ejected]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Whose calls to put [default: the first player to be ejected]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Ask this strategy instead of the recorded one
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Lift the time limits, and show what the strategy prints
    #[arg(long)]
    debug: bool,
    /// After a reply that differs, go on with the recorded calls
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    finding: Finding,
    #[command(flatten)]
    hosting: Hosting,
}

pub fn run(args: Args) -> Result<Exit> {
    let reader = Reader::open(&args.record)?;
    let header = reader.header.clone();
    let history = History::select(reader, args.player.as_deref(), args.game)?;
    let strategy = args.strategy(&header, history.player)?;
    let recorded_hash = &header.hashes[history.player];
    let changed = !recorded_hash.is_empty() && *recorded_hash != strategy.hash();
    if changed {
        report::note("this is not the strategy that was recorded: its hash has changed");
    }

    let mut limits = header.config.limits;
    if args.debug {
        (limits.call_seconds, limits.load_seconds) = (Limits::MAX_SECONDS, Limits::MAX_SECONDS);
    }
    let loader = Loader::start(Settings {
        secrets: vec![args.record.clone()],
        echo: args.debug,
        ..args.hosting.settings()?
    })?;
    let lineup = Lineup::new(&loader, &[strategy], limits)?;
    let mut player = lineup.player(0, &history.setup(&header.config)?)?;
    let mut summary = replay::replay(&header.config, &history, &mut *player, args.keep_going)?;
    summary.strategy_changed = changed;
    // Reading the log shows the last of its output.
    player.log();

    args.output.print(&summary, Summary::describe)?;
    Ok(if summary.passed {
        Exit::Done
    } else {
        Exit::Failed
    })
}

impl Args {
    fn strategy(&self, header: &Header, player: usize) -> Result<Arc<Strategy>> {
        let find = |written: &str, folder: &Path| {
            let search = self.finding.search(folder)?;
            let found = Finder::new(&search, &header.config.game).find(written);
            let found = found.map_err(Error::input)?;
            let notes = Remark::notes(found.remarks);
            notes.iter().for_each(|note| report::note(note));
            Ok(found.strategy)
        };
        if let Some(written) = &self.strategy {
            return find(written, Path::new(""));
        }
        let written = &header.config.players[player].strategy;
        if written.is_empty() {
            return Err(Error::input(
                "the record does not say where that player's strategy is; name it with --strategy",
            ));
        }
        let beside = self.record.parent().unwrap_or(Path::new(""));
        find(written, header.folder.as_ref()).or_else(|error: Error| {
            find(written, &beside.join(&header.folder))
                .or_else(|_| find(written, beside))
                .map_err(|_| Error::input(format!("{error}\nsay where it is with --strategy")))
        })
    }
}
