//! The games that two players are to have. This must never change, since only its number says who
//! sat where in a stored game.

use xadmin_game::{Options, Seat};

use super::course::{Axes, Course};
use super::entry::{PlayerId, PlayerPair};
use crate::game::Rules;
use crate::record::Plan;

/// The seats and the variant of each game that a pair is to have.
#[derive(Clone)]
pub struct PairSchedule {
    pub course: &'static dyn Course,
    pub seats: usize,
    /// Each is a complete set of options.
    pub variants: Vec<Options>,
    /// The game's own variants, which are all that trials and practice games use.
    pub public_variants: Vec<Options>,
    /// Whether each variant is private, which is to say not among the game's own.
    pub private: Vec<bool>,
    pub rounds: u32,
}

impl PairSchedule {
    pub fn new(course: &'static dyn Course, plan: &Plan, public_rules: &Rules) -> PairSchedule {
        let shape = plan.rules.league(&plan.options);
        let public_variants = public_rules.league(&plan.options).variants;
        let is_private = |variant: &Options| !public_variants.contains(variant);
        PairSchedule {
            course,
            private: shape.variants.iter().map(is_private).collect(),
            seats: shape.table_size,
            variants: shape.variants,
            public_variants,
            rounds: plan.rounds,
        }
    }

    pub fn axes(&self) -> Axes {
        self.course.axes(&self.private, self.seats)
    }

    /// Returns how many games a pair has in a round. Under each variant, the pair goes once round
    /// the table, and changes places at each stop.
    pub fn games_per_round(&self) -> u32 {
        (2 * self.stops() * self.variants.len()) as u32
    }

    pub fn games_per_pair(&self) -> u32 {
        self.rounds.saturating_mul(self.games_per_round())
    }

    /// Returns how many stops a pair makes on its way round. At a table of two, changing places is
    /// going round.
    fn stops(&self) -> usize {
        if self.seats == 2 { 1 } else { self.seats }
    }

    /// Returns how many times the pair has gone round the table, plus an offset from their ids. The
    /// offset starts each pair on another variant, which balances a newcomer's results sooner.
    fn lap(&self, [older, newer]: PlayerPair, number: u32) -> usize {
        number as usize / 2 / self.stops() + older as usize + newer as usize
    }

    pub fn variant(&self, pair: PlayerPair, number: u32) -> usize {
        let usual = || self.lap(pair, number) % self.variants.len();
        self.course.variant(pair, number).unwrap_or_else(usual)
    }

    /// Returns the players by seat. The `others` take the seats that the pair leaves.
    pub fn seated(&self, pair: PlayerPair, number: u32, others: &[PlayerId]) -> Vec<PlayerId> {
        let gap = self.lap(pair, number) % (self.seats - 1);
        let swap = number as usize % 2;
        let mut players = Vec::with_capacity(self.seats);
        players.push(pair[swap]);
        players.extend(others);
        players.insert(1 + gap, pair[1 - swap]);
        let stop: Seat = number as usize / 2 % self.stops();
        players.rotate_right(stop);
        players
    }
}
