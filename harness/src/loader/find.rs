//! Turns what a user wrote as a `strategy` into a file, a folder or a house player.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundled::BUNDLED;
use super::context::Loader;
use super::game::{GameFile, Games};
use super::house::house_players;
use super::location::{Location, OpenRequest, open_all};
use super::names::{plain_name, plugin_files, same_name, spellings, stem};
use super::search::Search;
use super::strategy::Strategy;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::record::Entrant;
use crate::source::{
    Kind, has_shebang, holds_a_strategy, is_archive, is_folder_or_archive, paths_in, unix_path,
};
use crate::text;

/// Source files that the course's tests name, and that nothing here can run.
const SOURCE_EXTENSIONS: &str = "rkt ss scm java class jar kt scala clj js mjs ts rb rs go hs ml cs fs \
    c cc cpp h swift ex exs erl lua php pl jl dart lisp pp";

/// What to do about a path that is no strategy.
pub const PLAYABLE: &str = "name a built library (.so), a Python file (.py), \
    an executable (chmod +x; a script needs a #! line), or a folder or zip that holds one";

/// A strategy, or its [`Location`] if it has not been opened.
#[derive(Clone, Debug)]
pub struct Found<T = Arc<Strategy>> {
    pub strategy: T,
    pub remarks: Vec<Remark>,
}

/// Something about how a strategy was found that the user should hear.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    ByStem { written: String, name: String },
    Hides { file: PathBuf, name: String },
}

/// Finds the strategies of one game. Entrants that name the same one share it.
pub struct Finder<'a> {
    loader: &'a Loader,
    search: &'a Search,
    game: &'a Game,
    house: Vec<(String, Location)>,
    /// For each plugins folder, its files and then its folders and zips.
    offered: Option<Vec<Offered>>,
    found: HashMap<String, Result<Found<Location>, String>>,
}

/// Paths by their names, as [`plain_name`] gives those.
type Offered = HashMap<String, Vec<PathBuf>>;

