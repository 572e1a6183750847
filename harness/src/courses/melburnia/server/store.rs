//! The database: everything that outlives the server. `schema.sql` describes it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, Row, ToSql, Transaction, TransactionBehavior, params};
use xadmin_rules::melburnia::{Condition, RuleSet};

use super::deadline::Deadline;
use super::engine::submission;
use super::game::{Game, SeatResult};
use super::league::{Entry, Fixture, League, Pair, PlayerId, Syndicate};
use crate::error::{Blame, Error, Result};

pub const FILE_NAME: &str = "melburnia.db";
/// "xAdm", which tells our files from other SQLite databases.
const APPLICATION_ID: u32 = 0x7841_646d;
/// Step `n` turns version `n` into version `n + 1`.
const UPGRADES: [&str; 1] = [include_str!("schema.sql")];
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);
const FAILED: &str = "the database failed";

/// What holds for the whole course, from one start of the server to the next.
#[derive(Clone, Debug)]
pub struct Terms {
    pub seed: u64,
    pub rules: RuleSet,
    pub rounds: u32,
    pub deadline: Option<Deadline>,
}

impl Terms {
    /// The deadline, if it has passed.
    pub fn closed(&self, now: Timestamp) -> Option<&Deadline> {
        self.deadline.as_ref().filter(|it| it.has_passed(now))
    }
}

/// How many players a syndicate has ever added and deleted.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub added: u32,
    pub deleted: u32,
}

pub struct Store(Connection);

