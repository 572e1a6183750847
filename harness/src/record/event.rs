//! The events. Each is one line of a record; `docs/records.md` describes them for users.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xadmin_rules::{Fault, Options, Outcome, Seat};

use super::{Conclusion, Plan};
use crate::error::{Blame, Result};

/// The version of the record format that this release writes.
pub const VERSION: u32 = 1;

/// Events come in one order for any number of jobs: `Start`, games by number, `End`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Start(Header),
    /// A round of a knockout is seated. Its games follow, one for each table.
    Round {
        round: u32,
        tables: Vec<Vec<usize>>,
    },
    Game(GameRecord),
    /// A player of the result failed `end-of-tournament`, and so became a cheater.
    Farewell {
        player: usize,
        fault: Fault,
    },
    End(Conclusion),
}

impl Event {
    /// As it stands in a record, with its line break.
    pub fn line(&self) -> Result<String> {
        Ok(serde_json::to_string(self).blame_machine("cannot encode an event")? + "\n")
    }
}

/// Whatever reads events as they happen. An error stops the tournament.
pub trait Sink: Send {
    fn event(&mut self, event: &Event) -> Result<()>;
}

impl<F: FnMut(&Event) -> Result<()> + Send> Sink for F {
    fn event(&mut self, event: &Event) -> Result<()> {
        self(event)
    }
}

/// Passes each event to several sinks in turn.
impl Sink for Vec<&mut dyn Sink> {
    fn event(&mut self, event: &Event) -> Result<()> {
        self.iter_mut().try_for_each(|sink| sink.event(event))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub config: Plan,
    /// The SHA-256 of each player's strategy; empty for a remote player.
    pub hashes: Vec<String>,
    /// The configuration's folder as the user named it: where `replay` looks for strategies.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// How many games the whole league has, over all shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// Share `index` of `count` of a league, from 1: every `count`-th game, from game `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// The numbers of its games, in a league of `games`.
    pub fn numbers(self, games: u64) -> impl Iterator<Item = u64> + Send {
        (self.index..=games).step_by(self.count as usize)
    }
}

/// One whole game. Calls are not kept: [`super::retrace`] gets them again from the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// From 1, through the whole tournament.
    pub number: u64,
    /// The tournament's round, from 1.
    pub round: u32,
    /// By seat.
    pub players: Vec<usize>,
    pub seed: u64,
    /// The seed that each seat's player was created with.
    pub player_seeds: Vec<u32>,
    pub options: Options,
    /// Every reply that the rules accepted, in order.
    pub moves: Vec<Move>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ejections: Vec<Ejection>,
    pub outcome: Outcome,
}

/// A seat and its reply.
pub type Move = (Seat, Value);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ejection {
    /// How many moves came before it.
    pub after: usize,
    pub seat: Seat,
    pub turn: u32,
    pub call: String,
    /// The reply that the rules refused, if there was one and it is short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Value>,
    pub fault: Fault,
}
