//! The results of games, reduced to who finished where.

use std::collections::BTreeMap;

use super::figures::Finish;

/// The place of a player that forfeited: behind all others.
pub(super) const FORFEIT: usize = usize::MAX;

/// One player's part in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placing {
    pub player: usize,
    /// From 0, the best.
    pub place: usize,
}

/// How often each result occurred. A result is sorted by player, so seating makes no new one.
pub(super) type ResultCounts = BTreeMap<Box<[Placing]>, u64>;

impl Placing {
    pub fn scored_against(&self, rival: &Placing) -> Finish {
        match self.place {
            FORFEIT => Finish::Behind,
            place => Finish::of(place, rival.place),
        }
    }
}

/// Returns every two seats of a game, the first's points against the second, and the weight that
/// makes each player's comparisons add up to one game.
pub(super) fn comparisons(result: &[Placing]) -> impl Iterator<Item = ([usize; 2], f64, f64)> {
    let seats = result.len();
    (0..seats).flat_map(move |one| {
        (one + 1..seats).map(move |other| {
            let finish = Finish::of(result[one].place, result[other].place);
            let points = f64::from(finish.half_points()) / 2.0;
            ([one, other], points, 1.0 / (seats - 1) as f64)
        })
    })
}
