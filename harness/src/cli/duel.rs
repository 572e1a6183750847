//! `xadmin duel`.

use std::path::Path;

use crate::args::{
    Exit, Finding, GameChoice, GameOptions, Hosting, Jobs, Limiting, Opening, Output,
};
use crate::author::duel::Duel;
use crate::error::Result;
use crate::loader::{Games, Loader, Settings, is_folder_or_zip};
use crate::tournament::stats::{Hypotheses, SequentialTest};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The strategy that may be stronger
    new: String,
    /// The strategy that it is measured against
    old: String,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    options: GameOptions,
    /// Who fills any further seats [default: random, else the first house player]
    #[arg(long, value_name = "STRATEGY")]
    house: Option<String>,
    /// The smallest gain worth finding
    #[arg(long, value_name = "ELO", default_value_t = Hypotheses::DEFAULT.margin)]
    margin: f64,
    /// The greatest chance of "stronger" when NEW is no better
    #[arg(long, value_name = "A", default_value_t = Hypotheses::DEFAULT.alpha)]
    alpha: f64,
    /// The greatest chance of "not stronger" when NEW is better by the margin
    #[arg(long, value_name = "B", default_value_t = Hypotheses::DEFAULT.beta)]
    beta: f64,
    /// Stop undecided after this many games
    #[arg(long, alias = "games", value_name = "N", default_value_t = 20_000)]
    max_games: u64,
    /// The seed from which every game's is derived
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limiting: Limiting,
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
    let test = SequentialTest::new(Hypotheses {
        margin: args.margin,
        alpha: args.alpha,
        beta: args.beta,
    })?;
    let search = &args.finding.search(Path::new(""))?;
    let loader = &Loader::new(Settings {
        limits_are_flags: true,
        ..args.hosting.settings()?
    });
    let limits = args.limiting.limits();
    let game = Games { loader, search }.load(&args.game.game, limits)?;
    let duel = Duel {
        new: &args.new,
        old: &args.old,
        house: args.house.as_deref(),
    };
    let mut config = duel.config(game, &args.options.parse()?)?;
    for player in &mut config.plan.players[..2] {
        // Either may be a lone file, or a house player.
        let path = search.existing(&player.strategy);
        if path.is_some_and(|it| is_folder_or_zip(&it)) {
            *player = args.opening.entrant(&player.name, &player.strategy);
        }
    }
    config.plan.max_games = Some(args.max_games);
    (config.plan.seed, config.plan.limits) = (args.seed, limits);
    let result = Duel::play(config, test, Games { loader, search }, args.jobs.count())?;
    args.output.print(&result, |result| duel.summary(result))?;
    Ok(Exit::Done)
}
