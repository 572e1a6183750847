//! The database: everything that outlives the server. `schema.sql` describes it.

mod claim;
mod contents;
mod replays;

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, OpenFlags, Row, ToSql, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

pub use claim::{Claim, is_busy};
pub use contents::{History, Recipe, Terms, Upload};
pub use replays::{Purpose, Replay};

use super::course::Course;
use super::log;
use crate::error::{Blame, Error, Result};

/// "xAdm", which tells our files from other SQLite databases.
const APPLICATION_ID: u32 = 0x7841_646d;
const VERSION: u32 = 2;
const SCHEMA: &str = include_str!("schema.sql");
const VERSION_1_TABLES: [&str; 5] = ["course", "roster", "players", "games", "replays"];
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);
const WAIT_AT_EXIT: Duration = Duration::from_secs(3);
const FAILED: &str = "the database failed";

pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// Holds the file, if that is an upgraded copy.
    _copy: Option<TempDir>,
}

impl Store {
    /// Opens the database of a folder that has been claimed, making or upgrading it as needed.
    pub fn create(claim: &Claim, course: &dyn Course) -> Result<Store> {
        let path = claim.folder.join(course.words().database);
        drop(private_file(&path).blame_input(format_args!("cannot use {}", path.display()))?);
        let store = Store::connect(&path)?;
        store.set("journal_mode", "WAL")?;
        if store.version()? == 1 {
            let copy = path.with_extension("db.version-1");
            store.copy_to(&copy)?;
            let copy = copy.display();
            log(&format!("upgrading the database; {copy} is as it was"));
        }
        store.upgrade(course)?;
        Ok(store)
    }

    /// Opens a database that a server has made, and may still be using. An old one is left as it
    /// is, and an upgraded copy is read.
    pub fn open(path: &Path, course: &dyn Course) -> Result<Store> {
        if !path.is_file() {
            let name = path.file_name().unwrap_or_default().display();
            return Err(Error::input(format!(
                "there is no {name} in {}; name the server's folder with --data",
                path.parent().unwrap_or(path).display()
            )));
        }
        let store = Store::connect(path)?;
        if store.version()? == VERSION {
            return Ok(store);
        }
        let folder = tempfile::tempdir().blame_machine("cannot make a temporary folder")?;
        let path = folder.path().join("copy.db");
        store.copy_to(&path)?;
        let copy = Store {
            _copy: Some(folder),
            ..Store::connect(&path)?
        };
        copy.upgrade(course)?;
        Ok(copy)
    }

    /// Another connection, for another thread.
    pub fn again(&self) -> Result<Store> {
        Store::connect(&self.path)
    }

    fn connect(path: &Path) -> Result<Store> {
        let doing = format!("cannot use {}", path.display());
        // SQLite would read a relative path that starts with `file:` as a URI.
        let path = std::path::absolute(path).blame_input(&doing)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = Connection::open_with_flags(&path, flags).blame_input(&doing)?;
        (connection.busy_timeout(WAIT_FOR_LOCK)).blame_machine(FAILED)?;
        let store = Store {
            connection,
            path,
            _copy: None,
        };
        let owner = store.pragma("application_id").blame_input(&doing)?;
        let is_blank = store.pragma("schema_version").blame_input(&doing)? == 0;
        let version = store.version()?;
        if owner != APPLICATION_ID && !is_blank {
            Err(Error::input(format!("{doing}: another program made it")))
        } else if version > VERSION {
            Err(Error::input(format!(
                "{doing}: it is version {version}, from a later release of xadmin than this one"
            )))
        } else {
            Ok(store)
        }
    }

    /// Moves everything from the write-ahead log into the one file.
    pub fn checkpoint(&self) -> Result<()> {
        (self.connection.busy_timeout(WAIT_AT_EXIT)).blame_machine(FAILED)?;
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        let (_, logged, moved): (bool, i64, i64) = self.row(sql, [], |row| row.try_into())?;
        if logged == moved && logged >= 0 {
            return Ok(());
        }
        let (path, copy) = (self.path.display(), self.path.with_extension("db.complete"));
        let instead = match self.copy_to(&copy) {
            Ok(()) => format!(", or use {}, which holds everything", copy.display()),
            Err(_) => String::new(),
        };
        Err(Error::machine(format!(
            "another process is reading the database, so {path} alone lacks recent changes; \
             copy it together with {path}-wal{instead}"
        )))
    }

