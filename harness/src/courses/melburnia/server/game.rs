//! What the league remembers of one game.

use serde::Serialize;
use xadmin_rules::Seat;
use xadmin_rules::melburnia::Condition;

use crate::record::GameRecord;

/// How a game went for one player. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatResult {
    Missed = 0,
    Met = 1,
    Forfeited = 2,
    /// Only its opponent forfeited, so its condition was not judged.
    Spared = 3,
}

impl SeatResult {
    pub const ALL: [SeatResult; 4] = [
        SeatResult::Missed,
        SeatResult::Met,
        SeatResult::Forfeited,
        SeatResult::Spared,
    ];

    pub fn of(record: &GameRecord, seat: Seat) -> SeatResult {
        match record.outcome.goals.get(seat) {
            Some(goal) if goal.met => SeatResult::Met,
            Some(_) => SeatResult::Missed,
            None if record.ejections.iter().any(|it| it.seat == seat) => SeatResult::Forfeited,
            None => SeatResult::Spared,
        }
    }
}

/// Seen from one side: that player comes first in both arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    pub conditions: [Condition; 2],
    pub seat_results: [SeatResult; 2],
}

impl Game {
    pub fn reversed(mut self) -> Game {
        self.conditions.reverse();
        self.seat_results.reverse();
        self
    }

    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self) -> u8 {
        match self.seat_results {
            [SeatResult::Forfeited, _] | [SeatResult::Missed, SeatResult::Met] => 0,
            [SeatResult::Spared, _] | [SeatResult::Met, SeatResult::Missed] => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// These are among the losses.
    pub forfeits: u64,
}

impl Results {
    pub fn count(&mut self, game: Game) {
        match game.half_points() {
            2 => self.wins += 1,
            1 => self.draws += 1,
            _ => self.losses += 1,
        }
        self.forfeits += u64::from(game.seat_results[0] == SeatResult::Forfeited);
    }

    pub fn add(&mut self, more: Results) {
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
        self.forfeits += more.forfeits;
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, where a draw is half a win.
    pub fn score(&self) -> Option<f64> {
        let half_points = 2 * self.wins + self.draws;
        (self.games() > 0).then(|| half_points as f64 / (2 * self.games()) as f64)
    }
}
