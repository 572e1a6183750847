//! The games of a check, ordered so that the first few already cover every seat and condition.

use std::ops::RangeInclusive;

use xadmin_rules::{Format, League, Options};

use super::{Check, HOUSE};
use crate::author::probe::SUBJECT;
use crate::tournament::Table;

pub struct Schedule {
    /// A table's size, and the strategy's seat at it.
    seatings: Vec<(usize, usize)>,
    variants: Vec<Options>,
    games: u64,
    /// How many games one player has.
    career: u64,
    seed: u64,
}

impl Schedule {
    pub fn new(check: &Check) -> Schedule {
        let rulebook = check.rulebook;
        let (sizes, variants): (RangeInclusive<usize>, _) = match rulebook.league(check.options) {
            League::Circle { table_size } if !check.every_size => {
                (table_size..=table_size, vec![check.options.clone()])
            }
            League::Circle { .. } => (rulebook.seats(), vec![check.options.clone()]),
            League::Pairs { variants } => (2..=2, variants),
        };
        let seats = |size| (0..size).map(move |seat| (size, seat));
        // A knockout keeps its players, so one must be able to begin a second game.
        let has_knockouts = rulebook.formats().contains(&Format::Knockout);
        Schedule {
            seatings: sizes.flat_map(seats).collect(),
            variants,
            games: check.games,
            career: if has_knockouts { 2 } else { 1 },
            seed: check.seed,
        }
    }

    /// For each player in turn, its games.
    pub fn careers(&self) -> impl Iterator<Item = Vec<Table>> + Send {
        (1..=self.games).step_by(self.career as usize).map(|first| {
            let last = self.games.min(first + self.career - 1);
            (first..=last).map(|number| self.table(number)).collect()
        })
    }

    fn table(&self, number: u64) -> Table {
        let index = (number - 1) as usize;
        let (size, seat) = self.seatings[index % self.seatings.len()];
        let mut players = vec![HOUSE.1; size];
        players[seat] = SUBJECT;
        // Variants are a square of one seat's condition by the other's: walk down its diagonals.
        let stride = self.variants.len().isqrt() + 1;
        let variant = index / self.seatings.len() * stride % self.variants.len();
        Table::new(
            self.seed,
            number,
            1,
            players,
            self.variants[variant].clone(),
        )
    }
}