impl Store {
    /// Opens the database in `folder`, making or upgrading it as needed.
    pub fn create(folder: &Path) -> Result<Store> {
        // It holds the seed and everyone's source, and SQLite would let other users read it.
        let path = folder.join(FILE_NAME);
        let made = File::options()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&path);
        drop(made.blame_input(format_args!("cannot use {}", path.display()))?);
        let store = Store::connect(folder)?;
        store.set("journal_mode", "WAL")?;
        store.upgrade()?;
        Ok(store)
    }

    /// Opens a database that a server has made, and may still be using.
    pub fn open(folder: &Path) -> Result<Store> {
        if !folder.join(FILE_NAME).is_file() {
            return Err(Error::input(format!(
                "there is no {FILE_NAME} in {}; name the server's folder with --data",
                folder.display()
            )));
        }
        let store = Store::connect(folder)?;
        store.upgrade()?;
        Ok(store)
    }

    fn connect(folder: &Path) -> Result<Store> {
        let path = folder.join(FILE_NAME);
        let doing = format!("cannot use {}", path.display());
        // SQLite would read a relative path that starts with `file:` as a URI.
        let path = std::path::absolute(path).blame_input(&doing)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let store = Store(Connection::open_with_flags(path, flags).blame_input(&doing)?);
        store.0.busy_timeout(WAIT_FOR_LOCK).blame_machine(FAILED)?;
        let owner = store.pragma("application_id").blame_input(&doing)?;
        let is_blank = store.pragma("schema_version").blame_input(&doing)? == 0;
        let version = store.pragma("user_version").blame_input(&doing)? as usize;
        if owner != APPLICATION_ID && !is_blank {
            Err(Error::input(format!("{doing}: another program made it")))
        } else if version > UPGRADES.len() {
            Err(Error::input(format!(
                "{doing}: it is version {version}, from a later release of xadmin than this one"
            )))
        } else {
            Ok(store)
        }
    }

    /// Moves everything from the write-ahead log into the one file.
    pub fn checkpoint(&self) -> Result<()> {
        self.set("wal_checkpoint", "TRUNCATE")
    }

    fn pragma(&self, name: &str) -> rusqlite::Result<u32> {
        self.0.pragma_query_value(None, name, |row| row.get(0))
    }

    fn set(&self, pragma: &str, value: impl ToSql) -> Result<()> {
        let set = self.0.pragma_update(None, pragma, value);
        set.blame_machine(FAILED)
    }

    fn upgrade(&self) -> Result<()> {
        let version = self.pragma("user_version").blame_machine(FAILED)?;
        for (next, step) in (1u32..).zip(UPGRADES).skip(version as usize) {
            self.durably(|store| {
                store.0.execute_batch(step).blame_machine(FAILED)?;
                store.set("application_id", APPLICATION_ID)?;
                store.set("user_version", next)
            })?;
        }
        Ok(())
    }

    /// One transaction, which is on the disk when this returns.
    pub fn durably<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.write("FULL", work)
    }

    /// One transaction, which outlives this process but perhaps not a power cut.
    pub fn quickly<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.write("NORMAL", work)
    }

    fn write<T>(&self, synchronous: &str, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.set("synchronous", synchronous)?;
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)
            .blame_machine(FAILED)?;
        let value = work(self)?;
        transaction.commit().blame_machine(FAILED)?;
        Ok(value)
    }

    /// Reads the database as it is at one moment.
    pub fn consistently<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let _transaction = self.0.unchecked_transaction().blame_machine(FAILED)?;
        read(self)
    }

    pub(super) fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let statement = self.0.prepare_cached(sql);
        let rows = statement.and_then(|mut it| it.query_map(parameters, read)?.collect());
        rows.blame_machine(FAILED)
    }

    pub(super) fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        let statement = self.0.prepare_cached(sql);
        let changed = statement.and_then(|mut it| it.execute(parameters));
        changed.map(drop).blame_machine(FAILED)
    }

    pub(super) fn text(&self, sql: &str, id: i64) -> Result<String> {
        let text = self.0.query_row(sql, [id], |row| row.get(0));
        text.blame_machine(FAILED)
    }

    /// `None` in a new database.
    pub fn terms(&self) -> Result<Option<Terms>> {
        let sql = "SELECT seed, rules, rounds, deadline, deadline_text FROM course";
        let mut terms: Vec<Terms> = self.rows(sql, [], |row| {
            let text: Option<String> = row.get(4)?;
            let deadline = text.map(|text| time(row, 3).map(|at| Deadline { at, text }));
            Ok(Terms {
                seed: row.get::<_, i64>(0)?.cast_unsigned(),
                rules: RuleSet::from_name(&row.get::<_, String>(1)?).ok_or(unknown(1))?,
                rounds: row.get(2)?,
                deadline: deadline.transpose()?,
            })
        })?;
        Ok(terms.pop())
    }

    pub fn set_terms(&self, terms: &Terms) -> Result<()> {
        let deadline = terms.deadline.as_ref();
        self.run("DELETE FROM course", [])?;
        self.run(
            "INSERT INTO course VALUES (?, ?, ?, ?, ?)",
            params![
                terms.seed.cast_signed(),
                terms.rules.name(),
                terms.rounds,
                deadline.map(|it| it.at.as_millisecond()),
                deadline.map(|it| &it.text),
            ],
        )
    }

    /// Each token's hash, with its syndicate. Empty when there is no roster.
    pub fn roster(&self) -> Result<HashMap<String, Syndicate>> {
        let sql = "SELECT token_hash, syndicate FROM roster";
        self.rows(sql, [], |row| row.try_into())
    }

    pub fn set_roster(&self, rows: impl IntoIterator<Item = (Syndicate, String)>) -> Result<()> {
        self.run("DELETE FROM roster", [])?;
        (rows.into_iter()).try_for_each(|row| self.run("INSERT INTO roster VALUES (?, ?)", row))
    }

    /// The first player, which has id 0, must be the house's.
    pub fn add_player(
        &self,
        syndicate: Option<Syndicate>,
        name: &str,
        source: &str,
        added: Timestamp,
    ) -> Result<PlayerId> {
        let sql =
            "INSERT INTO players SELECT ifnull(max(id) + 1, 0), ?, ?, ?, NULL, ? FROM players";
        self.run(sql, (syndicate, name, added.as_millisecond(), source))?;
        Ok(self.0.last_insert_rowid() as PlayerId)
    }

    pub fn delete_player(&self, id: PlayerId, deleted: Timestamp) -> Result<()> {
        let sql = "UPDATE players SET deleted = ? WHERE id = ?";
        self.run(sql, (deleted.as_millisecond(), id))
    }

    pub fn source(&self, id: PlayerId) -> Result<String> {
        self.text("SELECT source FROM players WHERE id = ?", id.into())
    }

    /// When a syndicate last added or deleted a player.
    pub fn last_change(&self) -> Result<Option<Timestamp>> {
        let sql = "SELECT ifnull(deleted, added) FROM players WHERE syndicate NOTNULL";
        let changes: Vec<_> = self.rows(sql, [], |row| time(row, 0))?;
        Ok(changes.into_iter().max())
    }

    /// Of every syndicate that is on the roster or has ever added a player.
    pub fn histories(&self) -> Result<BTreeMap<Syndicate, History>> {
        let sql = "SELECT syndicate, count(added), count(deleted)
                   FROM (SELECT syndicate, added, deleted FROM players WHERE syndicate NOTNULL
                         UNION ALL SELECT syndicate, NULL, NULL FROM roster)
                   GROUP BY syndicate";
        self.rows(sql, [], |row| {
            let (syndicate, added, deleted) = row.try_into()?;
            Ok((syndicate, History { added, deleted }))
        })
    }

    /// `game` is seen from the older player's side.
    pub fn add_game(&self, fixture: &Fixture, game: Game) -> Result<()> {
        let [older, newer] = fixture.pair();
        let [a, b] = game.conditions.map(|condition| condition as u8);
        let [c, d] = game.seat_results.map(|seat_result| seat_result as u8);
        self.run(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)",
            (older, newer, fixture.number, a, b, c, d),
        )
    }

    /// The current players, with the games among them.
    pub fn league(&self, rounds: u32) -> Result<League> {
        let sql = "SELECT id, syndicate, name, added, source FROM players
                   WHERE deleted ISNULL ORDER BY id";
        let entries: Vec<Entry> = self.rows(sql, [], |row| {
            Ok(Entry {
                id: row.get(0)?,
                syndicate: row.get(1)?,
                name: row.get(2)?,
                added: time(row, 3)?,
                strategy: submission(&row.get::<_, String>(4)?),
            })
        })?;
        let mut league = League::new(rounds);
        for entry in entries {
            league.join(entry, |pair| self.games(pair))?;
        }
        Ok(league)
    }

    fn games(&self, pair: Pair) -> Result<Vec<Game>> {
        let sql = "SELECT older_condition, newer_condition, older_fate, newer_fate FROM games
                   WHERE older = ? AND newer = ? ORDER BY number";
        self.rows(sql, pair, |row| {
            Ok(Game {
                conditions: [
                    code(row, 0, &Condition::ALL)?,
                    code(row, 1, &Condition::ALL)?,
                ],
                seat_results: [
                    code(row, 2, &SeatResult::ALL)?,
                    code(row, 3, &SeatResult::ALL)?,
                ],
            })
        })
    }
}

fn code<T: Copy>(row: &Row, column: usize, meanings: &[T]) -> rusqlite::Result<T> {
    let meaning = meanings.get(usize::from(row.get::<_, u8>(column)?));
    meaning.copied().ok_or_else(|| unknown(column))
}

pub(super) fn time(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Timestamp::from_millisecond(row.get(column)?).map_err(|_| unknown(column))
}

pub(super) fn unknown(column: usize) -> rusqlite::Error {
    let cause = "no release of xadmin stores this value".into();
    rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, cause)
}
