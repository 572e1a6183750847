//! Runs a knockout or a single game: the formats in which a player lives until it goes out.

use std::ops::ControlFlow;

use serde_json::Map;
use xadmin_rules::{Format, Rulebook};

use super::knockout::{self, RANKS_THAT_GO_ON, Round};
use super::{Runner, Table, seeds};
use crate::error::Result;
use crate::loader::{Player, Setup};
use crate::record::{Event, GameRecord, Ranking, Sink, retrace};
use crate::referee;

/// An entrant who is still in. Its player is created when it is first needed.
struct Contender<'a> {
    index: usize,
    player: Option<Box<dyn Player + 'a>>,
}

type Ranks<'a> = Vec<Vec<Contender<'a>>>;

struct Administrator<'a> {
    runner: &'a Runner<'a>,
    rulebook: &'static dyn Rulebook,
}

pub fn run(runner: &Runner, sink: &mut dyn Sink) -> Result<Ranking> {
    let plan = runner.plan;
    let administrator = Administrator {
        runner,
        rulebook: plan.rulebook()?,
    };
    let mut contenders: Vec<_> = (0..plan.players.len())
        .map(|index| Contender {
            index,
            player: None,
        })
        .collect();
    let (mut round, mut games, mut previous) = (0, 0, None);
    let (mut cheaters, mut summary) = (Vec::new(), Map::new());

    let mut ranks = loop {
        let next = match plan.format {
            Format::Single => Round::Final,
            _ => knockout::next_round(contenders.len(), previous.replace(contenders.len())),
        };
        let is_final = next == Round::Final;
        let sizes = match next {
            Round::JointWinners => break vec![contenders],
            Round::Final => vec![contenders.len()],
            Round::Tables(sizes) => sizes,
        };
        round += 1;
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
        let play = |(table, number)| administrator.play(table, number, round, is_final);
        runner.workers.run(
            tables.into_iter().zip(games + 1..),
            play,
            |(game, ranks): (GameRecord, _)| {
                cheaters.extend(
                    game.ejections
                        .iter()
                        .map(|ejection| game.players[ejection.seat]),
                );
                if plan.format == Format::Single {
                    let names: Vec<_> = game
                        .players
                        .iter()
                        .map(|&player| plan.name(player))
                        .collect();
                    summary = retrace(administrator.rulebook, &game, |_, _| {})?.summary(&names);
                }
                survivors.extend(ranks);
                sink.event(&Event::Game(game)).map(ControlFlow::Continue)
            },
        )?;
        games += sizes.len() as u64;
        if is_final {
            break survivors;
        }
        contenders = survivors.into_iter().flatten().collect();
        contenders.sort_by_key(|contender| contender.index);
    };

    if administrator.rulebook.has_farewell() {
        cheaters.extend(administrator.announce(&mut ranks, sink)?);
    }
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
        winners: winners.collect(),
        cheaters: sorted_names(&cheaters),
        summary,
    })
}

impl<'a> Administrator<'a> {
    /// Plays one table. Returns the game, and the ranks that stay in.
    fn play(
        &self,
        seated: Vec<Contender<'a>>,
        number: u64,
        round: u32,
        is_final: bool,
    ) -> Result<(GameRecord, Ranks<'a>)> {
        let plan = self.runner.plan;
        let mut table = Table::new(
            plan.seed,
            number,
            round,
            indices(&seated),
            plan.options.clone(),
        );
        table.player_seeds = table
            .players
            .iter()
            .map(|&index| seeds::lifelong(plan, index))
            .collect();
        let mut players = seated
            .into_iter()
            .map(|it| self.player(it))
            .collect::<Result<Vec<_>>>()?;
        let game = table.play_with(self.rulebook, &mut players)?;

        let mut players: Vec<_> = players.into_iter().map(Some).collect();
        let mut contender = |&seat: &usize| Contender {
            index: game.players[seat],
            player: players[seat].take(),
        };
        let mut ranks: Ranks = game
            .outcome
            .ranks
            .iter()
            .map(|rank| rank.iter().map(&mut contender).collect())
            .collect();
        if !is_final {
            for loser in ranks
                .split_off(RANKS_THAT_GO_ON.min(ranks.len()))
                .into_iter()
                .flatten()
            {
                // It is out already, so its answer changes nothing.
                referee::bid_farewell(&mut *self.player(loser)?, false)?;
            }
        }
        Ok((game, ranks))
    }

    /// Tells everyone in the result whether they won. Removes and returns those that fail the call.
    fn announce(&self, ranks: &mut Ranks<'a>, sink: &mut dyn Sink) -> Result<Vec<usize>> {
        let mut failed = Vec::new();
        for (place, rank) in ranks.iter_mut().enumerate() {
            for contender in std::mem::take(rank) {
                let index = contender.index;
                match referee::bid_farewell(&mut *self.player(contender)?, place == 0)? {
                    None => rank.push(Contender {
                        index,
                        player: None,
                    }),
                    Some(fault) => {
                        failed.push(index);
                        sink.event(&Event::Farewell {
                            player: index,
                            fault,
                        })?;
                    }
                }
            }
        }
        Ok(failed)
    }

    fn player(&self, contender: Contender<'a>) -> Result<Box<dyn Player + 'a>> {
        let create = || {
            let setup = Setup::new(
                self.rulebook,
                &self.runner.plan.options,
                seeds::lifelong(self.runner.plan, contender.index),
            );
            self.runner.roster.player(contender.index, &setup)
        };
        contender.player.map_or_else(create, Ok)
    }
}

fn indices(contenders: &[Contender]) -> Vec<usize> {
    contenders.iter().map(|contender| contender.index).collect()
}
