//! `xadmin duel`.

use crate::args::{Exit, TrialArgs, key_values};
use crate::author::duel::Duel;
use crate::error::Result;
use crate::loader::Games;
use crate::report;
use crate::source::is_folder_or_archive;
use crate::tournament::stats::{Hypotheses, SequentialTest};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The strategy that may be stronger
    new: String,
    /// The strategy that it is measured against
    old: String,
    /// Who fills any further seats [default: random, else the first house player]
    #[arg(long, value_name = "STRATEGY")]
    house: Option<String>,
    /// One of OLD's own settings; --setting gives NEW's
    #[arg(long = "old-setting", value_name = "KEY=VALUE")]
    old_settings: Vec<String>,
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
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let test = SequentialTest::new(Hypotheses {
        margin: args.margin,
        alpha: args.alpha,
        beta: args.beta,
    })?;
    let trial = &args.trial;
    let (loader, search, game) = trial.prepare(false)?;
    let loader = &loader;
    let search = &search;
    let duel = Duel {
        new: &args.new,
        old: &args.old,
        house: args.house.as_deref(),
    };
    let mut config = duel.config(game, &trial.options.parse()?)?;
    for player in &mut config.plan.players[..2] {
        let path = search.existing(&player.strategy);
        *player = trial.opening.entrant(&player.name, &player.strategy)?;
        // Either may be a lone file, or a house player.
        if !path.is_some_and(|path| is_folder_or_archive(&path)) {
            player.entry = None;
            player.build = None;
        }
    }
    config.plan.players[1].settings = key_values("--old-setting", &args.old_settings)?;
    config.plan.max_games = Some(args.max_games);
    config.plan.seed = trial.seed;
    config.plan.limits = trial.limiting.limits(&config.game)?;
    let (result, warnings) =
        Duel::play(config, test, Games { loader, search }, trial.jobs.count())?;
    trial
        .trying
        .output
        .print(&result, |result| duel.summary(result))?;
    for warning in &warnings {
        report::note(warning);
    }
    Ok(Exit::Done)
}
