//! The few games that are kept whole, so that disk use follows the players and not the games.
//!
//! A player keeps each game that is worse than all before it in its cell of the grid, the first
//! game of each fault in each company, and its latest practice games. None is ever rewritten, so
//! a link leads to the same game or to none.

use jiff::Timestamp;
use rusqlite::{Row, params};
use xadmin_game::{Fault, Seat};

use super::{Store, json, time, to_json};
use crate::error::Result;
use crate::record::{Ejection, GameRecord, Limits};
use crate::server::agenda::Fixture;
use crate::server::league::PlayerId;
use crate::server::schedule::Schedule;
use crate::server::standings::score_of;

const FAULTS_PER_PLAYER: u32 = 10;
const PRACTICES_PER_PLAYER: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Cell,
    Fault,
    Practice,
}

/// All but the game itself.
#[derive(Debug)]
pub struct Replay {
    pub id: i64,
    pub player: PlayerId,
    pub is_practice: bool,
    pub topic: String,
    pub company: Vec<PlayerId>,
    pub played: Timestamp,
    /// The player's, for a cell.
    pub score: Option<f64>,
    /// How often the player has made this fault in this company.
    pub times: Option<u32>,
    pub is_private: bool,
    pub limits: Option<Limits>,
    pub output: Option<String>,
}

/// A game that is about to be kept for one of its players.
struct Draft<'a> {
    /// Its `players` are ids.
    record: &'a GameRecord,
    player: PlayerId,
    limits: Limits,
    is_private: bool,
    output: Option<&'a str>,
}

const COLUMNS: &str =
    "id, player, purpose, topic, company, played, score, times, is_private, limits, output";

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Purpose::Cell => "cell",
            Purpose::Fault => "fault",
            Purpose::Practice => "practice",
        }
    }
}

impl Replay {
    /// What a cell's replay is filed under.
    pub fn cell_topic(row: &str, column: &str) -> String {
        format!("{row} {column}")
    }

    pub fn ejection(record: &GameRecord, player: PlayerId) -> Option<&Ejection> {
        let mut ejections = record.ejections.iter();
        ejections.find(|it| record.players[it.seat] == player as usize)
    }

    /// Leaves out all that could quote the source or output of any player but the `owner`.
    pub fn censor(record: &mut GameRecord, owner: Option<PlayerId>) {
        for ejection in &mut record.ejections {
            if Some(record.players[ejection.seat]) != owner.map(|it| it as usize) {
                let Fault { kind, line, .. } = ejection.fault;
                ejection.reply = None;
                ejection.fault = Fault::new(kind, "");
                ejection.fault.line = line;
            }
        }
    }
}

impl Store {
    /// The record's `players` are ids.
    pub fn offer_replays(
        &self,
        schedule: &Schedule,
        fixture: &Fixture,
        record: &GameRecord,
        limits: Limits,
    ) -> Result<()> {
        let is_private = schedule.private[fixture.variant];
        let axes = schedule.course.axes(schedule);
        for (seat, player) in fixture.players.iter().enumerate() {
            let draft = Draft {
                record,
                player: player.id,
                limits,
                is_private,
                output: None,
            };
            if player.team.is_some() {
                let [row, column] = schedule.course.cell(fixture.variant, seat);
                let topic = Replay::cell_topic(&axes.rows[row], &axes.columns[column]);
                self.offer_for_cell(&draft, &topic, seat)?;
                self.offer_for_fault(&draft)?;
            }
        }
        Ok(())
    }

    fn offer_for_cell(&self, draft: &Draft, topic: &str, seat: Seat) -> Result<()> {
        let score = score_of(&draft.record.outcome, seat, draft.record.players.len());
        let sql = "SELECT count(*) FROM replays
                   WHERE player = ? AND purpose = 'cell' AND topic = ? AND score <= ?";
        let as_bad: u32 = self.row(sql, (draft.player, topic, score), |row| row.get(0))?;
        if as_bad == 0 && !draft.is_private {
            self.keep(draft, Purpose::Cell, topic, Some(score))?;
        }
        Ok(())
    }

