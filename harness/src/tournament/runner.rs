//! Plays a plan, and tells a sink everything that happens.

use std::ops::ControlFlow;

use xadmin_game::Format;

use super::stats::{Decision, DuelReport, SequentialTest, Tally};
use super::{Workers, administrator, duel, league};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::Roster;
use crate::record::{Conclusion, Event, GameRecord, Header, Plan, Shard, Sink, Standings};

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub game: &'a Game,
    pub roster: &'a dyn Roster,
    pub workers: Workers,
}

/// The first games of a league, from a record. They are passed on, and not played again.
pub type EarlierGames<'a> = &'a mut dyn Iterator<Item = Result<GameRecord>>;

/// The first event of a run of `plan`, still without hashes, folder or shard.
pub fn header(plan: &Plan) -> Result<Header> {
    let games = (plan.format == Format::League)
        .then(|| schedule(plan))
        .transpose()?;
    Ok(Header {
        games: games.map(|schedule| schedule.games()),
        ..Header::new(plan.clone())
    })
}

pub fn schedule(plan: &Plan) -> Result<league::Schedule> {
    league::Schedule::new(plan, plan.rules.league(&plan.options))
}

pub fn standings(plan: &Plan, tally: &Tally) -> Standings {
    tally.standings(
        &plan
            .players
            .iter()
            .map(|player| &*player.name)
            .collect::<Vec<_>>(),
    )
}

impl Runner<'_> {
    pub fn run(
        &self,
        header: &Header,
        played: EarlierGames,
        sink: &mut dyn Sink,
    ) -> Result<Conclusion> {
        sink.event(&Event::Start(header.clone()))?;
        let conclusion = match self.plan.format {
            Format::League => Conclusion::Standings(self.league(header.shard, played, sink)?),
            Format::Knockout | Format::Single => {
                Conclusion::Ranking(administrator::run(self, sink)?)
            }
        };
        sink.event(&Event::End(conclusion.clone()))?;
        Ok(conclusion)
    }

    fn league(
        &self,
        shard: Option<Shard>,
        played: EarlierGames,
        sink: &mut dyn Sink,
    ) -> Result<Standings> {
        let schedule = schedule(self.plan)?;
        let mut numbers = shard.unwrap_or(Shard::WHOLE).numbers(schedule.games());
        let mut tally = Tally::of(self.plan);
        let mut count = |game: GameRecord| {
            tally.add(&game.players, &game.outcome);
            sink.event(&Event::Game(game))
        };
        for game in played {
            let game = game?;
            if numbers.next() != Some(game.number)
                || schedule.table(game.number).players != game.players
            {
                return Err(Error::input(format!(
                    "the record is damaged: game {} is out of place",
                    game.number
                )));
            }
            count(game)?;
        }
        let play = |number| schedule.table(number).play(self.game, self.roster);
        self.workers
            .run(numbers, play, |game| count(game).map(ControlFlow::Continue))?;
        Ok(standings(self.plan, &tally))
    }

    /// Plays pairs of games until `test` has a verdict. The sink gets `Start` and the games.
    pub fn duel(&self, mut test: SequentialTest, sink: &mut dyn Sink) -> Result<DuelReport> {
        let schedule = duel::Schedule::new(self.plan, self.plan.rules.league(&self.plan.options))?;
        sink.event(&Event::Start(Header::new(self.plan.clone())))?;
        let play = |pair| {
            let [first, second] = schedule.pair(pair);
            Ok([
                first.play(self.game, self.roster)?,
                second.play(self.game, self.roster)?,
            ])
        };
        self.workers
            .run(1..=schedule.games() / 2, play, |games: [GameRecord; 2]| {
                let verdict = test.add(
                    games
                        .each_ref()
                        .map(|game| duel::finish(&game.players, &game.outcome)),
                );
                games
                    .into_iter()
                    .try_for_each(|game| sink.event(&Event::Game(game)))?;
                Ok(if verdict == Decision::Undecided {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        Ok(test.report())
    }
}
