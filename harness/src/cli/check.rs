//! `xadmin check`.

use std::path::Path;

use clap::value_parser;

use crate::args::{
    Exit, Finding, GameChoice, GameOptions, Hosting, Jobs, Limiting, Opening, Output,
};
use crate::author::check::{self, Check, Report};
use crate::config::Config;
use crate::error::Result;
use crate::game::{Game, TABLE_SIZE};
use crate::loader::{Games, Loader, Settings};
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A path, or a name that `xadmin list` shows
    strategy: String,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    options: GameOptions,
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
    let search = &args.finding.search(Path::new(""))?;
    let loader = &Loader::new(Settings {
        echo: args.echo,
        limits_are_flags: true,
        ..args.hosting.settings()?
    });
    let (limits, given) = (args.limiting.limits(), args.options.parse()?);
    let game = Games { loader, search }.load(&args.game.game, limits)?;
    let Config { plan, game, .. } = Config::full_table(game, &given)?;
    let strategy = check::find(
        &args.opening.entrant("", &args.strategy),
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
        seed: args.seed,
        jobs: if args.echo { 1 } else { args.jobs.count() },
        progress: &|games| bar.inc(games),
    };
    let report = Report::new(&args.strategy, game.name(), kind, check.run()?);
    bar.finish_and_clear();
    args.output.print(&report, Report::table)?;
    if !report.loaded() && game.rules == Game::default().rules {
        let game = game.name();
        report::note(&format!(
            "it was tried as a player of {game}; --game names another game"
        ));
    }
    Ok(Exit::of_check(report.passed))
}
