//! The sequential test of a duel, by betting. One gambler bets that NEW scores above a half, and
//! another that it scores below the margin. By Ville's inequality, a gambler that is wrong has at
//! most one chance in `k` of ever holding `k` times its stake, whatever the spread of the results.

use serde::{Deserialize, Serialize};

use super::figures::{ELO, Finish, expected, round, share};
use crate::error::{Error, Result};

/// The largest part of its purse that a gambler risks on one pair.
const BOLDEST_BET: f64 = 0.9;

/// What a duel is asked to tell apart, and how often it may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypotheses {
    /// The smallest gain worth finding, in Elo.
    pub margin: f64,
    /// The greatest chance of "stronger" when NEW is no better than OLD.
    pub alpha: f64,
    /// The greatest chance of "not stronger" when NEW is better by the margin or more.
    pub beta: f64,
}

impl Hypotheses {
    pub const DEFAULT: Hypotheses = Hypotheses {
        margin: 20.0,
        alpha: 0.05,
        beta: 0.05,
    };
}

impl Default for Hypotheses {
    fn default() -> Hypotheses {
        Hypotheses::DEFAULT
    }
}

/// What a duel has found of NEW.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Stronger,
    NotStronger,
    Undecided,
    /// The same games came again and again, so they are no evidence either way.
    Repeats,
}

/// A duel so far, from NEW's side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DuelReport {
    pub verdict: Decision,
    pub pairs: u64,
    pub games: u64,
    /// Games in which NEW finished ahead of OLD, level with it, and behind it.
    pub ahead: u64,
    pub level: u64,
    pub behind: u64,
    pub score: f64,
    /// Holds the true score with at least this `confidence`, wherever the duel stopped.
    pub interval: [f64; 2],
    pub confidence: f64,
    /// The log of the evidence for the nearer verdict: negative for "not stronger".
    pub statistic: f64,
    pub bounds: [f64; 2],
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
}

/// The counts of a duel so far, and the gamblers' bets.
#[derive(Clone, Debug)]
pub struct SequentialTest {
    hypotheses: Hypotheses,
    /// NEW's expected score if it is better by exactly the margin.
    margin_score: f64,
    /// Each gambler splits its stake into equal purses, and bets these parts of them.
    bets: Vec<f64>,
    /// Pairs, by NEW's half-points in them.
    pairs: [u64; 5],
    /// Games, likewise.
    games: [u64; 3],
    verdict: Decision,
}

impl SequentialTest {
    pub fn new(hypotheses: Hypotheses) -> Result<SequentialTest> {
        let margin = hypotheses.margin;
        if !(0.1..=1000.0).contains(&margin) {
            return Err(Error::input(format!(
                "the margin must be from 0.1 to 1000 Elo, not {margin}"
            )));
        }
        for (name, rate) in [("alpha", hypotheses.alpha), ("beta", hypotheses.beta)] {
            if !(rate > 0.0 && rate < 0.5) {
                return Err(Error::input(format!(
                    "{name} is an error rate, and must be above 0 and below 0.5, not {rate}"
                )));
            }
        }
        let margin_score = expected(margin / ELO);
        // Bold bets end a lopsided duel quickly; the smallest still gains in the noisiest close
        // one.
        let bets = std::iter::successors(Some(BOLDEST_BET), |bet| Some(bet / 2.0))
            .take_while(|&bet| bet > margin_score - 0.5)
            .collect();
        Ok(SequentialTest {
            hypotheses,
            margin_score,
            bets,
            pairs: [0; 5],
            games: [0; 3],
            verdict: Decision::Undecided,
        })
    }

    /// Counts the next pair of the schedule. Pairs after a verdict are ignored, so that games
    /// which other jobs had already played change nothing.
    pub fn add(&mut self, pair: [Finish; 2]) -> Decision {
        if self.verdict == Decision::Undecided {
            let [first, second] = pair.map(|finish| usize::from(finish.half_points()));
            self.games[first] += 1;
            self.games[second] += 1;
            self.pairs[first + second] += 1;
            let statistic = self.statistic();
            let [lower, upper] = self.bounds();
            if statistic >= upper {
                self.verdict = Decision::Stronger;
            } else if statistic <= lower {
                self.verdict = Decision::NotStronger;
            }
        }
        self.verdict
    }

    pub fn verdict(&self) -> Decision {
        self.verdict
    }

    pub fn report(&self) -> DuelReport {
        let [behind, level, ahead] = self.games;
        let games = behind + level + ahead;
        let [lower, upper] = self.bounds();
        let least = self.least_score(self.pairs, upper);
        let most = 1.0 - self.least_score(self.olds_pairs(), -lower);
        DuelReport {
            verdict: self.verdict,
            pairs: games / 2,
            games,
            ahead,
            level,
            behind,
            score: share((2 * ahead + level).into(), (2 * games).into()).unwrap_or(0.5),
            interval: [round(least, 3), round(most, 3)],
            confidence: round(1.0 - self.hypotheses.alpha - self.hypotheses.beta, 9),
            statistic: round(self.statistic(), 3),
            bounds: [round(lower, 3), round(upper, 3)],
            hypotheses: self.hypotheses,
        }
    }

    fn bounds(&self) -> [f64; 2] {
        [self.hypotheses.beta.ln(), -self.hypotheses.alpha.ln()]
    }

    fn statistic(&self) -> f64 {
        let [lower, upper] = self.bounds();
        let stronger = self.evidence(self.pairs, 0.5).max(0.0);
        let not_stronger = self
            .evidence(self.olds_pairs(), 1.0 - self.margin_score)
            .max(0.0);
        if stronger / upper >= not_stronger / -lower {
            stronger
        } else {
            -not_stronger
        }
    }

    fn olds_pairs(&self) -> [u64; 5] {
        let mut pairs = self.pairs;
        pairs.reverse();
        pairs
    }

    /// Returns the log of the wealth of a gambler that bet on the mean of `pairs` being above
    /// `score`.
    fn evidence(&self, pairs: [u64; 5], score: f64) -> f64 {
        let purse = |bet: &f64| -> f64 {
            let gain = |half_points: u8| bet * (f64::from(half_points) / 4.0 / score - 1.0);
            pairs
                .iter()
                .zip(0..)
                .map(|(&count, half_points)| count as f64 * gain(half_points).ln_1p())
                .sum()
        };
        let purses: Vec<f64> = self.bets.iter().map(purse).collect();
        let best = purses.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = purses.iter().map(|purse| (purse - best).exp()).sum();
        best + (total / purses.len() as f64).ln()
    }

    /// Returns the lowest score against which the evidence is short of `bound`, by bisection.
    fn least_score(&self, pairs: [u64; 5], bound: f64) -> f64 {
        let mut refuted = 0.0;
        let mut possible = 1.0;
        for _ in 0..40 {
            let middle = f64::midpoint(refuted, possible);
            if self.evidence(pairs, middle) >= bound {
                refuted = middle;
            } else {
                possible = middle;
            }
        }
        refuted
    }
}
