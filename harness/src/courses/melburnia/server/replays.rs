//! The few games that are kept whole, so that disk use follows the players and not the games.
//!
//! A player has one for each cell of its grid, which only a worse result replaces, and the latest
//! for each of its recent faults. A link to one therefore lasts while the league plays on.

use jiff::Timestamp;
use rusqlite::Row;
use xadmin_rules::Fault;
use xadmin_rules::melburnia::Condition;

use super::game::Game;
use super::league::{Fixture, HOUSE, PlayerId};
use super::store::{Store, time, unknown};
use crate::error::{Blame, Result};
use crate::record::{Ejection, GameRecord};

const FAULTS_PER_PLAYER: u32 = 10;

#[derive(Debug)]
pub struct Replay {
    pub id: i64,
    pub player: PlayerId,
    pub played: Timestamp,
    /// How often the player has made this fault. `None` for a cell's replay.
    pub times: Option<u32>,
    /// Its `players` are ids.
    pub record: GameRecord,
}

/// What a cell's replay is filed under.
pub fn cell_topic([own, theirs]: [Condition; 2]) -> String {
    format!("{} {}", own.name(), theirs.name())
}

/// Leaves out all that could quote a player's source or output.
fn public(mut record: GameRecord) -> GameRecord {
    for ejection in &mut record.ejections {
        let Fault { kind, line, .. } = ejection.fault;
        ejection.reply = None;
        ejection.fault = Fault::new(kind, "");
        ejection.fault.line = line;
    }
    record
}

impl Store {
    /// `game` is seen from the older player's side.
    pub fn offer_replay(&self, fixture: &Fixture, game: Game, record: GameRecord) -> Result<()> {
        let mut record = public(record);
        record.players = Vec::from(fixture.seated(fixture.pair()).map(|id| id as usize));
        let text = serde_json::to_string(&record).blame_machine("cannot write a replay")?;
        let now = Timestamp::now().as_millisecond();
        let [older, newer] = fixture.pair();
        for (player, opponent, game) in [(older, newer, game), (newer, older, game.reversed())] {
            if player == HOUSE {
                continue;
            }
            let topic = cell_topic(game.conditions);
            self.run(
                "INSERT INTO replays VALUES (NULL, ?1, ?2, ?3, ?4, ?5, NULL, ?6)
                 ON CONFLICT DO UPDATE SET opponent = ?3, played = ?4, half_points = ?5, record = ?6
                 WHERE half_points > ?5",
                (player, topic, opponent, now, game.half_points(), &text),
            )?;
            if let Some(Ejection { fault, .. }) = ejection_of(&record, player) {
                let topic = format!("{} {}", fault.kind.phrase(), fault.line.unwrap_or(0));
                self.run(
                    "INSERT INTO replays VALUES (NULL, ?1, ?2, ?3, ?4, NULL, 1, ?5)
                     ON CONFLICT DO UPDATE
                     SET opponent = ?3, played = ?4, times = times + 1, record = ?5",
                    (player, topic, opponent, now, &text),
                )?;
                self.run(
                    "DELETE FROM replays WHERE id IN (
                         SELECT id FROM replays WHERE player = ? AND times NOTNULL
                         ORDER BY played DESC LIMIT -1 OFFSET ?)",
                    (player, FAULTS_PER_PLAYER),
                )?;
            }
        }
        Ok(())
    }

    /// Drops a deleted player's replays. Others' games against it stay until any game replaces them.
    pub fn retire_replays(&self, player: PlayerId) -> Result<()> {
        self.run("DELETE FROM replays WHERE player = ?", [player])?;
        let sql = "UPDATE replays SET half_points = 3 WHERE opponent = ? AND times ISNULL";
        self.run(sql, [player])
    }

    /// The topic and id of each.
    pub fn cell_replays<C: FromIterator<(String, i64)>>(&self, player: PlayerId) -> Result<C> {
        let sql = "SELECT topic, id FROM replays WHERE player = ?";
        self.rows(sql, [player], |row| row.try_into())
    }

    /// Latest first.
    pub fn fault_replays(&self, player: PlayerId) -> Result<Vec<Replay>> {
        let sql = "SELECT id, player, played, times, record FROM replays
                   WHERE player = ? AND times NOTNULL ORDER BY played DESC";
        self.rows(sql, [player], read_replay)
    }

    pub fn replay(&self, id: i64) -> Result<Option<Replay>> {
        let sql = "SELECT id, player, played, times, record FROM replays WHERE id = ?";
        Ok(self.rows::<_, Vec<_>>(sql, [id], read_replay)?.pop())
    }

    /// Of any player, even a deleted one.
    pub fn player_name(&self, id: usize) -> Result<String> {
        self.text("SELECT name FROM players WHERE id = ?", id as i64)
    }
}

pub fn ejection_of(record: &GameRecord, player: PlayerId) -> Option<&Ejection> {
    let mut ejections = record.ejections.iter();
    ejections.find(|it| record.players[it.seat] == player as usize)
}

fn read_replay(row: &Row) -> rusqlite::Result<Replay> {
    Ok(Replay {
        id: row.get(0)?,
        player: row.get(1)?,
        played: time(row, 2)?,
        times: row.get(3)?,
        record: serde_json::from_str(&row.get::<_, String>(4)?).map_err(|_| unknown(4))?,
    })
}
