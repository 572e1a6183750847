//! One connection to the database, with its transactions and the means of asking it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, OpenFlags, Row, ToSql, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::error::{Blame, Error, Result};
use crate::process::os;

/// The mark that tells our files from other SQLite databases. It spells "xAdm".
pub(super) const APPLICATION_ID: u32 = 0x7841_646d;
pub(super) const VERSION: u32 = 3;
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);
const WAIT_AT_EXIT: Duration = Duration::from_secs(3);
const CACHED_STATEMENTS: usize = 64;
const FAILED: &str = "the database failed";

/// One connection to the database.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// Holds the file, if that is an upgraded copy.
    _copy: Option<TempDir>,
}

impl Store {
    /// Copies the database to a file that is removed when the result is dropped.
    pub(super) fn temporary_copy(&self) -> Result<Store> {
        let folder = tempfile::tempdir().blame_machine("cannot make a temporary folder")?;
        let path = folder.path().join("copy.db");
        self.copy_to(&path)?;
        Ok(Store {
            _copy: Some(folder),
            ..Store::connect(&path)?
        })
    }

    /// Opens another connection, for another thread.
    pub fn reconnect(&self) -> Result<Store> {
        Store::connect(&self.path)
    }

    pub(super) fn connect(path: &Path) -> Result<Store> {
        let doing = format!("cannot use {}", path.display());
        // SQLite would read a relative path that starts with `file:` as a URI.
        let path = std::path::absolute(path).blame_input(&doing)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = Connection::open_with_flags(&path, flags).blame_input(&doing)?;
        connection
            .busy_timeout(WAIT_FOR_LOCK)
            .blame_machine(FAILED)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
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
        self.connection
            .busy_timeout(WAIT_AT_EXIT)
            .blame_machine(FAILED)?;
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        let (is_blocked, logged, moved): (bool, i64, i64) =
            self.row(sql, [], |row| row.try_into())?;
        // The counts are -1 if there is no such log, or if it could not be looked at.
        if logged == moved && (logged >= 0 || !is_blocked) {
            return Ok(());
        }
        let path = self.path.display();
        let copy = self.path.with_extension("db.complete");
        let instead = match self.copy_to(&copy) {
            Ok(()) => format!(", or use {}, which holds everything", copy.display()),
            Err(_) => String::new(),
        };
        Err(Error::machine(format!(
            "another process is reading the database, so {path} alone lacks recent changes; \
             copy it together with {path}-wal{instead}"
        )))
    }

    /// Copies the database to `path`. The copy is whole and on the disk, or it is not there.
    pub(super) fn copy_to(&self, path: &Path) -> Result<()> {
        let doing = format!("cannot copy the database to {}", path.display());
        let draft = std::path::absolute(path.with_extension("draft")).blame_machine(&doing)?;
        for leftover in [draft.clone(), draft.with_extension("draft-journal")] {
            let _ = fs::remove_file(leftover);
        }
        let file = os::open_private_file(&draft).blame_machine(&doing)?;
        let name = draft.as_os_str().as_encoded_bytes();
        let copied = self
            .connection
            .execute("VACUUM INTO CAST(? AS TEXT)", [name]);
        copied.blame_machine(&doing)?;
        file.sync_all()
            .and_then(|()| fs::rename(&draft, path))
            .and_then(|()| File::open(draft.parent().unwrap_or(&draft))?.sync_all())
            .blame_machine(doing)
    }

    pub(super) fn version(&self) -> Result<u32> {
        self.pragma("user_version").blame_machine(FAILED)
    }

    fn pragma(&self, name: &str) -> rusqlite::Result<u32> {
        self.connection
            .pragma_query_value(None, name, |row| row.get(0))
    }

    pub(super) fn set(&self, pragma: &str, value: impl ToSql) -> Result<()> {
        let set = self.connection.pragma_update(None, pragma, value);
        set.blame_machine(FAILED)
    }

    /// Does `work` in one transaction, which is on the disk when this returns.
    pub fn durably<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, E>,
    ) -> Result<T, E> {
        self.write("FULL", work)
    }

    /// Does `work` in one transaction, which outlives this process but perhaps not a power cut.
    pub fn quickly<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.write("NORMAL", work)
    }

    fn write<T, E: From<Error>>(
        &self,
        synchronous: &str,
        work: impl FnOnce(&Store) -> Result<T, E>,
    ) -> Result<T, E> {
        self.set("synchronous", synchronous)?;
        let behaviour = TransactionBehavior::Immediate;
        let transaction = Transaction::new_unchecked(&self.connection, behaviour);
        let transaction = transaction.blame_machine(FAILED)?;
        let value = work(self)?;
        transaction.commit().blame_machine(FAILED)?;
        Ok(value)
    }

    /// Begins to read. Until the result is dropped, the database is read as it is at one moment.
    pub fn snapshot(&self) -> Result<Transaction<'_>> {
        self.connection
            .unchecked_transaction()
            .blame_machine(FAILED)
    }

    pub(super) fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let mut statement = self.connection.prepare_cached(sql).blame_machine(FAILED)?;
        let rows = statement.query_map(parameters, read);
        rows.and_then(Iterator::collect).blame_machine(FAILED)
    }

    pub(super) fn row<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut statement = self.connection.prepare_cached(sql).blame_machine(FAILED)?;
        statement.query_row(parameters, read).blame_machine(FAILED)
    }

    /// Reads the first row of a query that may have none.
    pub(super) fn first<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let rows: Vec<T> = self.rows(sql, parameters, read)?;
        Ok(rows.into_iter().next())
    }

    pub(super) fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        self.count_changes(sql, parameters).map(drop)
    }

    /// Runs a statement, and returns how many rows it changed.
    pub(super) fn count_changes(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
    ) -> Result<usize> {
        let mut statement = self.connection.prepare_cached(sql).blame_machine(FAILED)?;
        statement.execute(parameters).blame_machine(FAILED)
    }

    pub(super) fn run_script(&self, script: &str) -> Result<()> {
        self.connection.execute_batch(script).blame_machine(FAILED)
    }

    /// Returns the id of the row that was last inserted.
    pub(super) fn last_id(&self) -> i64 {
        self.connection.last_insert_rowid()
    }
}

pub(super) fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).blame_machine("cannot write JSON")
}

/// Reads a column of JSON. NULL reads as JSON's null.
pub(super) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str_or_null()?;
    serde_json::from_str(text.unwrap_or("null")).map_err(|_| unknown(column))
}

pub(super) fn time(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    Timestamp::from_millisecond(row.get(column)?).map_err(|_| unknown(column))
}

pub(super) fn unknown(column: usize) -> rusqlite::Error {
    let cause = "no release of xadmin stores this value".into();
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause)
}
