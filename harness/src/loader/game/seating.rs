//! Which entrant has which of a game's seats. The engine counts a whole side as one seat.

use serde_json::Number;
use xadmin_game::Seat;

use crate::game::Description;

/// The game's own seats, grouped by the entrant that has them.
pub struct Seating {
    /// The game's own seats of each entrant.
    sides: Vec<Vec<usize>>,
}

impl Seating {
    pub fn new(description: &Description, entrants: usize) -> Seating {
        let mut sides = description.sides.clone();
        if sides.is_empty() {
            sides = (0..entrants).map(|seat| vec![seat]).collect();
        }
        Seating { sides }
    }

    /// Returns how many seats the game itself has.
    pub fn seats(&self) -> usize {
        self.sides.iter().map(Vec::len).sum()
    }

    pub fn seats_of(&self, side: Seat) -> &[usize] {
        &self.sides[side]
    }

    /// Returns the side that has one of the game's seats, and that seat's place in the side.
    pub fn side_of(&self, seat: u64) -> Option<(Seat, usize)> {
        self.sides.iter().enumerate().find_map(|(side, seats)| {
            let member = seats.iter().position(|&own| own as u64 == seat)?;
            Some((side, member))
        })
    }

    /// Returns each side's score, which is the mean of its seats'.
    pub fn scores_by_side(&self, scores: &[Number]) -> Vec<Number> {
        let mean = |seats: &Vec<usize>| {
            let first = &scores[seats[0]];
            if seats.iter().all(|&seat| scores[seat] == *first) {
                return first.clone();
            }
            let sum: f64 = seats.iter().filter_map(|&seat| scores[seat].as_f64()).sum();
            Number::from_f64(sum / seats.len() as f64).unwrap_or_else(|| first.clone())
        };
        self.sides.iter().map(mean).collect()
    }
}
