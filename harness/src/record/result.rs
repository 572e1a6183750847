//! Results, in the shapes that standard output promises.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

/// The result of a tournament of any format.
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
    /// Those who have no place, because a game broke on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
    /// What a single game adds of its own.
    #[serde(flatten)]
    pub summary: Map<String, Value>,
    /// The cheaters that had no legal move. This is for tables, and not part of the JSON.
    #[serde(skip)]
    pub forced: Vec<String>,
}

/// The result of a league.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub games: u64,
    pub standings: Vec<Standing>,
    /// Those who are left out, with all their games, because a game broke on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
    /// Whether the rounds repeat one another move for move, so that no place can be called
    /// settled. This is not part of the JSON.
    #[serde(skip)]
    pub repeats: bool,
}

/// One player's line of a league's result. The order of its fields is that of the JSON's keys.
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
    /// In a game that has scores, its mean score; that is `None` until it has one.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "present"
    )]
    pub points: Option<Option<f64>>,
    /// By victory condition, in games that have them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub conditions: BTreeMap<String, ConditionRates>,
    /// In how many of its forfeits it had no legal move. This and the next are not part of the
    /// JSON.
    #[serde(skip)]
    pub forced: u64,
    /// The best and the worst place that it could have. Its place is settled if they are the same.
    #[serde(skip)]
    pub places: Option<[usize; 2]>,
}

impl Conclusion {
    /// Returns the names of those who are held. If there are any, the result is provisional.
    pub fn held(&self) -> &[String] {
        match self {
            Conclusion::Standings(league) => &league.held,
            Conclusion::Ranking(ranking) => &ranking.held,
        }
    }

    /// Takes note of how often each player, by name, had no legal move.
    pub fn note_forced(&mut self, counts: &BTreeMap<String, u64>) {
        match self {
            Conclusion::Ranking(ranking) => ranking.forced = counts.keys().cloned().collect(),
            Conclusion::Standings(league) => {
                for standing in &mut league.standings {
                    standing.forced = counts.get(&standing.name).copied().unwrap_or(0);
                }
            }
        }
    }
}

/// Tells a key that is `null` from one that is absent.
fn present<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(value).map(Some)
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
