//! The variance of each rating, by the sandwich estimator. It measures the noise of whole games,
//! so draws narrow an interval and the comparisons within one game do not count as independent.

use super::figures::expected;
use super::information::{Information, add_scaled, dot};
use super::results::{Placing, ResultCounts, comparisons};

/// The most players for which the whole matrix is inverted, at a cost of their number cubed.
const EXACT_PLAYERS: usize = 300;

/// The noise of one win and one loss between equals, added to what each player has shown:
/// a run of equal results does not prove that no other can happen.
pub(super) const UNSEEN_NOISE: f64 = 0.5;

/// Returns the variance of each strength less the mean of those that have `played`.
pub(super) fn variances(
    results: &ResultCounts,
    strengths: &[f64],
    information: &Information,
    played: &[bool],
) -> Vec<f64> {
    if strengths.len() <= EXACT_PLAYERS {
        exact(results, strengths, information, played)
    } else {
        local(results, strengths, information)
    }
}

fn exact(
    results: &ResultCounts,
    strengths: &[f64],
    information: &Information,
    played: &[bool],
) -> Vec<f64> {
    let players = strengths.len();
    let field = played.iter().filter(|&&played| played).count() as f64;
    let mut noise = vec![vec![0.0; players]; players];
    for (player, row) in noise.iter_mut().enumerate() {
        // Centring takes away one part in `field` of noise that is a single player's.
        let centring = if played[player] {
            1.0 - 1.0 / field
        } else {
            1.0
        };
        row[player] = UNSEEN_NOISE / centring;
    }
    for (result, &count) in results {
        let surprises = surprises(result, strengths);
        for (one, first) in result.iter().zip(&surprises) {
            for (other, second) in result.iter().zip(&surprises) {
                noise[one.player][other.player] += count as f64 * first * second;
            }
        }
    }
    // Row i: how far one point of surprise for each player moves strength i.
    let mut influence = inverse(information);
    let mut mean = vec![0.0; players];
    for player in (0..players).filter(|&player| played[player]) {
        add_scaled(&mut mean, 1.0 / field, &influence[player]);
    }
    for player in (0..players).filter(|&player| played[player]) {
        add_scaled(&mut influence[player], -1.0, &mean);
    }
    let variance = |row: &Vec<f64>| {
        let spread: Vec<f64> = noise.iter().map(|noise| dot(noise, row)).collect();
        dot(row, &spread)
    };
    influence.iter().map(variance).collect()
}

/// Returns the variances for a large field: allows for the uncertainty of a player's rivals, but
/// not of theirs.
fn local(results: &ResultCounts, strengths: &[f64], information: &Information) -> Vec<f64> {
    let mut noise = vec![UNSEEN_NOISE; strengths.len()];
    for (result, &count) in results {
        for (placing, surprise) in result.iter().zip(surprises(result, strengths)) {
            noise[placing.player] += count as f64 * surprise * surprise;
        }
    }
    let own = &information.diagonal;
    let mut net = own.clone();
    for &([one, other], curvature) in &information.links {
        net[one] -= curvature * curvature / own[other];
        net[other] -= curvature * curvature / own[one];
    }
    (0..strengths.len())
        .map(|player| noise[player] / (own[player] * net[player]))
        .collect()
}

/// Returns each player's share of a game's points, less the share that the ratings expect.
pub(super) fn surprises(result: &[Placing], strengths: &[f64]) -> Vec<f64> {
    let mut surprises = vec![0.0; result.len()];
    for ([one, other], points, weight) in comparisons(result) {
        let lead = strengths[result[one].player] - strengths[result[other].player];
        let surprise = weight * (points - expected(lead));
        surprises[one] += surprise;
        surprises[other] -= surprise;
    }
    surprises
}

/// Inverts a matrix by Gauss–Jordan elimination in place. The diagonal dominates, so no pivot need
/// be chosen.
fn inverse(information: &Information) -> Vec<Vec<f64>> {
    let size = information.diagonal.len();
    let mut rows = vec![vec![0.0; size]; size];
    for (player, &entry) in information.diagonal.iter().enumerate() {
        rows[player][player] = entry;
    }
    for &([one, other], curvature) in &information.links {
        rows[one][other] -= curvature;
        rows[other][one] -= curvature;
    }
    for column in 0..size {
        let mut pivot_row = std::mem::take(&mut rows[column]);
        let pivot = std::mem::replace(&mut pivot_row[column], 1.0);
        for entry in &mut pivot_row {
            *entry /= pivot;
        }
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[column]);
            add_scaled(row, -factor, &pivot_row);
        }
        rows[column] = pivot_row;
    }
    rows
}
