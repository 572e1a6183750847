//! `xadmin replay`: puts one player's recorded calls to a strategy again.

use std::path::PathBuf;

use crate::args::{Exit, Trying};
use crate::error::Result;
use crate::loader::{Games, Kind, Lineup, Player, Roster, Settings};
use crate::record::{Limits, Reader};
use crate::replay::{self, Debugged, History, Summary};
use crate::{report, run};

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
    /// Where the record's plugin game is now
    #[arg(long, value_name = "GAME")]
    rules: Option<String>,
    /// Lift the time limits, show what the strategy prints, and stop for pdb or gdb at its fault
    #[arg(long)]
    debug: bool,
    /// After a reply that differs, go on with the recorded calls
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    trying: Trying,
}

pub fn run(args: Args) -> Result<Exit> {
    let reader = Reader::open(&args.record)?;
    let header = reader.header.clone();
    let history = History::select(reader, args.player.as_deref(), args.game)?;
    let (loader, search) = &args.trying.prepare(|settings| Settings {
        secrets: replay::secrets(&args.record, &header),
        echo: args.debug,
        debug: args.debug,
        ..settings
    })?;
    let record = (&*args.record, &header);
    let game = run::recorded_game(record, args.rules.as_deref(), Games { loader, search })?;
    let wanted = (history.player, args.strategy.as_deref());
    let strategy = replay::recorded_strategy(record, wanted, &game, Games { loader, search })?;
    let (hash, helpers) = (
        &header.hashes[history.player],
        header.helper_hashes.get(history.player),
    );
    let changed = !hash.is_empty() && *hash != strategy.hash()
        || helpers.is_some_and(|it| !it.is_empty() && *it != strategy.helper_hash());
    if changed {
        report::note("this is not the strategy that was recorded: its hash has changed");
    }

    let mut limits = header.config.limits;
    if args.debug {
        (limits.call_seconds, limits.load_seconds) = (Limits::MAX_SECONDS, Limits::MAX_SECONDS);
    }
    let lineup = Lineup::new(loader, &game, std::slice::from_ref(&strategy), limits)?;
    let setup = history.setup(&header.config, &game);
    let mut player: Box<dyn Player> = if args.debug && strategy.kind != Kind::BuiltIn {
        let player = lineup.hosted(0, &setup)?;
        Box::new(Debugged::new(player, &strategy, &history, &header.config))
    } else {
        lineup.player(0, &setup)?
    };
    let rules = (&header.config, &game);
    let mut summary = replay::replay(rules, &history, &mut *player, args.keep_going)?;
    summary.strategy_changed = changed;
    // Reading the log shows the last of its output.
    player.log();

    args.trying.output.print(&summary, Summary::describe)?;
    Ok(Exit::of_check(summary.passed))
}
