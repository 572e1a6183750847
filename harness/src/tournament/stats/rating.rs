//! Bradley–Terry ratings. Strengths are in log-odds until they are reported.

use std::collections::BTreeMap;

use super::figures::{ELO, expected, round};
use super::information::{Information, add_scaled};
use super::interval;
use super::results::{ResultCounts, comparisons};

/// How many standard errors a 95% interval reaches on each side.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// The change in strength below which the fit ends. It is far below the 0.1 Elo that is reported.
const TOLERANCE: f64 = 1e-8;
const MAX_STEPS: usize = 500;

/// One player's strength, and the same in Elo with its interval.
pub(super) struct Rating {
    pub strength: f64,
    pub elo: f64,
    pub interval: [f64; 2],
}

/// What two players did against each other, in games' worth of evidence.
struct Link {
    players: [usize; 2],
    games: f64,
    /// The first player's.
    points: f64,
}

/// Rates every player. The mean of those that have played is 0, and so is each of the others.
pub(super) fn rate(players: usize, results: &ResultCounts) -> Vec<Rating> {
    let links = links(results);
    let mut played = vec![false; players];
    for player in links.iter().flat_map(|link| link.players) {
        played[player] = true;
    }
    let strengths = fit(players, &links);
    let (_, information) = derivatives(&strengths, &links);
    let variances = interval::variances(results, &strengths, &information, &played);
    let field = played.iter().filter(|&&played| played).count();
    let mean = strengths.iter().sum::<f64>() / field.max(1) as f64;
    (0..players)
        .map(|player| {
            let centred = strengths[player] - if played[player] { mean } else { 0.0 };
            // Half a printed digit at least, so that rounding never closes an interval.
            let reach = (ELO * Z_95 * variances[player].sqrt()).max(0.051);
            let elo = ELO * centred;
            Rating {
                strength: strengths[player],
                elo: round(elo, 1),
                interval: [round(elo - reach, 1), round(elo + reach, 1)],
            }
        })
        .collect()
}

fn links(results: &ResultCounts) -> Vec<Link> {
    let mut links = BTreeMap::new();
    for (result, &count) in results {
        for (seats, points, weight) in comparisons(result) {
            let players = seats.map(|seat| result[seat].player);
            let link = links.entry(players).or_insert(Link {
                players,
                games: 0.0,
                points: 0.0,
            });
            link.games += count as f64 * weight;
            link.points += count as f64 * weight * points;
        }
    }
    links.into_values().collect()
}

/// Returns the most likely strengths, by Newton's method.
fn fit(players: usize, links: &[Link]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    for _ in 0..MAX_STEPS {
        let (gradient, information) = derivatives(&strengths, links);
        let step = information.solve(gradient);
        let largest = links
            .iter()
            .map(|link| step[link.players[0]] - step[link.players[1]])
            .chain(step.iter().copied())
            .fold(0.0, |largest, change| change.abs().max(largest));
        if largest < TOLERANCE {
            break;
        }
        // A logistic curvature grows at most e-fold in one unit, so this much never overshoots.
        add_scaled(&mut strengths, largest.ln_1p() / largest, &step);
    }
    strengths
}

/// Returns the log-likelihood's gradient and curvature. Each player is also given one drawn game
/// against a rival of strength 0, which keeps a sweep finite and rates a player that has not
/// played.
fn derivatives(strengths: &[f64], links: &[Link]) -> (Vec<f64>, Information) {
    let mut gradient: Vec<f64> = strengths
        .iter()
        .map(|&strength| 0.5 - expected(strength))
        .collect();
    let mut information = Information {
        diagonal: strengths
            .iter()
            .map(|&strength| expected(strength) * expected(-strength))
            .collect(),
        links: Vec::with_capacity(links.len()),
    };
    for link in links {
        let [one, other] = link.players;
        let lead = strengths[one] - strengths[other];
        let win = expected(lead);
        let loss = expected(-lead);
        let surprise = link.points * loss - (link.games - link.points) * win;
        gradient[one] += surprise;
        gradient[other] -= surprise;
        let curvature = link.games * win * loss;
        information.diagonal[one] += curvature;
        information.diagonal[other] += curvature;
        information.links.push((link.players, curvature));
    }
    (gradient, information)
}
