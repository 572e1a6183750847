//! Where a name has led, and the opening of what lies there.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use xadmin_game::Options;

use super::bundled::Bundled;
use super::context::Loader;
use super::strategy::{Strategy, recipe_for};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::process::available_cores;
use crate::record::Entrant;
use crate::source::{Kind, Neighbourhood, Recipe, Source, is_folder_or_archive};
use crate::sync::lock;

/// Where a strategy is, before it has been opened.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// A file, a folder or an archive, by an absolute path with no links in it.
    Path(PathBuf),
    Bundled(&'static Bundled),
    /// The `random` of a game that lists its moves.
    Random,
}

/// What an entrant asks to have opened. Those who ask the same share a copy and a build.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct OpenRequest {
    pub location: Location,
    pub entry: Option<String>,
    pub build: Option<String>,
    has_own_player: bool,
    settings: Options,
}

impl Location {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Location::Path(path) => Some(path),
            _ => None,
        }
    }

    /// Returns how it would be run. That of a folder is known only once it has been opened.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Location::Path(path) => Kind::of(path).filter(|_| !is_folder_or_archive(path)),
            Location::Bundled(bundled) => Some(bundled.kind),
            Location::Random => Some(Kind::BuiltIn),
        }
    }

    /// Opens it by itself, with no entry named and no build.
    pub fn open(&self, loader: &Loader, game: &Game) -> Result<Arc<Strategy>> {
        Ok(open_together(loader, game, std::slice::from_ref(self))?.remove(0))
    }
}

/// Opens each of these as the entrants of one run, with no entry named and no build.
pub fn open_together(
    loader: &Loader,
    game: &Game,
    locations: &[Location],
) -> Result<Vec<Arc<Strategy>>> {
    let plain = |location: &Location| OpenRequest::new(location.clone(), &Entrant::default());
    let requests: Vec<OpenRequest> = locations.iter().map(plain).collect();
    let paths = locations
        .iter()
        .filter_map(Location::path)
        .map(Path::to_owned);
    let opened = open_all(loader, game, requests.iter().collect(), &paths.collect())?;
    requests
        .iter()
        .map(|request| opened[request].clone())
        .collect()
}

impl OpenRequest {
    pub fn new(location: Location, entrant: &Entrant) -> OpenRequest {
        OpenRequest {
            location,
            entry: entrant.entry.clone(),
            build: entrant.build.clone(),
            has_own_player: entrant.adapter == Some(false),
            settings: entrant.settings.clone(),
        }
    }

    /// Returns the file, if this is for a lone one.
    pub fn lone_file(&self) -> Option<&Path> {
        let path = self.location.path();
        path.filter(|path| self.build.is_none() && !is_folder_or_archive(path))
    }

    /// Returns how to open the folder or archive at `path`. A rival that lies in it is left out,
    /// unless that could be its own entry too.
    fn recipe(&self, path: &Path, game: &Game, entrants: &BTreeSet<PathBuf>) -> Recipe {
        let may_be_entry = |rival: &Path| match &self.entry {
            Some(entry) => path.join(entry) == rival,
            None => rival.parent() == Some(path) && !is_folder_or_archive(rival),
        };
        let after = entrants.range(path.to_owned()..);
        let within = after.take_while(|rival| rival.starts_with(path));
        let rivals = within.filter(|rival| !may_be_entry(rival));
        let entry = self.entry.as_deref();
        let build = self.build.as_deref();
        let recipe = if self.has_own_player {
            Recipe::of_player(entry, build)
        } else {
            recipe_for(game, entry, build)
        };
        Recipe {
            left_out: rivals.chain(&game.home.private).cloned().collect(),
            ..recipe
        }
    }
}

/// Opens each request, in parallel. No copy has any of the other `entrants` in it.
pub(super) fn open_all<'a>(
    loader: &Loader,
    game: &Game,
    requests: HashSet<&'a OpenRequest>,
    entrants: &BTreeSet<PathBuf>,
) -> Result<HashMap<&'a OpenRequest, Result<Arc<Strategy>>>> {
    let workspace = loader.workspace();
    // One entrant's build may begin before another has been copied.
    for path in entrants {
        workspace.keep_secret(path);
    }
    let folders = requests
        .iter()
        .filter_map(|request| request.lone_file()?.parent());
    let folders: HashSet<&Path> = folders.collect();
    let secrets = if folders.is_empty() {
        Default::default()
    } else {
        workspace.uncopied_and(entrants.iter().chain(&game.home.private))?
    };
    let survey = |folder| (folder, Neighbourhood::of(workspace, folder, &secrets));
    let neighbourhoods: HashMap<&Path, Neighbourhood> = folders.into_iter().map(survey).collect();

    let open_at = |request: &OpenRequest, path: &Path| match (request.lone_file(), path.parent()) {
        (Some(file), Some(folder)) => {
            let snapshot = neighbourhoods[folder].copy(workspace, file, loader)?;
            let name = file.file_name().unwrap_or_default();
            let kind = Kind::of(file).unwrap_or(Kind::Program);
            Ok(Strategy::with_entry(Arc::new(snapshot), name.into(), kind))
        }
        _ => {
            let recipe = request.recipe(path, game, entrants);
            Strategy::open(loader, &Source::Path(path.to_owned()), &recipe)
        }
    };
    let open = |request: &OpenRequest| match &request.location {
        Location::Bundled(bundled) => Ok(Strategy::bundled(bundled)),
        Location::Random => Ok(Strategy::random()),
        Location::Path(path) => open_at(request, path).map_err(|error| match error {
            Error::Input(why) => Error::input(format!("{}: {why}", shown(path))),
            other => other,
        }),
    };

    let jobs = available_cores().min(requests.len());
    let waiting = Mutex::new(requests.iter());
    let opened = Mutex::new(HashMap::new());
    let next = || lock(&waiting).next();
    let work = || {
        while let Some(&request) = next() {
            let finish = |strategy: Strategy| {
                Arc::new(strategy.entered_with(&request.settings, request.has_own_player))
            };
            let strategy = open(request).map(finish);
            lock(&opened).insert(request, strategy);
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs {
            // This thread does whatever another could not be started for.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    Ok(std::mem::take(&mut lock(&opened)))
}

fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|&below| below != "");
    below.unwrap_or(path).display().to_string()
}
