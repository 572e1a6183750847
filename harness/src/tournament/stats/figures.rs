//! The units and roundings that all the statistics share.

use std::cmp::Ordering;

/// Elo points in one unit of log-odds.
pub(super) const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// Where a player finished against one rival in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Behind,
    Level,
    Ahead,
}

impl Finish {
    /// Returns the finish from the two places, where lower is better.
    pub fn of(place: usize, rival: usize) -> Finish {
        match place.cmp(&rival) {
            Ordering::Less => Finish::Ahead,
            Ordering::Equal => Finish::Level,
            Ordering::Greater => Finish::Behind,
        }
    }

    pub(super) fn half_points(self) -> u8 {
        match self {
            Finish::Behind => 0,
            Finish::Level => 1,
            Finish::Ahead => 2,
        }
    }
}

/// Returns `part / whole` to three places, halves up, in exact arithmetic. `None` for a share of
/// nothing.
pub(super) fn share(part: u128, whole: u128) -> Option<f64> {
    let thousandths = (2000 * part + whole).checked_div(2 * whole)?;
    Some(thousandths as f64 / 1000.0)
}

/// Rounds to `places` decimal places, halves away from zero, and never -0.0.
pub(super) fn round(value: f64, places: u32) -> f64 {
    let scale = f64::from(10u32.pow(places));
    (value * scale).round() / scale + 0.0
}

/// Returns the expected score of a player that leads by these log-odds.
pub(super) fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
