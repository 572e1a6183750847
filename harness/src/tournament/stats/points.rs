//! Mean scores, in a game that has scores.

use std::collections::BTreeMap;

use super::figures::round;
use crate::game::Outcome;

/// Means are rounded to this many places, so that the order of summing cannot part two equals.
const PLACES: u32 = 6;

/// The sums from which each player's mean score follows.
#[derive(Clone, Debug)]
pub struct Points {
    by_player: Vec<Sum>,
    /// The same for each set of players that met, in order, so that one's games can be taken out.
    by_table: BTreeMap<Box<[usize]>, Box<[Sum]>>,
    /// All the scores that were made fairly.
    whole: Sum,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    total: f64,
    squares: f64,
    scores: u64,
    forfeits: u64,
    /// The lowest of the scores and 0.
    floor: f64,
}

impl Points {
    pub fn new(players: usize) -> Points {
        Points {
            by_player: vec![Sum::default(); players],
            by_table: BTreeMap::new(),
            whole: Sum::default(),
        }
    }

    /// Counts a game `count` times. One that a fault cut short counts only for the cheaters.
    pub fn add(&mut self, players: &[usize], outcome: &Outcome, count: u64) {
        let mut seats: Vec<usize> = (0..players.len()).collect();
        seats.sort_by_key(|&seat| players[seat]);
        let table = seats.iter().map(|&seat| players[seat]).collect();
        let empty = || vec![Sum::default(); players.len()].into();
        let sums = self.by_table.entry(table).or_insert_with(empty);
        for (seat, at_table) in seats.into_iter().zip(sums) {
            let sum = Sum::of(outcome, seat, count);
            at_table.add(&sum);
            self.by_player[players[seat]].add(&sum);
            self.whole.add(&sum);
        }
    }

    /// Takes out every game that `player` was in.
    pub fn remove(&mut self, player: usize) {
        self.by_table.retain(|table, _| !table.contains(&player));
        self.by_player.fill(Sum::default());
        self.whole = Sum::default();
        for (table, sums) in &self.by_table {
            for (&player, sum) in table.iter().zip(sums) {
                self.by_player[player].add(sum);
                self.whole.add(sum);
            }
        }
    }

    /// Returns the mean and its standard error, which takes at least two games.
    pub fn estimate(&self, player: usize) -> Option<(f64, f64)> {
        let sum = self.by_player[player];
        let mean = self.mean(player)?;
        let games = (sum.scores + sum.forfeits) as f64;
        let squares = sum.squares + self.for_a_forfeit()?.powi(2) * sum.forfeits as f64;
        let spread = (squares / games - mean * mean).max(0.0);
        (games > 1.0).then(|| (mean, (spread / (games - 1.0)).sqrt()))
    }

    pub fn mean(&self, player: usize) -> Option<f64> {
        let sum = self.by_player[player];
        let total = sum.total + self.for_a_forfeit()? * sum.forfeits as f64;
        let games = sum.scores + sum.forfeits;
        (games > 0).then(|| round(total / games as f64, PLACES))
    }

    /// Returns what a forfeit counts as: 0, or the lowest score that anyone made if that is less.
    /// The lowest alone would not do, since a player could forfeit just the games that would lower
    /// it.
    fn for_a_forfeit(&self) -> Option<f64> {
        (self.whole.scores > 0).then_some(self.whole.floor)
    }
}

impl Sum {
    fn of(outcome: &Outcome, seat: usize, count: u64) -> Sum {
        let mut sum = Sum::default();
        if outcome.place(seat).is_none() {
            sum.forfeits = count;
        } else if let Some(score) = outcome.scores.get(seat).and_then(|score| score.as_f64()) {
            sum.total = score * count as f64;
            sum.squares = score * score * count as f64;
            sum.scores = count;
            sum.floor = score.min(0.0);
        }
        sum
    }

    fn add(&mut self, other: &Sum) {
        self.total += other.total;
        self.squares += other.squares;
        self.scores += other.scores;
        self.forfeits += other.forfeits;
        self.floor = self.floor.min(other.floor);
    }
}
