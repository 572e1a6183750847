//! Finds out whether one strategy is stronger than another.

use xadmin_rules::Options;

use super::probe::Probe;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, usual_house_player};
use crate::record::Entrant;
use crate::report::Commentary;
use crate::run::Run;
use crate::text;
use crate::tournament::Workers;
use crate::tournament::stats::{Decision, DuelReport, Hypotheses, SequentialTest};

/// Strategies, as the user wrote them.
pub struct Duel<'a> {
    pub new: &'a str,
    pub old: &'a str,
    /// Who fills any further seats.
    pub house: Option<&'a str>,
}

impl Duel<'_> {
    /// A league at the game's smallest table.
    pub fn config(&self, game: Game, options: &Options) -> Result<Config> {
        let mut seats = vec![("new", self.new.to_owned()), ("old", self.old.to_owned())];
        if *game.rules.seats().start() > seats.len() {
            let usual = || usual_house_player(&game).map(|(name, _)| name);
            let house = self
                .house
                .map(str::to_owned)
                .or_else(usual)
                .ok_or_else(|| {
                    let game = game.name();
                    Error::input(format!(
                        "{game} has no house player for its other seats; name one with --house"
                    ))
                })?;
            seats.push(("house", house));
        }
        let entrant = |(name, strategy): (&str, String)| Entrant::new(name, strategy);
        Config::league(game, options, seats.into_iter().map(entrant).collect())
    }

    pub fn play(
        config: Config,
        test: SequentialTest,
        source: Games,
        jobs: usize,
    ) -> Result<DuelReport> {
        let run = Run::prepare(config, source)?;
        let lineup = run.lineup(source.loader, jobs, false)?;
        // Beating a strategy that never loaded says nothing about strength.
        for (index, entrant) in run.plan.players.iter().enumerate() {
            let probe = Probe::new(&lineup, index, &run.game, &run.plan.options)?;
            probe.require_loaded(&entrant.strategy, &run.game)?;
        }
        let mut commentary = Commentary::default();
        let runner = run.runner(&lineup, Workers::for_games(jobs));
        let result = runner.duel(test, &mut commentary)?;
        commentary.finish();
        Ok(result)
    }

    pub fn summary(&self, result: &DuelReport) -> String {
        let (new, old) = (text::printable(self.new), text::printable(self.old));
        let Hypotheses {
            margin,
            alpha,
            beta,
        } = result.hypotheses;
        let verdict = match result.verdict {
            Decision::Stronger => format!("{new} is stronger than {old} (error rate {alpha})."),
            Decision::NotStronger => {
                format!(
                    "{new} is not stronger than {old} by {margin} Elo or more (error rate {beta})."
                )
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
}
