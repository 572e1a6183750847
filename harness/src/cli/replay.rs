//! `xadmin replay`: puts one player's recorded calls to a strategy again.

use std::path::PathBuf;

use crate::args::{Exit, StrategyArgs};
use crate::error::Result;
use crate::loader::{Games, Lineup, Settings};
use crate::record::{Limits, Reader};
use crate::referee::{Referee, Team};
use crate::replay::{self, Debugger, PlayerHistory, RecordedPlayer, Replay, ReplayReport};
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
    trying: StrategyArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let reader = Reader::open(&args.record)?;
    let header = reader.header.clone();
    let history = PlayerHistory::select(reader, args.player.as_deref(), args.game)?;
    let (loader, search) = &args.trying.prepare(|settings| Settings {
        secrets: replay::secrets(&args.record, &header),
        echo: args.debug,
        debug: args.debug,
        ..settings
    })?;
    let games = Games { loader, search };
    let game = run::recorded_game(&args.record, &header, args.rules.as_deref(), games)?;
    let recorded = RecordedPlayer {
        record: &args.record,
        header: &header,
        player: history.player,
    };
    let strategy = recorded.strategy(args.strategy.as_deref(), &game, games)?;
    let changed = !run::is_recorded_strategy(&header, history.player, &strategy, loader)?;
    if changed {
        report::note("this is not the strategy that was recorded: its hash has changed");
    }

    let plan = &header.config;
    let mut limits = plan.limits;
    let mut referee = Referee::new(&game, limits);
    if args.debug {
        limits.load_seconds = Limits::MAX_SECONDS;
        referee = referee.untimed();
    }
    let lineup = Lineup::new(loader, &game, std::slice::from_ref(&strategy), limits)?;
    let mut replay = Replay {
        referee,
        team: Team::new(&lineup, 0, &history.setup(plan, &game), &plan.rules)?,
        debugger: args.debug.then(|| Debugger::new(&strategy, &history, plan)),
    };
    let mut summary = replay.run(plan, &history, args.keep_going)?;
    summary.strategy_changed = changed;
    // Reading the log shows the last of its output.
    for player in replay.team.members() {
        drop(player.log());
    }

    args.trying.output.print(&summary, ReplayReport::describe)?;
    Ok(Exit::of_check(summary.passed))
}
