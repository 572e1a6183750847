//! The roster, the deadlines, and who is out of the standings.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::connection::{Store, time, to_json};
use super::players::read_entry;
use crate::error::Result;
use crate::server::deadline::Deadline;
use crate::server::entry::{Hold, PlayerId};
use crate::server::register::{Member, Register};
use crate::server::team::TeamName;

/// One team or member of staff, with the hash of its token.
pub struct RosterRow {
    pub member: Member,
    pub token_hash: String,
    /// The hash of the token that the roster's file last gave. A team that staff added has none.
    pub file_hash: Option<String>,
}

impl Store {
    pub fn register(&self) -> Result<Register> {
        let roster = self.roster()?.into_iter();
        let deadline = "SELECT deadline, deadline_text FROM contest WHERE deadline NOTNULL";
        let extensions = "SELECT until, until_text, team FROM extensions";
        let holds = "SELECT id, team, name, added, since, cause, error
                     FROM holds JOIN players ON id = player
                     WHERE team NOT IN (SELECT team FROM exclusions) ORDER BY id";
        Ok(Register {
            members: roster.map(|row| (row.token_hash, row.member)).collect(),
            deadline: self.first(deadline, [], read_deadline)?,
            extensions: self.rows(extensions, [], |row| {
                Ok((TeamName(row.get(2)?), read_deadline(row)?))
            })?,
            exclusions: self.rows("SELECT team, reason FROM exclusions", [], |row| {
                Ok((TeamName(row.get(0)?), row.get(1)?))
            })?,
            holds: self.rows(holds, [], |row| {
                Ok(Hold {
                    player: read_entry(row)?,
                    since: time(row, 4)?,
                    cause: row.get(5)?,
                    error: row.get(6)?,
                })
            })?,
        })
    }

    /// Returns the roster. With no roster, this is empty.
    pub fn roster(&self) -> Result<Vec<RosterRow>> {
        self.rows(
            "SELECT team, is_staff, token_hash, file_hash FROM roster",
            [],
            |row| {
                Ok(RosterRow {
                    member: Member {
                        name: TeamName(row.get(0)?),
                        is_staff: row.get(1)?,
                    },
                    token_hash: row.get(2)?,
                    file_hash: row.get(3)?,
                })
            },
        )
    }

    pub fn set_roster(&self, rows: &[RosterRow]) -> Result<()> {
        self.run("DELETE FROM roster", [])?;
        for row in rows {
            self.run(
                "INSERT INTO roster (team, is_staff, token_hash, file_hash) VALUES (?, ?, ?, ?)",
                params![
                    row.member.name.0,
                    row.member.is_staff,
                    row.token_hash,
                    row.file_hash
                ],
            )?;
        }
        Ok(())
    }

    pub fn add_team(&self, team: &TeamName, token_hash: &str) -> Result<()> {
        self.run(
            "INSERT INTO roster (team, token_hash) VALUES (?, ?)",
            (&team.0, token_hash),
        )?;
        self.welcome_back(team)
    }

    pub fn set_token(&self, name: &TeamName, token_hash: &str) -> Result<()> {
        self.run(
            "UPDATE roster SET token_hash = ? WHERE team = ?",
            (token_hash, &name.0),
        )
    }

    pub fn set_deadline(&self, deadline: Option<&Deadline>) -> Result<()> {
        let at = deadline.map(|deadline| deadline.at.as_millisecond());
        let text = deadline.map(|deadline| &deadline.text);
        self.run(
            "UPDATE contest SET deadline = ?, deadline_text = ?",
            (at, text),
        )
    }

    pub fn set_extension(&self, team: &TeamName, until: Option<&Deadline>) -> Result<()> {
        match until {
            Some(until) => self.run(
                "INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)",
                (&team.0, until.at.as_millisecond(), &until.text),
            ),
            None => self.run("DELETE FROM extensions WHERE team = ?", [&team.0]),
        }
    }

    pub fn exclude(&self, team: &TeamName, reason: &str) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO exclusions VALUES (?, ?, 0)",
            (&team.0, reason),
        )
    }

    pub fn readmit(&self, team: &TeamName) -> Result<()> {
        self.run("DELETE FROM exclusions WHERE team = ?", [&team.0])
    }

    /// Takes a team out of the standings until the roster has it again.
    pub fn exclude_for_leaving(&self, team: &TeamName) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO exclusions VALUES (?, 'it has left the roster', 1)";
        self.run(sql, [&team.0])
    }

    /// Undoes [`Store::exclude_for_leaving`], and leaves what staff have decided.
    pub fn welcome_back(&self, team: &TeamName) -> Result<()> {
        self.run(
            "DELETE FROM exclusions WHERE team = ? AND has_left_roster",
            [&team.0],
        )
    }

    /// Holds these players together, for one game.
    pub fn hold(&self, players: &[PlayerId], cause: &str, error: &str) -> Result<()> {
        let now = Timestamp::now().as_millisecond();
        for player in players {
            self.run(
                "INSERT OR IGNORE INTO holds VALUES (?, ?, ?, ?, ?)",
                (player, to_json(&players)?, now, cause, error),
            )?;
        }
        Ok(())
    }

    pub fn release(&self, player: PlayerId) -> Result<()> {
        self.run("DELETE FROM holds WHERE player = ?", [player])
    }
}

fn read_deadline(row: &Row) -> rusqlite::Result<Deadline> {
    Ok(Deadline {
        at: time(row, 0)?,
        text: row.get(1)?,
    })
}
