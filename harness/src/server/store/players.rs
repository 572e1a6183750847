//! The players: who has entered, with what, and who has left.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::Serialize;

use super::connection::{Store, time};
use crate::error::Result;
use crate::server::entry::{Departure, EnteredPlayer, PlayerId};
use crate::server::team::TeamName;
use crate::server::upload::{Upload, UploadRecipe};

/// The upload of a player that its team has withdrawn or replaced is kept if it is no larger.
const KEPT_BYTES: u32 = 1 << 20;
/// What others see in place of a removed player's name, which may have been the reason.
const REMOVED_NAME: &str = "a removed player";

/// How many players a team has ever added, and how many it has withdrawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct TeamHistory {
    pub added: u32,
    pub withdrawn: u32,
}

/// A player that staff have removed.
#[derive(Serialize)]
pub struct Removal {
    pub id: PlayerId,
    pub name: String,
    pub at: String,
    pub reason: String,
}

/// A team's change to a player after the deadline that it has now.
#[derive(Serialize)]
pub struct LateChange {
    pub team: TeamName,
    pub name: String,
    pub is_withdrawal: bool,
    pub at: String,
}

impl Store {
    /// Stores a new player, and returns the id that it is given. `entry.id` is ignored.
    pub fn add_player(
        &self,
        entry: &EnteredPlayer,
        upload: &Upload,
        recipe: &UploadRecipe,
    ) -> Result<PlayerId> {
        let id = self.newest_player()?.map_or(0, |newest| newest + 1);
        let sql = "INSERT INTO players (id, team, name, added, entry, build, file, source)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            id,
            entry.team.as_ref().map(|team| &team.0),
            entry.name,
            entry.added.as_millisecond(),
            recipe.entry,
            recipe.build,
            upload.file,
            upload.bytes,
        ];
        self.run(sql, values)?;
        Ok(id)
    }

    /// Deletes a player. Also releases whoever was held together with it, since their game need not
    /// be played now.
    pub fn delete_player(&self, id: PlayerId, at: Timestamp, why: &Departure) -> Result<()> {
        let (departure, reason) = match why {
            Departure::Withdrawn => ("withdrawn", None),
            Departure::Replaced => ("replaced", None),
            Departure::Removed(reason) => ("removed", Some(reason)),
        };
        self.run(
            "UPDATE players SET deleted = ?, departure = ?, reason = ? WHERE id = ?",
            (at.as_millisecond(), departure, reason, id),
        )?;
        self.run(
            "UPDATE players SET source = x''
             WHERE id = ? AND reason ISNULL AND file NOTNULL AND length(source) > ?",
            (id, KEPT_BYTES),
        )?;
        self.run(
            "DELETE FROM holds WHERE ? IN (SELECT value FROM json_each(company))",
            [id],
        )?;
        self.retire_replays(id)
    }

    pub fn newest_player(&self) -> Result<Option<PlayerId>> {
        self.row("SELECT max(id) FROM players", [], |row| row.get(0))
    }

    /// Returns the players that are in the league, oldest first.
    pub fn playing(&self) -> Result<Vec<EnteredPlayer>> {
        let sql = "SELECT id, team, name, added FROM players
                   WHERE deleted ISNULL AND id NOT IN (SELECT player FROM holds)
                   AND (team ISNULL OR team NOT IN (SELECT team FROM exclusions))
                   ORDER BY id";
        self.rows(sql, [], read_entry)
    }

    /// Returns a team's players, with any that are out of the standings.
    pub fn players_of(&self, team: &TeamName) -> Result<Vec<EnteredPlayer>> {
        let sql = "SELECT id, team, name, added FROM players
                   WHERE team = ? AND deleted ISNULL ORDER BY id";
        self.rows(sql, [&team.0], read_entry)
    }

    /// Whether none of these players has left.
    pub fn none_has_left(&self, players: &[PlayerId]) -> Result<bool> {
        for &id in players {
            if self.departure(id)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn departure(&self, id: PlayerId) -> Result<Option<Departure>> {
        self.row(
            "SELECT departure, reason FROM players WHERE id = ?",
            [id],
            |row| {
                let departure: Option<String> = row.get(0)?;
                Ok(match departure.as_deref() {
                    None => None,
                    Some("removed") => Some(Departure::Removed(row.get(1)?)),
                    Some("replaced") => Some(Departure::Replaced),
                    Some(_) => Some(Departure::Withdrawn),
                })
            },
        )
    }

    /// Returns the team's players that staff have removed, latest first.
    pub fn removals(&self, team: &TeamName) -> Result<Vec<Removal>> {
        let sql = "SELECT id, name, deleted, reason FROM players
                   WHERE team = ? AND departure = 'removed' ORDER BY deleted DESC";
        self.rows(sql, [&team.0], |row| {
            Ok(Removal {
                id: row.get(0)?,
                name: row.get(1)?,
                at: format!("{:.0}", time(row, 2)?),
                reason: row.get(3)?,
            })
        })
    }

    pub fn upload(&self, id: PlayerId) -> Result<(Upload, UploadRecipe)> {
        let sql = "SELECT file, source, entry, build FROM players WHERE id = ?";
        self.row(sql, [id], |row| {
            let (file, bytes, entry, build) = row.try_into()?;
            Ok((Upload { file, bytes }, UploadRecipe { entry, build }))
        })
    }

    /// Returns the id, the name and the source or hash of each current house player.
    pub fn house(&self) -> Result<Vec<(PlayerId, String, String)>> {
        let sql = "SELECT id, name, CAST(source AS TEXT) FROM players
                   WHERE team ISNULL AND deleted ISNULL ORDER BY id";
        self.rows(sql, [], |row| row.try_into())
    }

    pub fn set_house_identity(&self, id: PlayerId, identity: &str) -> Result<()> {
        self.run(
            "UPDATE players SET source = ? WHERE id = ?",
            (identity.as_bytes(), id),
        )
    }

    /// Returns any player as the public may see it, even one that has left.
    pub fn entry(&self, id: PlayerId) -> Result<EnteredPlayer> {
        let sql = "SELECT id, team, iif(departure = 'removed', ?, name), added
                   FROM players WHERE id = ?";
        self.row(sql, (REMOVED_NAME, id), read_entry)
    }

    /// Returns the changes that came after a deadline which has since been moved, earliest first.
    pub fn late_changes(&self) -> Result<Vec<LateChange>> {
        let sql = "SELECT team, name, deleted NOTNULL, ifnull(deleted, added) AS changed
                   FROM players JOIN contest LEFT JOIN extensions USING (team)
                   WHERE team NOTNULL AND ifnull(departure, 'withdrawn') = 'withdrawn'
                   AND changed > max(deadline, ifnull(until, deadline)) ORDER BY changed";
        self.rows(sql, [], |row| {
            Ok(LateChange {
                team: TeamName(row.get(0)?),
                name: row.get(1)?,
                is_withdrawal: row.get(2)?,
                at: time(row, 3)?.to_string(),
            })
        })
    }

    /// Returns the history of every team that is on the roster or has ever added a player.
    pub fn histories(&self) -> Result<BTreeMap<TeamName, TeamHistory>> {
        let sql = "SELECT team, count(added), count(*) FILTER (WHERE departure = 'withdrawn')
                   FROM (SELECT team, added, departure FROM players WHERE team NOTNULL
                         UNION ALL SELECT team, NULL, NULL FROM roster WHERE NOT is_staff)
                   GROUP BY team";
        self.rows(sql, [], |row| {
            let (team, added, deleted) = row.try_into()?;
            Ok((
                TeamName(team),
                TeamHistory {
                    added,
                    withdrawn: deleted,
                },
            ))
        })
    }
}

/// Reads a row that begins with a player's id, team, name and time.
pub(super) fn read_entry(row: &Row) -> rusqlite::Result<EnteredPlayer> {
    Ok(EnteredPlayer {
        id: row.get(0)?,
        team: row.get::<_, Option<String>>(1)?.map(TeamName),
        name: row.get(2)?,
        added: time(row, 3)?,
    })
}
