//! The events. Each is one line of a record; `docs/reference/records.md` describes them for users.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xadmin_game::{Fault, Options, Seat};

use super::{Conclusion, MoveData, Plan};
use crate::error::{Blame, Result};
use crate::game::Outcome;

/// The version of the record format that is written. Every earlier one is read too.
pub const VERSION: u32 = 3;

/// One thing that has happened. Events come in one order for any number of jobs: `Start`, games by
/// number, `End`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Start(Header),
    /// A player failed the call that opens a knockout, and so became a cheater.
    Greeting {
        player: usize,
        fault: Fault,
    },
    /// A round of a knockout is seated. Its games follow, one for each table.
    Round {
        round: u32,
        tables: Vec<Vec<usize>>,
    },
    Game(GameRecord),
    /// A game of a class broke. This stands in its place.
    Broken(BrokenGame),
    /// A player of the result failed the closing call, and so became a cheater.
    Farewell {
        player: usize,
        fault: Fault,
    },
    End(Conclusion),
}

impl Event {
    /// Returns the number and the players of a game, whether it ended or broke.
    pub fn table(&self) -> Option<(u64, &[usize])> {
        match self {
            Event::Game(game) => Some((game.number, &game.players)),
            Event::Broken(game) => Some((game.number, &game.players)),
            _ => None,
        }
    }

    /// Returns the event as it stands in a record, with its line break.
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

/// A record's first event: what is played, and by whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub config: Plan,
    /// The identity of each player's strategy. A remote player's is empty.
    pub hashes: Vec<String>,
    /// For each player, the hash of the code that `hashes` leaves out before version 3.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub helper_hashes: Vec<String>,
    /// The SHA-256 of a plugin game's files.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub game_hash: String,
    /// The configuration's folder as the user named it: where `replay` looks for strategies.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// The configuration's name there, if it lay in a strategy's folder and was left out of that.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// How many games the whole league has, over all shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

impl Header {
    /// Returns a header for a run of `plan`, still without hashes, folder, number of games or
    /// shard.
    pub fn new(plan: Plan) -> Header {
        Header {
            version: VERSION,
            hashes: vec![String::new(); plan.players.len()],
            helper_hashes: Vec::new(),
            config: plan,
            game_hash: String::new(),
            folder: String::new(),
            file: String::new(),
            games: None,
            shard: None,
        }
    }

    /// Whether its hashes are those of versions 1 and 2, which leave out a player's data.
    pub fn has_former_hashes(&self) -> bool {
        self.version < 3
    }

    /// Returns how many games this run of a league is to play: all of them, or its shard's.
    pub fn planned_games(&self) -> Option<u64> {
        Some(self.shard.unwrap_or(Shard::WHOLE).share_of(self.games?))
    }

    /// Tries each folder from which the configuration's paths may lead, if the record is at this
    /// path now. Of several errors, the first is returned.
    pub fn try_config_folders<T>(
        &self,
        record: &Path,
        find: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        let beside = record.parent().unwrap_or(Path::new(""));
        find(self.folder.as_ref()).or_else(|error| {
            let elsewhere = find(&beside.join(&self.folder)).or_else(|_| find(beside));
            elsewhere.map_err(|_| error)
        })
    }
}

/// Share `index` of `count` of a league, from 1: every `count`-th game, from game `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Returns how many games it has, in a league of `games`.
    pub fn share_of(self, games: u64) -> u64 {
        games.saturating_sub(self.index - 1).div_ceil(self.count)
    }

    /// Returns the numbers of its games, in a league of `games`.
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
    /// Its times and output, which a record's own file does not hold.
    #[serde(skip)]
    pub move_data: MoveData,
}

impl GameRecord {
    /// Returns the seat of each call that was made, in order.
    pub fn seats_called(&self) -> Vec<Seat> {
        let mut seats: Vec<Seat> = self.moves.iter().map(|&(seat, _)| seat).collect();
        for ejection in self.ejections.iter().rev() {
            if ejection.was_called() {
                seats.insert(ejection.after.min(seats.len()), ejection.seat);
            }
        }
        seats
    }

    /// Returns all that is kept of what a seat printed.
    pub fn printed(&self, seat: Seat) -> String {
        let calls = self.seats_called().into_iter().enumerate();
        calls
            .filter(|&(_, called)| called == seat)
            .filter_map(|(number, _)| Some(self.move_data.call(number)?.output))
            .collect()
    }

    /// Keeps only the last `bytes` of what a seat printed.
    pub fn shorten_output(&mut self, seat: Seat, bytes: usize) {
        let calls = self.seats_called().into_iter().enumerate();
        let own = calls
            .filter(|&(_, called)| called == seat)
            .map(|(number, _)| number);
        self.move_data.shorten_output(own, bytes);
    }

    /// Returns the game with nothing of each fault but its kind. Its words, its line and its turn
    /// could all tell a student about a private variant.
    pub fn without_details(mut self) -> GameRecord {
        for ejection in &mut self.ejections {
            ejection.fault = Fault::new(ejection.fault.kind, "this was in a private variant");
            ejection.reply = None;
            ejection.turn = 0;
            ejection.call = String::new();
        }
        self.move_data = MoveData::default();
        self
    }
}

/// A game that has no result, because its rules failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrokenGame {
    pub number: u64,
    pub round: u32,
    /// By seat.
    pub players: Vec<usize>,
    /// Those of them who are held out of the result.
    pub held: Vec<usize>,
    /// This may quote the rules' source, so it is for staff alone.
    pub reason: String,
}

impl BrokenGame {
    /// Returns the seats of those who are not held. In a knockout, they all go on.
    pub fn unheld_seats(&self) -> Vec<Seat> {
        let seats = 0..self.players.len();
        seats
            .filter(|&seat| !self.held.contains(&self.players[seat]))
            .collect()
    }
}

/// A seat and its reply.
pub type Move = (Seat, Value);

/// A call that a player failed, which put it out of its game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ejection {
    /// How many moves came before it.
    pub after: usize,
    pub seat: Seat,
    pub turn: u32,
    /// The call's name. It is empty for a player that did not load and was never called.
    pub call: String,
    /// The reply that the rules refused, if there was one and it is short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Value>,
    pub fault: Fault,
    /// Whether the call had no legal reply, so that any player would have lost there.
    /// A record does not hold this: its reader works it out again.
    #[serde(skip)]
    pub forced: bool,
}

impl Ejection {
    /// Returns the forfeit of a player that did not load, in a game that ended after this many
    /// `moves` without calling it.
    pub fn uncalled(moves: usize, seat: Seat, fault: Fault) -> Ejection {
        Ejection {
            after: moves,
            seat,
            turn: 0,
            call: String::new(),
            reply: None,
            fault,
            forced: false,
        }
    }

    pub fn was_called(&self) -> bool {
        !self.call.is_empty()
    }
}