    /// The copy is whole and on the disk, or it is not there.
    fn copy_to(&self, path: &Path) -> Result<()> {
        let doing = format!("cannot copy the database to {}", path.display());
        let draft = std::path::absolute(path.with_extension("draft")).blame_machine(&doing)?;
        for leftover in [draft.clone(), draft.with_extension("draft-journal")] {
            let _ = fs::remove_file(leftover);
        }
        let file = private_file(&draft).blame_machine(&doing)?;
        let name = draft.as_os_str().as_encoded_bytes();
        let copied = (self.connection).execute("VACUUM INTO CAST(? AS TEXT)", [name]);
        copied.blame_machine(&doing)?;
        (file.sync_all())
            .and_then(|()| fs::rename(&draft, path))
            .and_then(|()| File::open(draft.parent().unwrap_or(&draft))?.sync_all())
            .blame_machine(doing)
    }

    fn version(&self) -> Result<u32> {
        self.pragma("user_version").blame_machine(FAILED)
    }

    fn pragma(&self, name: &str) -> rusqlite::Result<u32> {
        (self.connection).pragma_query_value(None, name, |row| row.get(0))
    }

    fn set(&self, pragma: &str, value: impl ToSql) -> Result<()> {
        let set = self.connection.pragma_update(None, pragma, value);
        set.blame_machine(FAILED)
    }

    fn upgrade(&self, course: &dyn Course) -> Result<()> {
        let script = match (self.version()?, course.migration()) {
            (0, _) => SCHEMA.to_owned(),
            (1, Some(migration)) => {
                let rename = |it| format!("ALTER TABLE {it} RENAME TO old_{it};");
                let renamed = VERSION_1_TABLES.map(rename).concat();
                let dropped = VERSION_1_TABLES.map(|it| format!("DROP TABLE old_{it};"));
                let dropped = dropped.concat();
                format!("DROP INDEX current_players; {renamed}\n{SCHEMA}{migration}{dropped}")
            }
            (1, None) => {
                let advice = "the database is version 1; start its server once, to upgrade it";
                return Err(Error::input(advice));
            }
            _ => return Ok(()),
        };
        self.durably(|store| {
            (store.connection.execute_batch(&script)).blame_machine(FAILED)?;
            store.set("application_id", APPLICATION_ID)?;
            store.set("user_version", VERSION)
        })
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
        let behaviour = TransactionBehavior::Immediate;
        let transaction = Transaction::new_unchecked(&self.connection, behaviour);
        let transaction = transaction.blame_machine(FAILED)?;
        let value = work(self)?;
        transaction.commit().blame_machine(FAILED)?;
        Ok(value)
    }

    /// Reads the database as it is at one moment.
    pub fn consistently<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let _transaction = (self.connection.unchecked_transaction()).blame_machine(FAILED)?;
        read(self)
    }

    fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let statement = self.connection.prepare_cached(sql);
        let rows = statement.and_then(|mut it| it.query_map(parameters, read)?.collect());
        rows.blame_machine(FAILED)
    }

    fn row<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let statement = self.connection.prepare_cached(sql);
        (statement.and_then(|mut it| it.query_row(parameters, read))).blame_machine(FAILED)
    }

    /// Returns how many rows it changed.
    fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
        let statement = self.connection.prepare_cached(sql);
        (statement.and_then(|mut it| it.execute(parameters))).blame_machine(FAILED)
    }
}

/// A database holds the seed and everyone's source, and SQLite would let other users read it.
fn private_file(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    options.append(true).create(true).mode(0o600).open(path)
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).blame_machine("cannot write JSON")
}

/// A column that is NULL reads as JSON's null.
fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str_or_null()?;
    serde_json::from_str(text.unwrap_or("null")).map_err(|_| unknown(column))
}

fn time(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Timestamp::from_millisecond(row.get(column)?).map_err(|_| unknown(column))
}

fn unknown(column: usize) -> rusqlite::Error {
    let cause = "no release of xadmin stores this value".into();
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause)
}
