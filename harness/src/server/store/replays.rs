//! The few games that are kept whole, so that disk use follows the players and not the games.
//!
//! A player keeps each game that is worse than all before it in its cell of the grid, the first
//! game of each fault, some games against each rival, and its latest practice games. They stay
//! when a rival leaves. None is ever rewritten, so a link leads to the same game or to none.

use jiff::Timestamp;
use rusqlite::{Row, params};
use xadmin_game::{Fault, Seat};

use super::connection::{Store, json, time, to_json};
use crate::error::Result;
use crate::record::{Ejection, GameRecord, Limits};
use crate::server::agenda::Fixture;
use crate::server::entry::PlayerId;
use crate::server::schedule::PairSchedule;
use crate::server::standings::score_of;

const FAULTS_PER_PLAYER: u32 = 10;
const PRACTICES_PER_PLAYER: u32 = 10;
/// A pair keeps its first games up to this many, and then its first of any other result.
const GAMES_PER_PAIR: u32 = 4;
/// A fault or a practice game keeps all its own output. Any other keeps this much of the end.
const OUTPUT_BYTES: usize = 4 << 10;
const COLUMNS: &str =
    "id, player, purpose, topic, company, played, score, times, is_private, limits, output, rival";

/// Why a game is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Cell,
    Fault,
    Pair,
    Practice,
}

/// A kept game, but for its record.
#[derive(Debug)]
pub struct KeptGame {
    pub id: i64,
    /// The player for which it is kept. Of a pair, that is the older.
    pub player: PlayerId,
    /// The newer player of a pair.
    pub rival: Option<PlayerId>,
    pub is_practice: bool,
    pub topic: String,
    pub company: Vec<PlayerId>,
    pub played: Timestamp,
    /// The player's score, if the game is kept for a cell.
    pub score: Option<f64>,
    /// How often the player has made this fault.
    pub times: Option<u32>,
    pub is_private: bool,
    pub limits: Option<Limits>,
    pub output: Option<String>,
}

/// A game that may be kept for one of its players.
#[derive(Clone, Copy)]
struct Draft<'a> {
    /// Its `players` are ids.
    record: &'a GameRecord,
    player: PlayerId,
    rival: Option<PlayerId>,
    limits: Limits,
    is_private: bool,
    output: Option<&'a str>,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Purpose::Cell => "cell",
            Purpose::Fault => "fault",
            Purpose::Pair => "pair",
            Purpose::Practice => "practice",
        }
    }
}

impl KeptGame {
    /// Returns what a cell's replay is filed under.
    pub fn cell_topic(row: &str, column: &str) -> String {
        format!("{row} {column}")
    }

    /// Returns `won`, `drew` or `lost`, for one of a pair's players against the other.
    pub fn result_for(&self, player: PlayerId) -> &str {
        match self.topic.as_str() {
            "won" if player != self.player => "lost",
            "lost" if player != self.player => "won",
            result => result,
        }
    }

    pub fn ejection(record: &GameRecord, player: PlayerId) -> Option<&Ejection> {
        let mut ejections = record.ejections.iter();
        ejections.find(|ejection| record.players[ejection.seat] == player as usize)
    }

    /// Leaves out all that could quote the source or output of any player but the `owner`.
    pub fn censor(record: &mut GameRecord, owner: Option<PlayerId>) {
        for ejection in &mut record.ejections {
            if Some(record.players[ejection.seat] as PlayerId) != owner {
                let Fault { kind, line, .. } = ejection.fault;
                ejection.reply = None;
                ejection.fault = Fault::new(kind, "");
                ejection.fault.line = line;
            }
        }
    }
}