impl<'a> Finder<'a> {
    pub fn new(Games { loader, search }: Games<'a>, game: &'a Game) -> Finder<'a> {
        Finder {
            loader,
            search,
            game,
            house: house_players(game),
            offered: None,
            found: HashMap::new(),
        }
    }

    /// Finds and opens an entrant's strategy. An input error says why not, with a suggestion if
    /// there is one.
    pub fn find(&mut self, entrant: &Entrant) -> Result<Found> {
        self.find_among(entrant, &[])
    }

    /// The same, as in a run with these `rivals`, which are left out of its copy.
    pub fn find_among(&mut self, entrant: &Entrant, rivals: &[Location]) -> Result<Found> {
        self.open_each(&[entrant], rivals).remove(0)
    }

    /// The same for all the entrants of a run, which are copied and built side by side.
    pub fn find_each(&mut self, entrants: &[&Entrant]) -> Vec<Result<Found>> {
        self.open_each(entrants, &[])
    }

    /// Does as [`Finder::locate`], for an entrant that may have a build.
    pub fn locate_entrant(&mut self, entrant: &Entrant) -> Result<Found<Location>> {
        let written = &entrant.strategy;
        // Only a build can make a strategy of source code.
        let source = self.search.existing(written);
        let found = match source.filter(|file| entrant.build.is_some() && file.is_file()) {
            Some(file) => found_at(&file),
            None => self.locate(written),
        };
        found.map_err(Error::Input)
    }

    fn request_for(&mut self, entrant: &Entrant) -> Result<Found<OpenRequest>> {
        let Found { strategy, remarks } = self.locate_entrant(entrant)?;
        let request = OpenRequest::new(strategy, entrant);
        let is_fixed = request.location.path().is_none() || request.lone_file().is_some();
        if is_fixed && (request.entry.is_some() || request.build.is_some()) {
            return Err(Error::input(format!(
                "an entry or a build is for a folder or a zip, and {:?} is neither",
                entrant.strategy
            )));
        }
        Ok(Found {
            strategy: request,
            remarks,
        })
    }

    fn open_each(&mut self, entrants: &[&Entrant], rivals: &[Location]) -> Vec<Result<Found>> {
        let found: Vec<_> = entrants
            .iter()
            .map(|entrant| self.request_for(entrant))
            .collect();
        let requests = found.iter().flatten().map(|found| &found.strategy);
        let locations = requests
            .clone()
            .map(|request| &request.location)
            .chain(rivals);
        let paths = locations.filter_map(Location::path).map(Path::to_owned);
        let opened = open_all(self.loader, self.game, requests.collect(), &paths.collect());
        let finish = |found: &Result<Found<OpenRequest>>| {
            let found = found.as_ref().map_err(Clone::clone)?;
            let opened = opened.as_ref().map_err(Clone::clone)?;
            Ok(Found {
                strategy: opened[&found.strategy].clone()?,
                remarks: found.remarks.clone(),
            })
        };
        found.iter().map(finish).collect()
    }

    /// Returns where a name or a path leads. Nothing is opened.
    pub fn locate(&mut self, written: &str) -> Result<Found<Location>, String> {
        if let Some(found) = self.found.get(written) {
            return found.clone();
        }
        let found = self.look_for(written);
        self.found.insert(written.to_owned(), found.clone());
        found
    }

    fn look_for(&mut self, written: &str) -> Result<Found<Location>, String> {
        let path = unix_path(written);
        let existing = self.search.existing(written);
        let existing = existing.as_ref();
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_source = SOURCE_EXTENSIONS
            .split_whitespace()
            .any(|known| known == extension);
        let is_loadable = Kind::by_extension(&path).is_some();

        let is_path =
            written.contains(['/', '\\']) || is_archive(&path) || written.starts_with('.');
        if !is_source && !is_loadable && !is_path {
            return match (self.by_name(written)?, existing) {
                (Some(found), _) => Ok(found),
                (None, Some(file)) => from_file(file),
                (None, None) => Err(self.unknown(written)),
            };
        }
        // A Windows disk makes every file executable, so source counts as a program only with `#!`.
        if let Some(file) = existing.filter(|path| {
            !is_source || path.is_dir() || has_shebang(path) && Kind::of(path).is_some()
        }) {
            return from_file(file);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let named = self.by_name(&stem)?;
        match named {
            Some(mut found) if is_source || self.search.by_name => {
                let name = match &found.strategy {
                    Location::Bundled(bundled) => bundled.name.to_owned(),
                    Location::Path(file) => file.display().to_string(),
                    Location::Random => stem.into_owned(),
                };
                found.remarks.push(Remark::ByStem {
                    written: written.to_owned(),
                    name,
                });
                Ok(found)
            }
            Some(_) => Err(format!(
                "there is no file {written:?}; --by-name would play the strategy called {stem:?}"
            )),
            None if is_source && existing.is_some() => {
                Err(format!("{written:?} is source code; {PLAYABLE}"))
            }
            None if is_source => Err(format!(
                "{written:?} is not an executable file with a #! line, and {}",
                self.unknown(&stem)
            )),
            None => Err(format!(
                "there is no file {written:?}{}",
                self.nearby(&path)
            )),
        }
    }

    fn by_name(&mut self, name: &str) -> Result<Option<Found<Location>>, String> {
        let house = self
            .house
            .iter()
            .find(|(own, _)| same_name(own, name))
            .cloned();
        // A file in the folder of last resort must not hide a house player.
        let ignored = if house.is_some() {
            self.search.last_resort.as_deref()
        } else {
            None
        };
        for offered in self.offered() {
            let mut matches = spellings(name)
                .filter_map(|name| offered.get(&name))
                .flatten()
                .collect::<Vec<_>>();
            matches.retain(|file| file.parent() != ignored);
            matches.sort();
            let mut matches = matches.into_iter();
            match (matches.next(), matches.next()) {
                (None, _) => {}
                (Some(file), None) => {
                    let mut found = from_file(file)?;
                    let hidden = house.filter(|(_, house)| *house != found.strategy);
                    found.remarks.extend(hidden.map(|(name, _)| Remark::Hides {
                        file: file.clone(),
                        name,
                    }));
                    return Ok(Some(found));
                }
                (Some(one), Some(other)) => {
                    return Err(format!(
                        "{name:?} could be {} or {}; give the path",
                        one.display(),
                        other.display()
                    ));
                }
            }
        }
        Ok(house.map(|(_, strategy)| Found {
            strategy,
            remarks: Vec::new(),
        }))
    }

    fn offered(&mut self) -> &[Offered] {
        let by_name = |paths: Vec<PathBuf>| {
            let mut offered = Offered::new();
            for path in paths {
                offered
                    .entry(plain_name(&stem(&path)))
                    .or_default()
                    .push(path);
            }
            offered
        };
        let folders = self.search.plugins.iter();
        let lists =
            folders.flat_map(|folder| [plugin_files(folder), plugin_folders(folder, self.loader)]);
        self.offered
            .get_or_insert_with(|| lists.map(by_name).collect())
    }

    fn unknown(&mut self, name: &str) -> String {
        let shown = text::clip(name, 100);
        let game = &self.game.rules;
        if let Some(other) = BUNDLED.iter().find(|bundled| same_name(bundled.name, name))
            && game.rulebook().is_some()
        {
            return format!("{shown:?} plays {}, not {}", other.game, game.name());
        }
        let mut everything = self
            .search
            .plugins
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        if let Some(path) = everything
            .find(|entry| entry.file_name() == name)
            .map(|entry| entry.path())
        {
            if path.is_dir() {
                let path = path.display();
                return format!("{path} is a game, or has no entry; give its path to learn which");
            } else if let Err(why) = from_file(&path) {
                return why;
            }
        }
        let mut names: Vec<String> = self.house.iter().map(|(name, _)| name.clone()).collect();
        let mut offered = self
            .offered()
            .iter()
            .flat_map(HashMap::values)
            .flatten()
            .collect::<Vec<_>>();
        offered.sort();
        names.extend(offered.into_iter().map(|file| stem(file)));
        let mut advice = text::suggestion(name, names.iter().map(String::as_str));
        if advice.is_empty() {
            let flag = game
                .description()
                .map_or(String::new(), |_| format!(" --game {}", game.written()));
            advice = format!("; `xadmin list{flag}` shows those that there are");
        }
        format!(
            "there is no {} strategy called {shown:?}{advice}",
            game.name()
        )
    }

    /// Returns a suggestion from the folder in which a missing file would be.
    fn nearby(&self, missing: &Path) -> String {
        let parent = missing.parent().unwrap_or(missing);
        let folders = [self.search.folder.join(parent), parent.to_owned()];
        let files = folders
            .iter()
            .flat_map(|folder| plugin_files(&Path::new(".").join(folder)));
        let names: Vec<String> = files
            .filter_map(|file| Some(file.file_name()?.to_str()?.to_owned()))
            .collect();
        let name = missing.file_name().unwrap_or_default().to_string_lossy();
        text::nearest(&name, names.iter().map(String::as_str)).map_or(String::new(), |name| {
            format!("; did you mean {:?}?", parent.join(name))
        })
    }
}

