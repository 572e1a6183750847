//! Opens a database of any version, and brings it up to this one.

use std::path::Path;

use super::claim::Claim;
use super::connection::{APPLICATION_ID, Store, VERSION};
use crate::error::{Blame, Error, Result};
use crate::process::os;
use crate::server::course::Course;
use crate::server::log::log;

const VERSION_2: &str = include_str!("version-2.sql");
const VERSION_3: &str = include_str!("version-3.sql");
const VERSION_1_TABLES: [&str; 5] = ["course", "roster", "players", "games", "replays"];

impl Store {
    /// Opens the database of a folder that has been claimed, making or upgrading it as needed.
    pub fn create(claim: &Claim, course: &dyn Course) -> Result<Store> {
        let path = claim.folder.join(course.words().database);
        // It holds the seed and everyone's source, and SQLite would let other users read it.
        os::open_private_file(&path).blame_input(format_args!("cannot use {}", path.display()))?;
        let store = Store::connect(&path)?;
        // A write-ahead log needs shared memory, so a reader on another machine could destroy it.
        let is_remote = os::network_file_system(&claim.folder).is_some();
        store.set("journal_mode", if is_remote { "DELETE" } else { "WAL" })?;
        let version = store.version()?;
        if (1..VERSION).contains(&version) {
            let copy = path.with_extension(format!("db.version-{version}"));
            store.copy_to(&copy)?;
            log(&format!(
                "upgrading the database; {} is as it was",
                copy.display()
            ));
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
        let copy = store.temporary_copy()?;
        copy.upgrade(course)?;
        Ok(copy)
    }

    /// Takes every step in one transaction, so that a kill leaves the database as it was.
    fn upgrade(&self, course: &dyn Course) -> Result<()> {
        let to_version_2 = match self.version()? {
            0 => VERSION_2.to_owned(),
            1 => from_version_1(course)?,
            2 => String::new(),
            _ => return Ok(()),
        };
        self.durably(|store| {
            store.run_script(&to_version_2)?;
            store.run_script(VERSION_3)?;
            store.set("application_id", APPLICATION_ID)?;
            store.set("user_version", VERSION)
        })
    }
}

/// Returns the script that turns version 1 into version 2.
fn from_version_1(course: &dyn Course) -> Result<String> {
    let advice = "the database is version 1; start its server once, to upgrade it";
    let filling = course.migration().ok_or_else(|| Error::input(advice))?;
    let renaming =
        VERSION_1_TABLES.map(|table| format!("ALTER TABLE {table} RENAME TO old_{table};"));
    let dropping = VERSION_1_TABLES.map(|table| format!("DROP TABLE old_{table};"));
    Ok(format!(
        "DROP INDEX current_players; {}\n{VERSION_2}{filling}{}",
        renaming.concat(),
        dropping.concat()
    ))
}
