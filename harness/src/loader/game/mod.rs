//! From a game's name to a [`Game`]. A plugin game runs in confined processes, as a strategy does.

mod backend;
mod files;
mod find;
mod pool;
mod protocol;
mod seating;
mod vetting;

use std::sync::Arc;

pub use find::GameFile;

use super::context::Loader;
use super::search::Search;
use crate::error::{Error, Result};
use crate::game::{Game, Rules};
use crate::record::Limits;
use crate::text;
use files::GameFiles;
use find::GameLocation;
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
    /// Loads a game. A game is allowed at least the `limits` of its players.
    pub fn load(&self, written: &str, limits: Limits) -> Result<Game, Missing> {
        if let Some(rulebook) = crate::game::rulebook(written) {
            return Ok(Game::compiled(rulebook));
        }
        let located = find::locate(written, self.search, self.loader);
        let (place, argument) = located.map_err(Missing::NotFound)?;
        let pool = self.start(place, argument, limits).map_err(|error| {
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
            description: pool.description.clone(),
        };
        Ok(Game::new(
            rules,
            pool.files.home(&pool.description),
            // `Backend` is implemented for `Arc<Pool>`, since each process that is lent holds its
            // pool.
            Arc::new(Arc::new(pool)),
        ))
    }

    /// Returns the plugin games that are in the plugins folders, in the order of the search.
    pub fn in_plugins_folders(&self) -> Vec<GameFile> {
        let folders = self.search.plugins.iter();
        folders
            .flat_map(|folder| find::games_in(folder, self.loader))
            .collect()
    }

    fn start(&self, place: GameLocation, argument: Option<&str>, limits: Limits) -> Result<Pool> {
        let ignores_sides = self.search.ignores_sides && matches!(place, GameLocation::Bundled(_));
        let mut files = match place {
            GameLocation::Disk(file) => GameFiles::copy(self.loader, file)?,
            GameLocation::Bundled(name) => GameFiles::unpack(self.loader, name)?,
        };
        files.argument = argument.map(str::to_owned);
        if let Some(local) = argument.and_then(|argument| find::local_module(argument, self.search))
        {
            files.add_local(self.loader, &local)?;
        }
        // The rules may be a link to a file outside their folder.
        self.loader.workspace().keep_secret(&files.file.rules);
        let mut pool = Pool::start(self.loader, files, limits)?;
        if ignores_sides {
            Arc::make_mut(&mut pool.description).sides.clear();
        }
        Ok(pool)
    }
}