impl Store {
    /// Keeps a league game for each purpose that wants it. The record's `players` are ids.
    pub fn offer_replays(
        &self,
        schedule: &PairSchedule,
        fixture: &Fixture,
        record: &GameRecord,
        limits: Limits,
    ) -> Result<()> {
        let [older, newer] = fixture.pair;
        let game = Draft {
            record,
            player: older,
            rival: None,
            limits,
            is_private: schedule.private[fixture.variant],
            output: None,
        };
        let axes = schedule.axes();
        for (seat, player) in fixture.players.iter().enumerate() {
            if player.team.is_none() {
                continue;
            }
            let draft = Draft {
                player: player.id,
                ..game
            };
            let [row, column] = schedule.course.cell(fixture.variant, seat);
            let topic = KeptGame::cell_topic(&axes.rows[row], &axes.columns[column]);
            self.offer_for_cell(&draft, &topic, seat)?;
            self.offer_for_fault(&draft)?;
        }
        self.offer_for_pair(game, newer)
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
        let ejection = KeptGame::ejection(draft.record, draft.player);
        // A player that had no legal move has nothing to mend.
        let Some(Ejection { fault, .. }) = ejection.filter(|ejection| !ejection.forced) else {
            return Ok(());
        };
        // A player could choose its line by what it saw of a private variant.
        let line = fault.line.filter(|_| !draft.is_private);
        let topic = format!("{} {}", fault.kind.phrase(), line.unwrap_or(0));
        let repeats = self.count_changes(
            "UPDATE replays SET times = times + 1, played = ? WHERE id = (
                 SELECT min(id) FROM replays
                 WHERE player = ? AND purpose = 'fault' AND topic = ? AND is_private = ?)",
            (
                Timestamp::now().as_millisecond(),
                draft.player,
                &topic,
                draft.is_private,
            ),
        )?;
        if repeats > 0 {
            return Ok(());
        }
        self.keep(draft, Purpose::Fault, &topic, None)?;
        self.run(
            "DELETE FROM replays WHERE player = ?1 AND purpose = 'fault' AND topic IN (
                 SELECT topic FROM replays WHERE player = ?1 AND purpose = 'fault'
                 GROUP BY topic ORDER BY max(played) DESC LIMIT -1 OFFSET ?2)",
            (draft.player, FAULTS_PER_PLAYER),
        )
    }

    fn offer_for_pair(&self, mut draft: Draft, rival: PlayerId) -> Result<()> {
        if draft.is_private {
            return Ok(());
        }
        draft.rival = Some(rival);
        let GameRecord {
            players, outcome, ..
        } = draft.record;
        let place = |id: PlayerId| {
            let seats = (0..players.len()).filter(|&seat| players[seat] == id as usize);
            seats
                .filter_map(|seat| outcome.place(seat))
                .min()
                .unwrap_or(usize::MAX)
        };
        let result = match place(draft.player).cmp(&place(rival)) {
            std::cmp::Ordering::Less => "won",
            std::cmp::Ordering::Equal => "drew",
            std::cmp::Ordering::Greater => "lost",
        };
        let sql = "SELECT count(*), count(*) FILTER (WHERE topic = ?) FROM replays
                   WHERE rival = ? AND player = ?";
        let (kept, alike): (u32, u32) =
            self.row(sql, (result, rival, draft.player), |row| row.try_into())?;
        if kept < GAMES_PER_PAIR || alike == 0 {
            self.keep(&draft, Purpose::Pair, result, None)?;
        }
        Ok(())
    }

    /// Stores a practice game, drops the player's oldest beyond the limit, and returns the replay's
    /// id.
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
            rival: None,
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

    fn keep(
        &self,
        draft: &Draft,
        purpose: Purpose,
        topic: &str,
        score: Option<f64>,
    ) -> Result<i64> {
        let mut record = draft.record.clone();
        if purpose != Purpose::Pair {
            KeptGame::censor(&mut record, Some(draft.player));
        }
        for (seat, player) in record.players.clone().into_iter().enumerate() {
            let is_own = [Some(draft.player), draft.rival].contains(&Some(player as PlayerId));
            match purpose {
                _ if !is_own || draft.is_private => record.shorten_output(seat, 0),
                Purpose::Cell | Purpose::Pair => record.shorten_output(seat, OUTPUT_BYTES),
                Purpose::Fault | Purpose::Practice => {}
            }
        }
        let mut company = record.players.clone();
        company.sort_unstable();
        let values = params![
            draft.player,
            purpose.name(),
            topic,
            to_json(&company)?,
            Timestamp::now().as_millisecond(),
            score,
            (purpose == Purpose::Fault).then_some(1),
            draft.is_private,
            to_json(&draft.limits)?,
            draft.output,
            draft.rival,
            to_json(&record)?,
            to_json(&record.move_data)?,
        ];
        self.run(
            "INSERT INTO replays VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            values,
        )?;
        Ok(self.last_id())
    }

    /// Drops the replays of a player that has left, but for those that a rival can still watch.
    pub(super) fn retire_replays(&self, player: PlayerId) -> Result<()> {
        self.run(
            "WITH current AS (SELECT id FROM players WHERE deleted ISNULL AND team NOTNULL)
             DELETE FROM replays
             WHERE player = ?1 AND (rival ISNULL OR rival NOT IN current)
             OR rival = ?1 AND player NOT IN current",
            [player],
        )
    }

    /// Returns the games that a player keeps for one purpose, latest first.
    pub fn replays(&self, player: PlayerId, purpose: Purpose) -> Result<Vec<KeptGame>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM replays WHERE (player = ?1 OR rival = ?1) AND purpose = ?2
             ORDER BY played DESC, id DESC"
        );
        self.rows(&sql, (player, purpose.name()), read_replay)
    }

    /// Returns a kept game with its record, whose `players` are ids.
    pub fn replay(&self, id: i64) -> Result<Option<(KeptGame, GameRecord)>> {
        let sql = format!(
            "SELECT {COLUMNS}, record, ifnull(move_data, '{{}}') FROM replays WHERE id = ?"
        );
        self.first(&sql, [id], |row| {
            let record = GameRecord {
                move_data: json(row, 13)?,
                ..json(row, 12)?
            };
            Ok((read_replay(row)?, record))
        })
    }
}

fn read_replay(row: &Row) -> rusqlite::Result<KeptGame> {
    Ok(KeptGame {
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
        rival: row.get(11)?,
    })
}
