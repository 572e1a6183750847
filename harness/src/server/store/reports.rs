//! The two lists that are kept for staff to read: their own acts, and the game's own errors.

use jiff::Timestamp;
use serde::Serialize;

use super::connection::{Store, time};
use crate::error::Result;

const KEPT_GAME_ERRORS: u32 = 20;

/// One line of the list of what staff have done.
#[derive(Serialize)]
pub struct PastAct {
    at: String,
    who: String,
    what: String,
}

/// One failure of the game's own code, with how often it has happened.
#[derive(Serialize)]
pub struct GameError {
    error: String,
    /// Who was playing when it last happened.
    players: String,
    latest: String,
    times: u32,
}

impl Store {
    pub fn add_act(&self, who: &str, what: &str) -> Result<()> {
        let now = Timestamp::now().as_millisecond();
        self.run("INSERT INTO acts VALUES (NULL, ?, ?, ?)", (now, who, what))
    }

    /// Returns every act, latest first.
    pub fn acts(&self) -> Result<Vec<PastAct>> {
        self.rows(
            "SELECT at, who, what FROM acts ORDER BY id DESC",
            [],
            |row| {
                Ok(PastAct {
                    at: format!("{:.0}", time(row, 0)?),
                    who: row.get(1)?,
                    what: row.get(2)?,
                })
            },
        )
    }

    pub fn note_game_error(&self, error: &str, players: &str) -> Result<()> {
        self.run(
            "INSERT INTO game_errors VALUES (?1, ?2, ?3, 1)
             ON CONFLICT DO UPDATE SET players = ?2, latest = ?3, times = times + 1",
            (error, players, Timestamp::now().as_millisecond()),
        )?;
        self.run(
            "DELETE FROM game_errors WHERE error IN (
                 SELECT error FROM game_errors ORDER BY latest DESC LIMIT -1 OFFSET ?)",
            [KEPT_GAME_ERRORS],
        )
    }

    /// Returns the latest errors, latest first.
    pub fn game_errors(&self) -> Result<Vec<GameError>> {
        let sql = "SELECT error, players, latest, times FROM game_errors ORDER BY latest DESC";
        self.rows(sql, [], |row| {
            Ok(GameError {
                error: row.get(0)?,
                players: row.get(1)?,
                latest: format!("{:.0}", time(row, 2)?),
                times: row.get(3)?,
            })
        })
    }
}
