//! A duel: pairs of games that differ only in who sits where, and when to stop playing them. The
//! schedule is frozen, as a league's is.

use std::ops::ControlFlow;

use xadmin_game::{Options, Rng};

use super::league::MAX_GAMES;
use super::seeds;
use super::stats::{Decision, DuelReport, Finish, Repetition, SequentialTest};
use super::table::Table;
use crate::error::{Error, Result};
use crate::game::{Game, League, Outcome};
use crate::record::{GameRecord, Plan};

/// The challenger's index among the plan's players.
pub const NEW: usize = 0;
/// The index of the strategy that it is measured against.
pub const OLD: usize = 1;
/// The index of the player that fills any other seat.
pub const HOUSE: usize = 2;

/// How often the first round must come again before a duel stops for that.
const REPEATS: u64 = 2;
/// The same for a game of fewer than [`FEW_MOVES`], which players that use chance often repeat.
const REPEATS_OF_A_SMALL_GAME: u64 = 20;
const FEW_MOVES: u64 = 6;
/// With how many other seeds a game's moves are tried, to learn whether chance has a part in it.
const OTHER_SEEDS: u64 = 20;

/// The games of a duel. Pair `k` is games `2k − 1` and `2k`, and is their `round`.
#[derive(Clone, Debug)]
pub struct DuelSchedule {
    seed: u64,
    pairs: u64,
    /// Who sits where in a pair's first game, and its options.
    settings: Vec<(Vec<usize>, Options)>,
}

impl DuelSchedule {
    /// Returns a duel's schedule. Without `max_games` the schedule is as good as endless: the
    /// sequential test ends a duel.
    pub fn new(plan: &Plan, shape: League) -> Result<DuelSchedule> {
        // At a table of two, the second game of a pair has the only other seating.
        let seatings = if shape.table_size == 2 {
            1
        } else {
            shape.table_size
        };
        let mut settings = Vec::new();
        for turn in 0..seatings {
            let mut players = vec![NEW, OLD];
            players.resize(shape.table_size, HOUSE);
            players.rotate_right(turn);
            settings.extend(
                shape
                    .variants
                    .iter()
                    .map(|variant| (players.clone(), variant.clone())),
            );
        }
        let pairs = (plan.max_games.unwrap_or(MAX_GAMES) / 2).min(u32::MAX.into());
        if pairs == 0 {
            return Err(Error::input(
                "a duel is played in pairs of games, so it needs at least 2",
            ));
        }
        Ok(DuelSchedule {
            seed: plan.seed,
            pairs,
            settings,
        })
    }

    /// Returns the most games that may be played: always an even number.
    pub fn games(&self) -> u64 {
        2 * self.pairs
    }

    /// Returns the game with this number, from 1.
    pub fn table(&self, number: u64) -> Table {
        let [first, second] = self.pair(number.div_ceil(2));
        if number == first.number {
            first
        } else {
            second
        }
    }

    /// Returns both games of a pair, from 1. Seeds stay with the seats, so equal strategies come
    /// out level.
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

/// Takes a duel's pairs in order, and says when it is over.
pub(super) struct StoppingRule<'a> {
    game: &'a Game,
    test: SequentialTest,
    /// `None` once the game has shown that it uses chance, so that its repeats are honest.
    repetition: Option<Repetition>,
}

