//! Plays a plan, and tells a sink everything that happens.

use std::ops::ControlFlow;

use xadmin_game::Format;

use super::administrator::Administrator;
use super::stats::{DuelReport, SequentialTest, Tally};
use super::table::OnBreak;
use super::workers::Workers;
use super::{duel, league};
use crate::error::{Error, Result};
use crate::loader::Roster;
use crate::record::{Conclusion, Event, GameRecord, Header, Plan, Shard, Sink, Standings};
use crate::referee::Referee;

/// A plan, with all that is needed to play it.
pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub referee: Referee<'a>,
    pub roster: &'a dyn Roster,
    pub workers: Workers,
}

/// The events of the first games of a league, from a record. They are passed on, and not played
/// again.
pub type EarlierGames<'a> = &'a mut dyn Iterator<Item = Result<Event>>;

/// Returns the first event of a run of `plan`, still without hashes, folder or shard.
pub fn header(plan: &Plan) -> Result<Header> {
    let mut header = Header::new(plan.clone());
    if plan.format == Format::League {
        header.games = Some(schedule(plan)?.games());
    }
    Ok(header)
}

pub fn schedule(plan: &Plan) -> Result<league::Schedule> {
    league::Schedule::new(plan, plan.rules.league(&plan.options))
}

pub fn standings(plan: &Plan, tally: &Tally) -> Standings {
    let names: Vec<&str> = plan.players.iter().map(|player| &*player.name).collect();
    tally.standings(&names)
}

impl Runner<'_> {
    /// Plays the tournament, and stops with an error if a game breaks.
    pub fn run(
        &self,
        header: &Header,
        played: EarlierGames,
        sink: &mut dyn Sink,
    ) -> Result<Conclusion> {
        self.run_with(OnBreak::Stop, header, played, sink)
    }

    /// Plays the tournament. `on_break` says what becomes of it if a game breaks.
    pub fn run_with(
        &self,
        on_break: OnBreak,
        header: &Header,
        played: EarlierGames,
        sink: &mut dyn Sink,
    ) -> Result<Conclusion> {
        sink.event(&Event::Start(header.clone()))?;
        let conclusion = if self.plan.format == Format::League {
            let standings = self.league(on_break, header.shard, played, sink);
            standings.map(Conclusion::Standings)
        } else {
            let administrator = Administrator {
                plan: self.plan,
                referee: self.referee,
                roster: self.roster,
                workers: self.workers,
                on_break,
            };
            administrator.run(sink).map(Conclusion::Ranking)
        };
        let conclusion = conclusion.map_err(|error| self.with_names(error))?;
        sink.event(&Event::End(conclusion.clone()))?;
        Ok(conclusion)
    }

    /// Plays a league, or one shard of it. A held player's later games are still played, so that
    /// the events are the same for any number of jobs or shards.
    fn league(
        &self,
        on_break: OnBreak,
        shard: Option<Shard>,
        played: EarlierGames,
        sink: &mut dyn Sink,
    ) -> Result<Standings> {
        let schedule = schedule(self.plan)?;
        let mut numbers = shard.unwrap_or(Shard::WHOLE).numbers(schedule.games());
        let mut tally = Tally::of(self.plan);
        let mut count = |event: Event| {
            tally.add_event(&event);
            sink.event(&event)
        };
        for event in played {
            let event = event?;
            if let Some((number, players)) = event.table()
                && (numbers.next() != Some(number) || schedule.table(number).players != players)
            {
                return Err(Error::input(format!(
                    "the record is damaged: game {number} is out of place"
                )));
            }
            count(event)?;
        }
        let play = |number| {
            let table = schedule.table(number);
            match table.play(self.referee, self.roster) {
                Ok(record) => Ok(Event::Game(record)),
                Err(error) => on_break.handle(&table, error).map(Event::Broken),
            }
        };
        let deliver = |event| count(event).map(ControlFlow::Continue);
        self.workers.run(numbers, play, deliver)?;
        Ok(standings(self.plan, &tally))
    }

    /// Plays pairs of games until `test` has a verdict, or they are found only to repeat. The sink
    /// gets `Start` and the games.
    pub fn duel(&self, test: SequentialTest, sink: &mut dyn Sink) -> Result<DuelReport> {
        let schedule =
            duel::DuelSchedule::new(self.plan, self.plan.rules.league(&self.plan.options))?;
        sink.event(&Event::Start(Header::new(self.plan.clone())))?;
        let play = |pair| {
            let [first, second] = schedule.pair(pair);
            Ok([
                first.play(self.referee, self.roster)?,
                second.play(self.referee, self.roster)?,
            ])
        };
        let mut judge = duel::StoppingRule::new(self.referee.game, test);
        let deliver = |games: [GameRecord; 2]| {
            let flow = judge.add(&games)?;
            for game in games {
                sink.event(&Event::Game(game))?;
            }
            Ok(flow)
        };
        let played = self.workers.run(1..=schedule.games() / 2, play, deliver);
        played.map_err(|error| self.with_names(error))?;
        Ok(judge.report())
    }

    fn with_names(&self, error: Error) -> Error {
        error.naming(|player| self.plan.name(player))
    }
}
