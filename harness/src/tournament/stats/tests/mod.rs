//! The simulations print the figures in `docs/design/statistics.md` when run with `--nocapture`.

mod coverage;
mod sequential;
mod standings;

use xadmin_game::Rng;

use crate::game::Outcome;

use super::figures::{ELO, expected};
use super::*;

fn outcome(ranks: &[&[usize]]) -> Outcome {
    Outcome {
        ranks: ranks.iter().map(|rank| rank.to_vec()).collect(),
        ..Outcome::default()
    }
}

/// Returns a game with the expected score of a `lead` in Elo, and this share of the most draws it
/// allows.
fn play(rng: &mut Rng, lead: f64, draws: f64) -> Finish {
    let score = expected(lead / ELO);
    let half_of_draws = draws * score.min(1.0 - score);
    match rng.unit() {
        luck if luck < score - half_of_draws => Finish::Ahead,
        luck if luck < score + half_of_draws => Finish::Level,
        _ => Finish::Behind,
    }
}

/// Returns a finishing order in which each two seats have the odds that their Elo gives.
fn race(rng: &mut Rng, elos: impl Iterator<Item = f64>) -> Outcome {
    let time = |elo: f64| -(1.0 - rng.unit()).ln() * (-elo / ELO).exp();
    let mut times: Vec<(usize, f64)> = elos.map(time).enumerate().collect();
    times.sort_by(|a, b| a.1.total_cmp(&b.1));
    Outcome {
        ranks: times.iter().map(|&(seat, _)| vec![seat]).collect(),
        ..Outcome::default()
    }
}
