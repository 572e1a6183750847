//! Makes strategies of the folders and zips that a configuration names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use super::held::paths_in;
use super::{Bounds, GameFile, Kind, Loader, Origin, Snapshot, Strategy, is_folder_or_zip, stem};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::process::{Secrets, available_cores};
use crate::record::Entrant;
use crate::source::holds_a_strategy;
use crate::sync::lock;

/// Entrants with the same one share a copy and a build.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    path: PathBuf,
    entry: Option<String>,
    build: Option<String>,
}

impl Recipe {
    /// `None` if what was `located` for the entrant plays as it is.
    pub fn of(entrant: &Entrant, located: &Strategy) -> Result<Option<Recipe>> {
        let (entry, build) = (entrant.entry.clone(), entrant.build.clone());
        match located.path().map(Path::to_owned) {
            Some(path) if build.is_some() || is_folder_or_zip(&path) => {
                Ok(Some(Recipe { path, entry, build }))
            }
            _ if entry.is_none() && build.is_none() => Ok(None),
            _ => Err(Error::input(format!(
                "an entry or a build is for a folder or a zip, and {:?} is neither",
                entrant.strategy
            ))),
        }
    }

    /// A rival that lies in the folder is left out of it, unless that could be its own entry too.
    fn may_enter_by(&self, path: &Path) -> bool {
        match &self.entry {
            Some(entry) => self.path.join(entry) == path,
            None => path.parent() == Some(&self.path) && !is_folder_or_zip(path),
        }
    }

    fn open(
        &self,
        loader: &Loader,
        game: &Game,
        entrants: &BTreeSet<PathBuf>,
        secrets: &Secrets,
    ) -> Result<Strategy> {
        let (bounds, mut hidden) = (Bounds::default(), game.home.private.clone());
        let within = entrants
            .range(self.path.clone()..)
            .take_while(|it| it.starts_with(&self.path));
        hidden.extend(within.filter(|it| !self.may_enter_by(it)).cloned());
        let mut snapshot = Snapshot::take_without(loader.workspace(), &self.path, bounds, &hidden)?;
        if let Some(command) = &self.build {
            snapshot = match snapshot.build_apart(loader.workspace(), command, None, secrets) {
                Err(Error::Input(why)) => {
                    let (hash, source) = (snapshot.hash().to_owned(), Some(self.path.clone()));
                    let origin = Origin::Unloadable { why, hash, source };
                    return Ok(Strategy::new(Kind::Program, origin));
                }
                built => built?,
            };
        }
        Strategy::from_snapshot(Arc::new(snapshot), self.entry.as_deref())
    }
}

pub(super) fn open_all(
    loader: &Loader,
    game: &Game,
    recipes: impl Iterator<Item = Recipe>,
    entrants: &BTreeSet<PathBuf>,
) -> HashMap<Recipe, Result<Arc<Strategy>>> {
    let recipes = HashSet::<_>::from_iter(recipes);
    let jobs = available_cores().min(recipes.len());
    let (waiting, opened) = (Mutex::new(recipes.into_iter()), Mutex::new(HashMap::new()));
    let next = || lock(&waiting).next();
    let secrets = LazyLock::new(|| {
        loader.secrets(entrants.iter().chain(&game.home.private).map(AsRef::as_ref))
    });
    let open = |recipe: &Recipe| {
        let secrets = secrets.as_ref().map_err(Clone::clone)?;
        recipe.open(loader, game, entrants, secrets)
    };
    let work = || {
        while let Some(recipe) = next() {
            let strategy = open(&recipe).map_err(|error| match error {
                Error::Input(why) => Error::input(format!("{}: {why}", shown(&recipe.path))),
                other => other,
            });
            lock(&opened).insert(recipe, strategy.map(Arc::new));
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs {
            // This thread does whatever another could not be started for.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    std::mem::take(&mut lock(&opened))
}

fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|&it| it != "");
    below.unwrap_or(path).display().to_string()
}

/// The folders and zips in a plugins folder that could be strategies, sorted.
pub fn plugin_folders(folder: &Path) -> Vec<PathBuf> {
    let is_strategy = |path: &PathBuf| match path.is_dir() {
        true => GameFile::at(path).is_err() && holds_a_strategy(path),
        false => is_folder_or_zip(path),
    };
    let visible = paths_in(folder).filter(|path| !stem(path).is_empty());
    let mut paths = Vec::from_iter(visible.filter(is_strategy));
    paths.sort();
    paths
}
