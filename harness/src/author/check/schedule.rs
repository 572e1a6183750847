//! The games of a check, ordered so that the first few already cover every seat and condition.

use xadmin_game::{Format, Options};

use super::{Check, HOUSE};
use crate::author::probe::SUBJECT;
use crate::game::League;
use crate::tournament::{Table, league};

/// The tables of a check.
pub struct CheckSchedule {
    /// A table's size, and the strategy's seat at it.
    seatings: Vec<(usize, usize)>,
    variants: Vec<Options>,
    games: u64,
    /// How many games one player has.
    lifetime: u64,
    seed: u64,
}

impl CheckSchedule {
    pub fn new(check: &Check) -> CheckSchedule {
        let rules = &check.game.rules;
        let League {
            table_size,
            variants,
        } = rules.league(check.options);
        let sizes = if check.every_size {
            rules.seats()
        } else {
            table_size..=table_size
        };
        let seats = |size| (0..size).map(move |seat| (size, seat));
        // A knockout keeps its players, so one must be able to begin a second game.
        let has_knockouts = rules.formats().contains(&Format::Knockout);
        CheckSchedule {
            seatings: sizes.flat_map(seats).collect(),
            variants,
            games: check.games,
            lifetime: if has_knockouts { 2 } else { 1 },
            seed: check.seed,
        }
    }

    /// Returns, for each player in turn, its games.
    pub fn lifetimes(&self) -> impl Iterator<Item = Vec<Table>> + Send {
        (1..=self.games)
            .step_by(self.lifetime as usize)
            .map(|first| {
                let last = self.games.min(first + self.lifetime - 1);
                (first..=last).map(|number| self.table(number)).collect()
            })
    }

    fn table(&self, number: u64) -> Table {
        let index = (number - 1) as usize;
        let (size, seat) = self.seatings[index % self.seatings.len()];
        let mut players = vec![HOUSE; size];
        players[seat] = SUBJECT;
        let variant = diagonal(index / self.seatings.len(), self.variants.len());
        Table::new(
            self.seed,
            number,
            1,
            players,
            self.variants[variant].clone(),
        )
    }
}

/// Returns which of `count` variants to try at this step. They may be a square of one seat's
/// condition by the other's, so this walks down its diagonals.
pub fn diagonal(step: usize, count: usize) -> usize {
    step * league::full_stride(count.isqrt() + 1, count) % count
}
