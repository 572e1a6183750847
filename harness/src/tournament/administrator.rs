//! Runs a knockout or a single game: the formats in which a player lives until it goes out.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use serde_json::{Map, Value};
use xadmin_game::{Fault, Format};

use super::knockout::{self, Round};
use super::seeds;
use super::table::{OnBreak, Table};
use super::workers::Workers;
use crate::error::Result;
use crate::game::Call;
use crate::loader::{Roster, Setup};
use crate::record::{Event, Plan, Ranking, Sink};
use crate::referee::{Referee, Team};

/// What seats each round, and keeps the players that are still in.
pub struct Administrator<'a> {
    pub plan: &'a Plan,
    pub referee: Referee<'a>,
    pub roster: &'a dyn Roster,
    pub workers: Workers,
    pub on_break: OnBreak,
}

/// An entrant who is still in. Its players are created when they are first needed.
struct Contender<'a> {
    index: usize,
    team: Option<Team<'a>>,
}

type Ranks<'a> = Vec<Vec<Contender<'a>>>;

/// What came of one table.
struct TableResult<'a> {
    event: Event,
    /// The ranks that stay in.
    survivors: Ranks<'a>,
    /// What a single game adds to its result.
    summary: Map<String, Value>,
}

impl<'a> Administrator<'a> {
    pub fn run(&self, sink: &mut dyn Sink) -> Result<Ranking> {
        let plan = self.plan;
        let mut held = Vec::new();
        let mut contenders: Vec<_> = (0..plan.players.len()).map(Contender::new).collect();
        let mut round = 0;
        let mut games = 0;
        let mut previous = None;
        let mut cheaters = Vec::new();
        let mut summary = Map::new();
        let mut byes = vec![0; plan.players.len()];

        if let (Format::Knockout, Some(call)) = (plan.format, plan.rules.opening_call()) {
            cheaters = self.greet(&mut contenders, &call, sink)?;
        }
        let mut ranks = loop {
            let left = contenders.len();
            let next = match plan.format {
                Format::Single => Round::Final,
                _ => knockout::next_round(left, previous.replace(left), plan.rules.seats()),
            };
            let is_final = next == Round::Final;
            let sizes = match next {
                Round::JointWinners => break vec![contenders],
                Round::Final => vec![left],
                Round::Tables(sizes) => sizes,
            };
            round += 1;
            let resting = take_byes(&mut contenders, sizes.iter().sum(), &mut byes);
            let mut unseated = contenders.into_iter();
            let tables: Ranks = sizes
                .iter()
                .map(|&size| unseated.by_ref().take(size).collect())
                .collect();
            sink.event(&Event::Round {
                round,
                tables: tables.iter().map(|table| indices(table)).collect(),
            })?;

            let mut survivors = Vec::new();
            let play = |(table, number)| self.play_table(table, number, round, is_final);
            let numbered = tables.into_iter().zip(games + 1..);
            self.workers.run(numbered, play, |result: TableResult| {
                match &result.event {
                    Event::Game(game) => {
                        let seats = game.ejections.iter().map(|ejection| ejection.seat);
                        cheaters.extend(seats.map(|seat| game.players[seat]));
                    }
                    Event::Broken(game) => held.extend(&game.held),
                    _ => {}
                }
                survivors.extend(result.survivors);
                summary = result.summary;
                sink.event(&result.event).map(ControlFlow::Continue)
            })?;
            games += sizes.len() as u64;
            if is_final {
                break survivors;
            }
            contenders = survivors.into_iter().flatten().chain(resting).collect();
            contenders.sort_by_key(|contender| contender.index);
        };

        cheaters.extend(self.announce(&mut ranks, sink)?);
        let sorted_names = |players: &[usize]| {
            let mut names: Vec<_> = players
                .iter()
                .map(|&player| plan.name(player).to_owned())
                .collect();
            names.sort();
            names
        };
        let winners = ranks
            .iter()
            .filter(|rank| !rank.is_empty())
            .map(|rank| sorted_names(&indices(rank)));
        Ok(Ranking {
            forced: Vec::new(),
            winners: winners.collect(),
            cheaters: sorted_names(&cheaters),
            held: sorted_names(&held),
            summary,
        })
    }

