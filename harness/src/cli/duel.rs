//! `xadmin duel`.

use std::path::Path;

use serde_json::json;
use xadmin_rules::{Rulebook, rulebook};

use crate::args::Exit;
use crate::args::{Finding, GameChoice, Hosting, Jobs, Limiting, Output};
use crate::author::probe::Probe;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::Lineup;
use crate::record::Plan;
use crate::report::{self, Commentary};
use crate::text;
use crate::tournament::stats::{Decision, DuelReport, Hypotheses, SequentialTest};
use crate::tournament::{Runner, Workers};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The strategy that may be stronger
    new: String,
    /// The strategy that it is measured against
    old: String,
    #[command(flatten)]
    game: GameChoice,
    /// Who fills Tsuro's third seat
    #[arg(long, value_name = "STRATEGY", default_value = "random")]
    house: String,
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
    #[arg(long, value_name = "N", default_value_t = 20_000)]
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
    let seats = rulebook(&args.game.game).map_or(2, |game| *game.seats().start());
    let players = [
        ("new", &args.new),
        ("old", &args.old),
        ("house", &args.house),
    ];
    let players: Vec<_> = players
        .iter()
        .take(seats)
        .map(|(name, strategy)| json!({"name": name, "strategy": strategy}))
        .collect();
    let config = Config::from_arguments(&json!({
        "game": args.game.game,
        "format": "league",
        "max_games": args.max_games,
        "seed": args.seed,
        "options": args.game.options()?,
        "limits": args.limiting.limits(),
        "players": players,
    }))?;
    let entrants = config.entrants(&args.finding.search(Path::new(""))?)?;
    entrants.notes.iter().for_each(|note| report::note(note));

    let loader = args.hosting.loader(Vec::new())?;
    let lineup = Lineup::new(&loader, &entrants.strategies, config.plan.limits)?;
    refuse_unloadable(&lineup, &config.plan)?;
    let runner = Runner {
        plan: &config.plan,
        roster: &lineup,
        workers: Workers::for_games(args.jobs.count()),
    };
    let mut commentary = Commentary::default();
    let result = runner.duel(test, &mut commentary)?;
    commentary.finish();
    args.output
        .print(&result, |result| summary(&args, result))?;
    Ok(Exit::Done)
}

/// Beating a strategy that never loaded says nothing about strength.
fn refuse_unloadable(lineup: &Lineup, plan: &Plan) -> Result<()> {
    for (index, entrant) in plan.players.iter().enumerate() {
        let probe = Probe::new(lineup, index, plan.rulebook()?, &plan.options)?;
        if let Some(fault) = probe.load_fault() {
            let other = probe
                .claim
                .as_deref()
                .and_then(rulebook)
                .map(Rulebook::name);
            let other = other.filter(|&game| game != plan.game);
            return Err(Error::input(format!(
                "{} {}{}",
                entrant.strategy,
                text::describe_fault(fault),
                other.map_or(String::new(), |game| format!("\nuse --game {game}"))
            )));
        }
    }
    Ok(())
}

fn summary(args: &Args, result: &DuelReport) -> String {
    let (new, old) = (text::printable(&args.new), text::printable(&args.old));
    let Hypotheses {
        margin,
        alpha,
        beta,
    } = result.hypotheses;
    let verdict = match result.verdict {
        Decision::Stronger => format!("{new} is stronger than {old} (error rate {alpha})."),
        Decision::NotStronger => {
            format!("{new} is not stronger than {old} by {margin} Elo or more (error rate {beta}).")
        }
        Decision::Undecided => "Undecided: raise --max-games or --margin.".to_owned(),
    };
    let DuelReport {
        games,
        ahead,
        level,
        behind,
        score,
        interval: [low, high],
        confidence,
        ..
    } = result;
    format!(
        "{verdict}\nIn {games} games it was ahead in {ahead}, level in {level} and behind in {behind}.\n\
         Score {score:.3}, {:.0}% interval {low:.3} to {high:.3}.",
        confidence * 100.0
    )
}
