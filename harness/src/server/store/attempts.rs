//! Each team's latest uploads and practice games, from when they arrive.

use rusqlite::{Row, params};

use super::connection::{Store, json, time, to_json, unknown};
use crate::error::Result;
use crate::server::attempt::{Attempt, AttemptKind, AttemptResult};
use crate::server::refusal::Cause;
use crate::server::team::TeamName;
use crate::server::upload::{Submission, Upload};

const KEPT_PER_TEAM: u32 = 50;
const COLUMNS: &str = "id, team, is_upload, name, began, decision";

impl Store {
    /// Stores a new attempt. An upload comes with its `submission`, and a practice game with none.
    pub fn begin_attempt(&self, attempt: &Attempt, submission: Option<&Submission>) -> Result<()> {
        let values = params![
            attempt.id,
            attempt.team.0,
            attempt.kind == AttemptKind::Upload,
            attempt.name,
            attempt.began.as_millisecond(),
            submission.map(|sent| sent.peer.to_string()),
            submission.map(|sent| sent.may_replace),
            submission.map(|sent| &sent.upload.file),
            submission.map(|sent| &sent.upload.bytes),
        ];
        self.run(
            "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
            values,
        )
    }

    pub fn end_attempt(&self, attempt: &Attempt, decision: &AttemptResult) -> Result<()> {
        self.run(
            "UPDATE attempts SET decision = ?, peer = NULL, source = NULL WHERE id = ?",
            (to_json(decision)?, &attempt.id),
        )?;
        self.run(
            "DELETE FROM attempts WHERE decision NOTNULL AND id IN (
                 SELECT id FROM attempts WHERE team = ? ORDER BY began DESC LIMIT -1 OFFSET ?)",
            (&attempt.team.0, KEPT_PER_TEAM),
        )
    }

    /// Returns a team's attempts, latest first.
    pub fn attempts(&self, team: &TeamName) -> Result<Vec<Attempt>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM attempts WHERE team = ? ORDER BY began DESC, rowid DESC"
        );
        self.rows(&sql, [&team.0], read_attempt)
    }

    pub fn has_undecided_upload(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM attempts WHERE is_upload AND decision ISNULL)";
        self.row(sql, [], |row| row.get(0))
    }

    /// Returns the uploads that have still to be tried, earliest first.
    pub fn undecided_uploads(&self) -> Result<Vec<(Attempt, Submission)>> {
        let sql = format!(
            "SELECT {COLUMNS}, peer, may_replace, file, source FROM attempts
             WHERE is_upload AND decision ISNULL ORDER BY began"
        );
        self.rows(&sql, [], |row| {
            let attempt = read_attempt(row)?;
            let submission = Submission {
                team: attempt.team.clone(),
                name: attempt.name.clone(),
                peer: row.get::<_, String>(6)?.parse().map_err(|_| unknown(6))?,
                may_replace: row.get(7)?,
                upload: Upload {
                    file: row.get(8)?,
                    bytes: row.get(9)?,
                },
            };
            Ok((attempt, submission))
        })
    }

    /// Ends the practice games that were in progress when the server last stopped.
    pub fn abandon_practice(&self) -> Result<()> {
        let decision: AttemptResult =
            Err(Cause::Busy.because("the server was restarted; ask again"));
        let sql = "UPDATE attempts SET decision = ? WHERE NOT is_upload AND decision ISNULL";
        self.run(sql, [to_json(&decision)?])
    }
}

fn read_attempt(row: &Row) -> rusqlite::Result<Attempt> {
    Ok(Attempt {
        id: row.get(0)?,
        team: TeamName(row.get(1)?),
        kind: if row.get(2)? {
            AttemptKind::Upload
        } else {
            AttemptKind::Practice
        },
        name: row.get(3)?,
        began: time(row, 4)?,
        decision: json(row, 5)?,
    })
}