fn from_file(file: &Path) -> Result<Found<Location>, String> {
    let shown = file.display();
    if is_folder_or_archive(file) || file.is_file() && Kind::of(file).is_some() {
        found_at(file)
    } else if file.is_file() {
        Err(format!(
            "{shown} is not a library (.so), a Python file (.py) or executable (chmod +x)"
        ))
    } else {
        Err(format!("{shown} is not a file"))
    }
}

fn found_at(file: &Path) -> Result<Found<Location>, String> {
    let path = file.canonicalize();
    let path = path.map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    Ok(Found {
        strategy: Location::Path(path),
        remarks: Vec::new(),
    })
}

/// Returns the folders and archives in a plugins folder that could be strategies, sorted.
pub fn plugin_folders(folder: &Path, loader: &Loader) -> Vec<PathBuf> {
    let is_strategy = |path: &Path| {
        is_archive(path)
            || path.is_dir() && GameFile::at(path).is_err() && holds_a_strategy(path, loader)
    };
    let mut paths = paths_in(folder);
    paths.retain(|path| !stem(path).is_empty() && is_strategy(path));
    paths
}

impl Remark {
    /// Returns one note for all the paths that were resolved by name, and one for each hidden
    /// strategy.
    pub fn notes(remarks: impl IntoIterator<Item = Remark>) -> Vec<String> {
        let mut stems = Vec::new();
        let mut notes = Vec::new();
        for remark in remarks.into_iter().collect::<BTreeSet<_>>() {
            match remark {
                Remark::ByStem { written, name } => stems.push(format!("{written} as {name}")),
                Remark::Hides { file, name } => {
                    notes.push(format!("{} hides the bundled {name}", file.display()))
                }
            }
        }
        if !stems.is_empty() {
            notes.push(format!(
                "playing by name: {}",
                text::clip(&stems.join(", "), 1000)
            ));
        }
        notes
    }
}