impl<'a> StoppingRule<'a> {
    pub fn new(game: &'a Game, test: SequentialTest) -> StoppingRule<'a> {
        StoppingRule {
            game,
            test,
            repetition: Some(Repetition::default()),
        }
    }

    /// Counts a pair. While every round has repeated the first, a verdict does not end the duel:
    /// it stands only once a game goes another way.
    pub fn add(&mut self, pair: &[GameRecord; 2]) -> Result<ControlFlow<()>> {
        let finishes = pair
            .each_ref()
            .map(|game| finish(&game.players, &game.outcome));
        let mut is_over = self.test.add(finishes) != Decision::Undecided;
        if let Some(repetition) = &mut self.repetition {
            let was_evident = repetition.is_evident();
            for game in pair {
                repetition.add(game);
            }
            if !was_evident && repetition.is_evident() && depends_on_seed(self.game, pair)? {
                self.repetition = None;
            } else if repetition.is_suspected() {
                let needed = if repetition.moves_per_game() < FEW_MOVES {
                    REPEATS_OF_A_SMALL_GAME
                } else {
                    REPEATS
                };
                // Games that end before any move would never make a repetition evident.
                let is_telling = repetition.is_evident() || is_over;
                is_over = is_telling && repetition.repeated_rounds() >= needed;
            }
        }
        Ok(if is_over {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    pub fn report(&self) -> DuelReport {
        let report = self.test.report();
        if !self.repetition.as_ref().is_some_and(Repetition::is_evident) {
            return report;
        }
        DuelReport {
            verdict: Decision::Repeats,
            interval: [0.0, 1.0],
            statistic: 0.0,
            ..report
        }
    }
}

/// Whether the moves of one of these games give another result, or none, from some other seed.
fn depends_on_seed(game: &Game, records: &[GameRecord]) -> Result<bool> {
    for record in records {
        let mut trial = record.clone();
        for other in 1..=OTHER_SEEDS {
            trial.seed = seeds::game(record.seed, other);
            match trial.verify(&game.rules, Some(game)) {
                Ok(()) => {}
                Err(Error::Input(_) | Error::Game(_)) => return Ok(true),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(false)
}

/// Returns where NEW finished against OLD in one game; `players` is by seat. Two forfeits are
/// level.
pub fn finish(players: &[usize], outcome: &Outcome) -> Finish {
    let place = |player| {
        let seat = players.iter().position(|&seated| seated == player);
        seat.and_then(|seat| outcome.place(seat))
            .unwrap_or(usize::MAX)
    };
    Finish::of(place(NEW), place(OLD))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::tournament::league::tests::{circle, pairs, plan, variant};

    #[test]
    fn a_pair_differs_only_in_where_new_and_old_sit() {
        for shape in [pairs(), circle(3)] {
            let schedule = DuelSchedule::new(&plan(3, 1, None), shape).unwrap();
            for pair in [1, 2, 3, 50, schedule.games() / 2] {
                let [mut first, second] = [2 * pair - 1, 2 * pair].map(|n| schedule.table(n));
                let seat = |player| first.players.iter().position(|&p| p == player).unwrap();
                let new = seat(NEW);
                let old = seat(OLD);
                first.players.swap(new, old);
                first.number += 1;
                assert_eq!(first, second);
                assert_eq!((second.number, second.round.into()), (2 * pair, pair));
            }
        }
    }

    #[test]
    fn each_block_has_every_setting_once_in_a_frozen_order() {
        let schedule = DuelSchedule::new(&plan(2, 1, None), pairs()).unwrap();
        let variants: Vec<_> = (1..=98)
            .map(|pair| variant(&schedule.pair(pair)[0]))
            .collect();
        for block in variants.chunks(49) {
            assert_eq!(BTreeSet::from_iter(block).len(), 49);
        }
        assert_eq!(variants[46..52], [43, 3, 47, 4, 20, 22]);

        let schedule = DuelSchedule::new(&plan(3, 1, None), circle(3)).unwrap();
        let house = |pair| {
            schedule.pair(pair)[0]
                .players
                .iter()
                .position(|&p| p == HOUSE)
        };
        assert_eq!(
            (1..=9).filter_map(house).collect::<Vec<_>>(),
            [0, 2, 1, 2, 0, 1, 1, 2, 0]
        );
    }

    #[test]
    fn a_cap_counts_whole_pairs() {
        let games = |cap| DuelSchedule::new(&plan(2, 1, Some(cap)), pairs()).map(|s| s.games());
        assert_eq!([games(2), games(7)], [Ok(2), Ok(6)]);
        assert!(matches!(games(1), Err(Error::Input(_))));
    }

    #[test]
    fn only_new_and_old_are_compared() {
        let check = |ranks: &[&[usize]], expected| {
            let ranks = ranks.iter().map(|rank| rank.to_vec()).collect();
            let outcome = Outcome {
                ranks,
                ..Outcome::default()
            };
            assert_eq!(finish(&[OLD, HOUSE, NEW], &outcome), expected);
        };
        check(&[&[1], &[2], &[0]], Finish::Ahead);
        check(&[&[1], &[0, 2]], Finish::Level);
        check(&[&[1], &[0]], Finish::Behind);
        check(&[&[1]], Finish::Level);
    }
}