    fn offer_for_fault(&self, draft: &Draft) -> Result<()> {
        // A player that had no legal move has nothing to mend.
        let ejection = Replay::ejection(draft.record, draft.player).filter(|it| !it.forced);
        let Some(Ejection { fault, .. }) = ejection else {
            return Ok(());
        };
        let topic = format!("{} {}", fault.kind.phrase(), fault.line.unwrap_or(0));
        let (now, company) = (Timestamp::now().as_millisecond(), company(draft.record)?);
        let repeats = self.run(
            "UPDATE replays SET times = times + 1, played = ? WHERE player = ?
             AND purpose = 'fault' AND topic = ? AND company = ? AND is_private = ?",
            (now, draft.player, &topic, company, draft.is_private),
        )?;
        if repeats == 0 {
            self.keep(draft, Purpose::Fault, &topic, None)?;
            self.run(
                "DELETE FROM replays WHERE player = ?1 AND purpose = 'fault' AND topic IN (
                     SELECT topic FROM replays WHERE player = ?1 AND purpose = 'fault'
                     GROUP BY topic ORDER BY max(played) DESC LIMIT -1 OFFSET ?2)",
                (draft.player, FAULTS_PER_PLAYER),
            )?;
        }
        Ok(())
    }

    /// Returns its id.
    pub fn keep_practice(
        &self,
        player: PlayerId,
        record: &GameRecord,
        limits: Limits,
        output: &str,
    ) -> Result<i64> {
        let draft = Draft {
            record,
            player,
            limits,
            is_private: false,
            output: Some(output),
        };
        let id = self.keep(&draft, Purpose::Practice, "", None)?;
        self.run(
            "DELETE FROM replays WHERE id IN (
                 SELECT id FROM replays WHERE player = ? AND purpose = 'practice'
                 ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (player, PRACTICES_PER_PLAYER),
        )?;
        Ok(id)
    }

    fn keep(&self, it: &Draft, purpose: Purpose, topic: &str, score: Option<f64>) -> Result<i64> {
        let mut record = it.record.clone();
        // A player could print what it saw of a private variant.
        Replay::censor(&mut record, (!it.is_private).then_some(it.player));
        let values = params![
            it.player,
            purpose.name(),
            topic,
            company(&record)?,
            Timestamp::now().as_millisecond(),
            score,
            (purpose == Purpose::Fault).then_some(1),
            it.is_private,
            to_json(&it.limits)?,
            it.output,
            to_json(&record)?,
        ];
        let sql = "INSERT INTO replays VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.run(sql, values)?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Drops a deleted player's replays, and those of league games in which it sat.
    pub(super) fn retire_replays(&self, player: PlayerId) -> Result<()> {
        let sql = "DELETE FROM replays WHERE player = ?1
                   OR purpose != 'practice' AND ?1 IN (SELECT value FROM json_each(company))";
        self.run(sql, [player]).map(drop)
    }

    /// Latest first.
    pub fn replays(&self, player: PlayerId, purpose: Purpose) -> Result<Vec<Replay>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM replays WHERE player = ? AND purpose = ?
             ORDER BY played DESC, id DESC"
        );
        self.rows(&sql, (player, purpose.name()), read_replay)
    }

    /// The record's `players` are ids.
    pub fn replay(&self, id: i64) -> Result<Option<(Replay, GameRecord)>> {
        let sql = format!("SELECT {COLUMNS}, record FROM replays WHERE id = ?");
        let read = |row: &Row| Ok((read_replay(row)?, json(row, 11)?));
        Ok(self.rows::<_, Vec<_>>(&sql, [id], read)?.pop())
    }
}

fn company(record: &GameRecord) -> Result<String> {
    let mut players = record.players.clone();
    players.sort_unstable();
    to_json(&players)
}

fn read_replay(row: &Row) -> rusqlite::Result<Replay> {
    Ok(Replay {
        id: row.get(0)?,
        player: row.get(1)?,
        is_practice: row.get::<_, String>(2)? == Purpose::Practice.name(),
        topic: row.get(3)?,
        company: json(row, 4)?,
        played: time(row, 5)?,
        score: row.get(6)?,
        times: row.get(7)?,
        is_private: row.get(8)?,
        limits: json(row, 9)?,
        output: row.get(10)?,
    })
}
