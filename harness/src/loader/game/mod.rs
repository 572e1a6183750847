//! From a game's name to a [`Game`]. A plugin game runs in confined processes, as a strategy does.

mod find;
mod hash;
mod pool;
mod protocol;
mod vetting;

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

pub use find::GameFile;
pub(super) use hash::OTHER_FOLDERS;
pub use hash::{rule_files, rules_hash};

use super::{Loader, Search};
use crate::error::{Blame, Error, Result};
use crate::game::{Game, Home, Rules};
use crate::record::Limits;
use crate::{bundled, text};
use pool::Pool;

/// Finds games, and loads them.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub loader: &'a Loader,
    pub search: &'a Search,
}

/// Why a name gave no game.
pub enum Missing {
    /// It leads nowhere. The text says why, with a suggestion if there is one.
    NotFound(String),
    NotLoaded(Error),
}

impl From<Missing> for Error {
    fn from(missing: Missing) -> Error {
        match missing {
            Missing::NotFound(why) => Error::Input(why),
            Missing::NotLoaded(error) => error,
        }
    }
}

impl Games<'_> {
    /// A game is allowed at least the `limits` of its players.
    pub fn load(&self, written: &str, limits: Limits) -> Result<Game, Missing> {
        if let Some(rulebook) = crate::game::rulebook(written) {
            return Ok(Game::compiled(rulebook));
        }
        let (place, argument) = find::locate(written, self.search).map_err(Missing::NotFound)?;
        let (file, unpacked) = match place {
            find::Place::Disk(file) => (file, None),
            find::Place::Bundled(name) => self.unpack(name).map_err(Missing::NotLoaded)?,
        };
        let local = argument.and_then(|it| find::local_module(it, self.search));
        let home = Home {
            bundled: file.bundled,
            argument: argument.map(str::to_owned),
            folder: file.folder.clone(),
            private: (file.folder.iter().chain([&file.rules]).chain(&local))
                .cloned()
                .collect(),
        };
        let source = pool::Source {
            file,
            argument,
            local,
            unpacked,
        };
        let loaded = Pool::start(self.loader, source, limits).map_err(|error| {
            Missing::NotLoaded(match error {
                Error::Input(why) => {
                    let shown = text::clip(written, 200);
                    Error::Input(format!("cannot load the game {shown}: {why}"))
                }
                other => other,
            })
        })?;
        let rules = Rules::Plugin {
            written: written.to_owned(),
            description: loaded.description.clone(),
        };
        Ok(Game::new(rules, home, Arc::new(Arc::new(loaded))))
    }

    /// The plugin games that are in the plugins folders, in the order of the search.
    pub fn in_plugins_folders(&self) -> Vec<GameFile> {
        let folders = self.search.plugins.iter();
        folders.flat_map(|folder| find::games_in(folder)).collect()
    }

    /// Writes a bundled game out, since a process can only be given files.
    fn unpack(&self, name: &'static str) -> Result<(GameFile, Option<TempDir>)> {
        let doing = format!("cannot unpack the game {name}");
        let holder = TempDir::new_in(self.loader.supervisor()?.folder()).blame_machine(&doing)?;
        let folder = holder.path().join(name);
        bundled::unpack(&bundled::files(name), &folder).blame_machine(&doing)?;
        let file = GameFile::at(&folder).map_err(Error::Machine)?;
        let file = GameFile {
            bundled: Some(name),
            shown: Path::new(name).join(file.rules.file_name().unwrap_or_default()),
            ..file
        };
        Ok((file, Some(holder)))
    }
}
