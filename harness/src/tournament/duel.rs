//! The schedule of a duel: pairs of games that differ only in who sits where. Frozen, as a league's is.

use xadmin_rules::{League, Options, Outcome, Rng};

use super::league::MAX_GAMES;
use super::stats::Finish;
use super::{Table, seeds};
use crate::error::{Error, Result};
use crate::record::Plan;

/// The challenger's index among the plan's players.
pub const NEW: usize = 0;
/// The index of the strategy that it is measured against.
pub const OLD: usize = 1;
/// The index of the player that fills any other seat.
pub const HOUSE: usize = 2;

/// Pair `k` is games `2k − 1` and `2k`, and is their `round`.
#[derive(Clone, Debug)]
pub struct Schedule {
    seed: u64,
    pairs: u64,
    /// Who sits where in a pair's first game, and its options.
    settings: Vec<(Vec<usize>, Options)>,
}

impl Schedule {
    /// Without `max_games` the schedule is as good as endless: the sequential test ends a duel.
    pub fn new(plan: &Plan, shape: League) -> Result<Schedule> {
        let settings: Vec<_> = match shape {
            League::Pairs { variants } => variants
                .into_iter()
                .map(|options| (vec![NEW, OLD], options))
                .collect(),
            League::Circle { table_size } => (0..table_size)
                .map(|turn| {
                    let mut players = vec![NEW, OLD];
                    players.resize(table_size, HOUSE);
                    players.rotate_right(turn);
                    (players, plan.options.clone())
                })
                .collect(),
        };
        let pairs = (plan.max_games.unwrap_or(MAX_GAMES) / 2).min(u32::MAX.into());
        if pairs == 0 {
            return Err(Error::input(
                "a duel is played in pairs of games, so it needs at least 2",
            ));
        }
        Ok(Schedule {
            seed: plan.seed,
            pairs,
            settings,
        })
    }

    /// The most games that may be played: always an even number.
    pub fn games(&self) -> u64 {
        2 * self.pairs
    }

    /// The game with this number, from 1.
    pub fn table(&self, number: u64) -> Table {
        let [first, second] = self.pair(number.div_ceil(2));
        if number == first.number {
            first
        } else {
            second
        }
    }

    /// Both games of a pair, from 1. Seeds stay with the seats, so equal strategies come out level.
    pub fn pair(&self, pair: u64) -> [Table; 2] {
        // Each block of pairs has every setting once, shuffled so that an early stop favours none.
        let count = self.settings.len() as u64;
        let mut order: Vec<_> = self.settings.iter().collect();
        Rng::new(seeds::derive(self.seed, "duel", &[pair.div_ceil(count)])).shuffle(&mut order);
        let (players, options) = order[((pair - 1) % count) as usize].clone();
        let first = Table::new(self.seed, 2 * pair - 1, pair as u32, players, options);
        let swap = |&player: &usize| match player {
            NEW => OLD,
            OLD => NEW,
            other => other,
        };
        let second = Table {
            number: 2 * pair,
            players: first.players.iter().map(swap).collect(),
            ..first.clone()
        };
        [first, second]
    }
}

/// Where NEW finished against OLD in one game; `players` is by seat. Two forfeits are level.
pub fn finish(players: &[usize], outcome: &Outcome) -> Finish {
    let place = |player| {
        let holds = |rank: &Vec<usize>| rank.iter().any(|&seat| players.get(seat) == Some(&player));
        outcome.ranks.iter().position(holds).unwrap_or(usize::MAX)
    };
    Finish::of(place(NEW), place(OLD))
}
