//! Results, in the shapes that standard output promises.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Conclusion {
    Standings(Standings),
    Ranking(Ranking),
}

/// The result of a knockout or a single game. Names are sorted by code point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub winners: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cheaters: Vec<String>,
    /// What a single game adds of its own.
    #[serde(flatten)]
    pub summary: Map<String, Value>,
}

/// The result of a league.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub games: u64,
    pub standings: Vec<Standing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub score: f64,
    pub rating: f64,
    pub interval: [f64; 2],
    /// By victory condition, in games that have them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub conditions: BTreeMap<String, ConditionRates>,
}

/// Shares of the games that were played to the end; `None` where there was no such game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConditionRates {
    /// Of those in which the player held the condition, the share in which it met it.
    pub met: Option<f64>,
    /// Of those in which its opponent held it, the share in which the opponent did not.
    pub denied: Option<f64>,
}

/// How `player` did against `rival` over the games that they shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meeting {
    pub player: usize,
    pub rival: usize,
    pub ahead: u64,
    pub level: u64,
    pub behind: u64,
}
