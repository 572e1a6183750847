//! `xadmin check`.

use std::path::Path;
use std::sync::Arc;

use clap::value_parser;
use serde_json::json;
use xadmin_rules::rulebook;

use crate::args::Exit;
use crate::args::{Finding, GameChoice, Hosting, Jobs, Limiting, Output};
use crate::author::check::{Check, Report};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::{Finder, Loader, PLAYABLE, Remark, Settings, Strategy};
use crate::record::Plan;
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A path, or a name that `xadmin list` shows
    strategy: String,
    #[command(flatten)]
    game: GameChoice,
    /// How many games to play against the house
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The seed from which every game's is derived
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limiting: Limiting,
    /// Copy all that it prints to standard error, one game at a time
    #[arg(long, conflicts_with = "jobs")]
    echo: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    finding: Finding,
    #[command(flatten)]
    hosting: Hosting,
}

pub fn run(args: Args) -> Result<Exit> {
    let plan = league(&args.game)?;
    let strategy = find(&args, &plan.game)?;
    let kind = strategy.kind;
    let bar = report::progress_bar(Some(args.games), "games");
    let check = Check {
        strategy,
        rulebook: plan.rulebook()?,
        options: &plan.options,
        every_size: !args.game.options()?.contains_key("table_size"),
        limits: args.limiting.limits(),
        games: args.games,
        seed: args.seed,
        jobs: if args.echo { 1 } else { args.jobs.count() },
        progress: &|games| bar.inc(games),
    };
    let loader = Loader::start(Settings {
        echo: args.echo,
        ..args.hosting.settings()?
    })?;
    let report = Report::new(&args.strategy, &plan.game, kind, check.run(&loader)?);
    bar.finish_and_clear();
    args.output.print(&report, Report::table)?;
    Ok(if report.passed {
        Exit::Done
    } else {
        Exit::Failed
    })
}

fn find(args: &Args, game: &str) -> Result<Arc<Strategy>> {
    let (written, search) = (&args.strategy, args.finding.search(Path::new(""))?);
    let found = Finder::new(&search, game).find(written);
    let found = found.map_err(Error::input)?;
    // A tournament plays `random.c` as the bundled `random`, but that is not what its author means.
    let by_stem = |remark: &Remark| matches!(remark, Remark::ByStem { .. });
    if found.remarks.iter().any(by_stem) && Path::new(written).exists() {
        return Err(Error::input(format!(
            "{written} is source code; {PLAYABLE}"
        )));
    }
    for note in Remark::notes(found.remarks) {
        report::note(&note);
    }
    Ok(found.strategy)
}

/// A league that fills the largest table, so that options are checked as a configuration's are.
fn league(choice: &GameChoice) -> Result<Plan> {
    let seats = rulebook(&choice.game).map_or(2, |game| *game.seats().end());
    let player = |seat: usize| json!({"name": seat.to_string(), "strategy": "random"});
    let config = Config::from_arguments(&json!({
        "game": choice.game,
        "format": "league",
        "options": choice.options()?,
        "players": (0..seats).map(player).collect::<Vec<_>>(),
    }))?;
    Ok(config.plan)
}
