//! What the league remembers of one game.

use serde::Serialize;
use xadmin_rules::Seat;
use xadmin_rules::melburnia::Condition;

use crate::record::GameRecord;

/// How a game went for one player. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Missed = 0,
    Met = 1,
    Forfeited = 2,
    /// Only its opponent forfeited, so its condition was not judged.
    Spared = 3,
}

impl Fate {
    pub const ALL: [Fate; 4] = [Fate::Missed, Fate::Met, Fate::Forfeited, Fate::Spared];

    pub fn of(record: &GameRecord, seat: Seat) -> Fate {
        match record.outcome.goals.get(seat) {
            Some(goal) if goal.met => Fate::Met,
            Some(_) => Fate::Missed,
            None if record.ejections.iter().any(|it| it.seat == seat) => Fate::Forfeited,
            None => Fate::Spared,
        }
    }
}

/// Seen from one side: that player comes first in both arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    pub conditions: [Condition; 2],
    pub fates: [Fate; 2],
}

impl Game {
    pub fn reversed(mut self) -> Game {
        self.conditions.reverse();
        self.fates.reverse();
        self
    }

    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self) -> u8 {
        match self.fates {
            [Fate::Forfeited, _] | [Fate::Missed, Fate::Met] => 0,
            [Fate::Spared, _] | [Fate::Met, Fate::Missed] => 2,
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
        self.forfeits += u64::from(game.fates[0] == Fate::Forfeited);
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
