//! The browsers that are signed in. They are stored, so that a restart signs nobody out.

use jiff::{SignedDuration, Timestamp};

use super::connection::Store;
use crate::error::Result;
use crate::server::team::TeamName;

const LIFE: SignedDuration = SignedDuration::from_hours(12);
const MOST_FOR_ONE_NAME: u32 = 20;
const MOST_IN_ALL: u32 = 20_000;

/// Whom one browser is signed in as.
pub struct Session {
    pub name: TeamName,
    /// The hash of the token that was used, if there was a roster.
    pub token_hash: Option<String>,
}

impl Store {
    /// Signs somebody in. `digest` is that of the cookie. Past a limit, the oldest sessions end.
    pub fn begin_session(&self, digest: &str, session: &Session) -> Result<()> {
        let name = &session.name.0;
        self.run(
            "INSERT INTO sessions VALUES (?, ?, ?, ?)",
            (
                digest,
                name,
                &session.token_hash,
                Timestamp::now().as_millisecond(),
            ),
        )?;
        self.run(
            "DELETE FROM sessions WHERE began < ?
             OR rowid IN (SELECT rowid FROM sessions WHERE name = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)
             OR rowid IN (SELECT rowid FROM sessions ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (earliest(), name, MOST_FOR_ONE_NAME, MOST_IN_ALL),
        )
    }

    pub fn session(&self, digest: &str) -> Result<Option<Session>> {
        let sql = "SELECT name, token_hash FROM sessions WHERE digest = ? AND began >= ?";
        self.first(sql, (digest, earliest()), |row| {
            Ok(Session {
                name: TeamName(row.get(0)?),
                token_hash: row.get(1)?,
            })
        })
    }

    pub fn end_session(&self, digest: &str) -> Result<()> {
        self.run("DELETE FROM sessions WHERE digest = ?", [digest])
    }
}

/// Returns the earliest time at which a session that is still valid can have begun.
fn earliest() -> i64 {
    (Timestamp::now() - LIFE).as_millisecond()
}
