//! Which places a player could have. Only differences between two players count, so a third that
//! wins or loses every game changes little, whatever it does to the ratings' intervals.

use super::interval::{UNSEEN_NOISE, surprises};
use super::rating::{Rating, Z_95};
use super::results::ResultCounts;

/// A larger league gets no places, since their cost is the square of the number of players.
pub(super) const MOST_PLAYERS: usize = 1000;

/// What players are ranked by.
pub(super) struct Merits {
    /// `None` for a player of which too little is known.
    pub means: Vec<Option<f64>>,
    pub covariances: Vec<Vec<f64>>,
}

impl Merits {
    /// Returns the merits from each player's score. A game's noise is what the ratings do not
    /// explain. `games` and `scores` are by player.
    pub fn of_scores(
        results: &ResultCounts,
        ratings: &[Rating],
        games: &[f64],
        scores: Vec<Option<f64>>,
    ) -> Merits {
        let strengths: Vec<_> = ratings.iter().map(|rating| rating.strength).collect();
        let mut covariances = vec![vec![0.0; games.len()]; games.len()];
        for (player, row) in covariances.iter_mut().enumerate() {
            row[player] = UNSEEN_NOISE / games[player].max(1.0).powi(2);
        }
        for (result, &count) in results {
            let surprises = surprises(result, &strengths);
            for (one, first) in result.iter().map(|placing| placing.player).zip(&surprises) {
                for (other, second) in result.iter().map(|placing| placing.player).zip(&surprises) {
                    covariances[one][other] +=
                        count as f64 * first * second / (games[one] * games[other]);
                }
            }
        }
        Merits {
            means: scores,
            covariances,
        }
    }

    /// Returns the merits from each mean and its standard error. In the games that two share, one's
    /// gain is taken to be the other's loss, which is the worst case.
    pub fn of_points(
        results: &ResultCounts,
        games: &[f64],
        points: &[Option<(f64, f64)>],
    ) -> Merits {
        let error = |player: usize| points[player].map_or(0.0, |estimate| estimate.1);
        let mut covariances = vec![vec![0.0; games.len()]; games.len()];
        for (result, &count) in results {
            for one in result.iter().map(|placing| placing.player) {
                for other in result.iter().map(|placing| placing.player) {
                    let share = count as f64 / (games[one] * games[other]).sqrt();
                    let correlation = if one == other { share } else { -share };
                    covariances[one][other] += correlation * error(one) * error(other);
                }
            }
        }
        let means = points
            .iter()
            .map(|point| point.map(|(mean, _)| mean))
            .collect();
        Merits { means, covariances }
    }

    /// Returns a player's best and worst place. The best is behind all that surely beat it, and the
    /// worst ahead of all that it surely beats. A rival of which too little is known is taken to
    /// stay where it is.
    pub fn places(&self, player: usize, order: &[usize]) -> [usize; 2] {
        if self.means[player].is_none() {
            return [1, order.len()];
        }
        let at = order.iter().position(|&other| other == player).unwrap_or(0);
        let is_unknown = |rival: usize| self.means[rival].is_none();
        let stays_above = |&&rival: &&usize| is_unknown(rival) || self.surely_leads(rival, player);
        let stays_below = |&&rival: &&usize| is_unknown(rival) || self.surely_leads(player, rival);
        let above = order[..at].iter().filter(stays_above).count();
        let below = order[at + 1..].iter().filter(stays_below).count();
        [1 + above, order.len() - below]
    }

    fn surely_leads(&self, one: usize, other: usize) -> bool {
        let (Some(first), Some(second)) = (self.means[one], self.means[other]) else {
            return false;
        };
        let noise = &self.covariances;
        let variance = noise[one][one] + noise[other][other] - 2.0 * noise[one][other];
        first - second > Z_95 * variance.max(0.0).sqrt()
    }
}
