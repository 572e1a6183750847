//! Finds out whether one strategy is stronger than another.

use xadmin_game::Options;

use super::probe::Probe;
use super::right_game;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, usual_house_player};
use crate::record::{Entrant, Event, Sink};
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
    /// Returns a league at the game's smallest table.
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

    /// Plays the duel. With the report come warnings about how to read it.
    pub fn play(
        config: Config,
        test: SequentialTest,
        source: Games,
        jobs: usize,
    ) -> Result<(DuelReport, Vec<String>)> {
        let run = Run::prepare(config, source)?;
        let lineup = run.lineup(source.loader, jobs, false)?;
        // Beating a strategy that never loaded says nothing about strength.
        for (index, entrant) in run.plan.players.iter().enumerate() {
            let probe = Probe::new(&lineup, index, &run.game, &run.plan.options)?;
            let strategy = &run.strategies[index];
            if probe.load_fault().is_some()
                && !probe.hung_while_loading()
                && let Some(advice) =
                    right_game::advice(source, strategy, &run.game, run.plan.limits)
            {
                let written = &entrant.strategy;
                let game = run.game.name();
                return Err(Error::input(format!(
                    "{written} cannot play {game}; {advice}"
                )));
            }
            probe.require_loaded(&entrant.strategy, &run.game)?;
        }
        let mut commentary = Commentary::default();
        let runner = run.runner(&lineup, Workers::for_games(jobs));
        let mut forfeits = vec![0; run.plan.players.len()];
        let result = runner.duel(test, &mut |event: &Event| {
            if let Event::Game(game) = event {
                let unforced = game.ejections.iter().filter(|ejection| !ejection.forced);
                for ejection in unforced {
                    forfeits[game.players[ejection.seat]] += 1;
                }
            }
            commentary.event(event)
        })?;
        commentary.finish();
        // Of two that always fail, each is the first to do so in half of the games.
        let rivals = run.plan.players.iter().zip(forfeits).take(2);
        let faulty = rivals.filter(|(_, count)| 2 * count >= result.games);
        let warnings: Vec<_> = faulty
            .map(|(entrant, count)| {
                format!(
                    "{} forfeited {count} of {} games, so this measures its faults and not its \
                 strength, and more games will not help; xadmin check explains them",
                    entrant.strategy, result.games
                )
            })
            .collect();
        Ok((result, warnings))
    }

    pub fn summary(&self, result: &DuelReport) -> String {
        let new = text::printable(self.new);
        let old = text::printable(self.old);
        let Hypotheses {
            margin,
            alpha,
            beta,
        } = result.hypotheses;
        let finishes = format!(
            "In {} games it was ahead in {}, level in {} and behind in {}.",
            result.games, result.ahead, result.level, result.behind
        );
        let verdict = match result.verdict {
            Decision::Stronger => format!("{new} is stronger than {old} (error rate {alpha})."),
            Decision::NotStronger => {
                format!(
                    "{new} is not stronger than {old} by {margin} Elo or more (error rate {beta})."
                )
            }
            Decision::Undecided => "Undecided: raise --max-games or --margin.".to_owned(),
            Decision::Repeats => {
                return format!(
                    "No verdict: every round repeats the first, move for move, so more games would \
                     show nothing.\n{finishes}\nGive the game some chance, such as an option for \
                     random opening moves, or give a strategy some."
                );
            }
        };
        let [low, high] = result.interval;
        format!(
            "{verdict}\n{finishes}\nScore {:.3}, {:.0}% interval {low:.3} to {high:.3}.",
            result.score,
            result.confidence * 100.0
        )
    }
}
