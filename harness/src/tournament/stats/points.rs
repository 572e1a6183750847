//! Mean scores, in a game that has scores.

use super::round;
use crate::game::Outcome;

/// Means are rounded to this many places, so that the order of summing cannot part two equals.
const PLACES: u32 = 6;

#[derive(Clone, Debug)]
pub struct Points {
    by_player: Vec<Sum>,
    /// The lowest score that anyone made fairly. A forfeit counts as this.
    lowest: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    total: f64,
    squares: f64,
    scores: u64,
    forfeits: u64,
}

impl Points {
    pub fn new(players: usize) -> Points {
        Points {
            by_player: vec![Sum::default(); players],
            lowest: None,
        }
    }

    /// A game that a fault cut short counts only for the cheaters.
    pub fn add(&mut self, players: &[usize], outcome: &Outcome, count: u64) {
        for (seat, &player) in players.iter().enumerate() {
            let sum = &mut self.by_player[player];
            if outcome.place(seat).is_none() {
                sum.forfeits += count;
            } else if let Some(score) = outcome.scores.get(seat).and_then(|it| it.as_f64()) {
                sum.total += score * count as f64;
                sum.squares += score * score * count as f64;
                sum.scores += count;
                self.lowest = Some(self.lowest.map_or(score, |lowest| lowest.min(score)));
            }
        }
    }

    /// The mean and its standard error, which takes at least two games.
    pub fn estimate(&self, player: usize) -> Option<(f64, f64)> {
        let (sum, mean) = (self.by_player[player], self.mean(player)?);
        let games = (sum.scores + sum.forfeits) as f64;
        let squares = sum.squares + self.lowest?.powi(2) * sum.forfeits as f64;
        let spread = (squares / games - mean * mean).max(0.0);
        (games > 1.0).then(|| (mean, (spread / (games - 1.0)).sqrt()))
    }

    pub fn mean(&self, player: usize) -> Option<f64> {
        let sum = self.by_player[player];
        let (total, games) = (
            sum.total + self.lowest? * sum.forfeits as f64,
            sum.scores + sum.forfeits,
        );
        (games > 0).then(|| round(total / games as f64, PLACES))
    }
}
