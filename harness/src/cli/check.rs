//! `xadmin check`.

use clap::value_parser;

use crate::args::{Exit, TrialArgs};
use crate::author::check::{self, Check, CheckReport};
use crate::author::right_game;
use crate::config::Config;
use crate::error::Result;
use crate::game::{Game, TABLE_SIZE};
use crate::loader::Games;
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A path, or a name that `xadmin list` shows
    strategy: String,
    /// How many games to play against the house
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Copy all that it prints to standard error, one game at a time
    #[arg(long, conflicts_with = "jobs")]
    echo: bool,
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let trial = &args.trial;
    let (loader, search, game) = trial.prepare(args.echo)?;
    let loader = &loader;
    let search = &search;
    let limits = trial.limiting.limits(&game)?;
    let given = trial.options.parse()?;
    let Config { plan, game, .. } = Config::full_table(game, &given)?;
    let strategy = check::find(
        &trial.opening.entrant("", &args.strategy)?,
        &game,
        Games { loader, search },
    )?;
    let kind = strategy.kind;
    let bar = report::progress_bar(Some(args.games), "games");
    let check = Check {
        loader,
        strategy,
        game: &game,
        options: &plan.options,
        every_size: !given.contains_key(TABLE_SIZE),
        limits,
        games: args.games,
        seed: trial.seed,
        jobs: if args.echo { 1 } else { trial.jobs.count() },
        progress: &|games| bar.inc(games),
    };
    let report = CheckReport::new(&args.strategy, game.name(), kind, check.run()?);
    bar.finish_and_clear();
    trial.trying.output.print(&report, CheckReport::table)?;
    let source = Games { loader, search };
    let seek = || right_game::advice(source, &check.strategy, &game, limits);
    let is_usual = game.rules == Game::default().rules;
    let mut advice = if report.began_to_play() { None } else { seek() };
    if advice.is_none() && is_usual && !report.loaded() {
        advice = Some("--game names another game".to_owned());
    }
    if let Some(advice) = advice {
        report::note(&format!(
            "it was tried as a player of {}; {advice}",
            game.name()
        ));
    }
    Ok(Exit::of_check(report.passed))
}