    /// Opens a knockout. Removes and returns those that fail the call.
    fn greet(
        &self,
        contenders: &mut Vec<Contender<'a>>,
        call: &Call,
        sink: &mut dyn Sink,
    ) -> Result<Vec<usize>> {
        let greet = |mut contender: Contender<'a>| {
            let fault = self.inform(&mut contender, call)?;
            Ok((contender, fault))
        };
        let everyone = std::mem::take(contenders).into_iter();
        let mut failed = Vec::new();
        self.workers.run(everyone, greet, |(contender, fault)| {
            let player = contender.index;
            match fault {
                None => contenders.push(contender),
                Some(fault) => {
                    failed.push(player);
                    sink.event(&Event::Greeting { player, fault })?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(failed)
    }

    fn play_table(
        &self,
        mut seated: Vec<Contender<'a>>,
        number: u64,
        round: u32,
        is_final: bool,
    ) -> Result<TableResult<'a>> {
        let plan = self.plan;
        let table = Table {
            player_seeds: seated
                .iter()
                .map(|contender| seeds::lifelong(plan, contender.index))
                .collect::<Vec<_>>(),
            ..Table::new(
                plan.seed,
                number,
                round,
                indices(&seated),
                plan.rules.only_variant(&plan.options),
            )
        };
        let teams = seated.iter_mut().map(|contender| self.team(contender));
        let mut teams = teams.collect::<Result<Vec<_>>>()?;
        let (record, finished) = match table.play_with(self.referee, &mut teams) {
            Ok(played) => played,
            Err(error) => {
                let broken = self.on_break.handle(&table, error)?;
                // The others go on, as fresh players, since theirs are in the middle of a game.
                let going_on = broken.unheld_seats().into_iter();
                let fresh = going_on.map(|seat| Contender::new(table.players[seat]));
                return Ok(TableResult {
                    survivors: vec![fresh.collect()],
                    event: Event::Broken(broken),
                    summary: Map::new(),
                });
            }
        };
        let summary = match plan.format {
            Format::Single => finished.summary(
                &table
                    .players
                    .iter()
                    .map(|&player| plan.name(player))
                    .collect::<Vec<_>>(),
            ),
            _ => Map::new(),
        };

        let mut seated: Vec<_> = seated.into_iter().map(Some).collect();
        let mut rank =
            |seats: &Vec<usize>| seats.iter().flat_map(|&seat| seated[seat].take()).collect();
        let mut survivors: Ranks = record.outcome.ranks.iter().map(&mut rank).collect();
        if !is_final {
            let going_on = plan.rules.ranks_that_go_on().min(survivors.len());
            for mut loser in survivors.split_off(going_on).into_iter().flatten() {
                // The player is out already, so its answer changes nothing.
                if let Some(call) = plan.rules.closing_call(false) {
                    self.inform(&mut loser, &call)?;
                }
            }
        }
        Ok(TableResult {
            event: Event::Game(record),
            survivors,
            summary,
        })
    }

    /// Tells everyone in the result whether they won. Removes and returns those that fail the call.
    fn announce(&self, ranks: &mut Ranks<'a>, sink: &mut dyn Sink) -> Result<Vec<usize>> {
        let mut failed = Vec::new();
        for (place, rank) in ranks.iter_mut().enumerate() {
            let Some(call) = self.plan.rules.closing_call(place == 0) else {
                break;
            };
            for mut contender in std::mem::take(rank) {
                let player = contender.index;
                match self.inform(&mut contender, &call)? {
                    None => rank.push(Contender::new(player)),
                    Some(fault) => {
                        failed.push(player);
                        sink.event(&Event::Farewell { player, fault })?;
                    }
                }
            }
        }
        Ok(failed)
    }

    /// Makes a call that opens or closes the tournament. Returns the fault, if it fails.
    fn inform(&self, contender: &mut Contender<'a>, call: &Call) -> Result<Option<Fault>> {
        let exchange = self.referee.inform(self.team(contender)?, call)?;
        Ok(exchange.reply.err())
    }

    fn team<'c>(&self, contender: &'c mut Contender<'a>) -> Result<&'c mut Team<'a>> {
        let team = match contender.team.take() {
            Some(team) => team,
            None => {
                let seed = seeds::lifelong(self.plan, contender.index);
                let setup = Setup::new(self.referee.game, &self.plan.options, seed);
                Team::new(self.roster, contender.index, &setup, &self.plan.rules)?
            }
        };
        Ok(contender.team.insert(team))
    }
}

impl Contender<'_> {
    fn new(index: usize) -> Self {
        Contender { index, team: None }
    }
}

/// Leaves `seated` contenders, and returns the rest: the youngest of those who have sat out least.
fn take_byes<'a>(
    contenders: &mut Vec<Contender<'a>>,
    seated: usize,
    byes: &mut [u32],
) -> Vec<Contender<'a>> {
    contenders.sort_by_key(|contender| (Reverse(byes[contender.index]), contender.index));
    let resting = contenders.split_off(seated);
    for contender in &resting {
        byes[contender.index] += 1;
    }
    contenders.sort_by_key(|contender| contender.index);
    resting
}

fn indices(contenders: &[Contender]) -> Vec<usize> {
    contenders.iter().map(|contender| contender.index).collect()
}
