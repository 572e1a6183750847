//! Turns what a user wrote as a `strategy` into a file, a folder or a house player.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::{Recipe, open_all, plugin_folders};
use super::names::{plain_name, plugin_files, same_name, spellings, stem};
use super::{BUNDLED, Games, Kind, Loader, Origin, Strategy, house_players, is_folder_or_zip};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::record::Entrant;
use crate::source::{has_shebang, unix_path};
use crate::text;

/// Source files that the course's tests name, and that nothing here can run.
const SOURCE_EXTENSIONS: &str = "rkt ss scm java class jar kt scala clj js mjs ts rb rs go hs ml cs fs \
    c cc cpp h swift ex exs erl lua php pl jl dart lisp pp";

/// What to do about a path that is no strategy.
pub const PLAYABLE: &str = "name a built library (.so), a Python file (.py), \
    an executable (chmod +x; a script needs a #! line), or a folder or zip that holds one";

/// Where strategies are looked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// A relative path is tried here first, and then in the working directory.
    pub folder: PathBuf,
    /// For bare names, in order.
    pub plugins: Vec<PathBuf>,
    /// One of `plugins`, whose files cannot hide a house player.
    pub last_resort: Option<PathBuf>,
    /// Whether a missing `.py` or library path may be resolved by its stem.
    pub by_name: bool,
}

impl Search {
    /// The same, with relative paths tried in `folder` first.
    pub fn from(&self, folder: &Path) -> Search {
        Search {
            folder: folder.to_owned(),
            ..self.clone()
        }
    }

    /// What `written` names, if it is a path.
    pub fn existing(&self, written: &str) -> Option<PathBuf> {
        let paths = [PathBuf::from(written), unix_path(written)];
        let candidates = paths.into_iter().flat_map(|it| [self.folder.join(&it), it]);
        candidates
            .filter(|_| !written.is_empty())
            .find(|it| it.exists())
    }
}

#[derive(Clone, Debug)]
pub struct Found {
    pub strategy: Arc<Strategy>,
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
    house: Vec<(String, Arc<Strategy>)>,
    /// For each plugins folder, its files and then its folders and zips.
    offered: Option<Vec<Offered>>,
    found: HashMap<String, Result<Found, String>>,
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

    /// An error in the input says why not, with a suggestion if there is one.
    pub fn find(&mut self, entrant: &Entrant) -> Result<Found> {
        self.find_among(entrant, &[])
    }

    /// As it would be found in a run with these `rivals`, which are left out of its folder.
    pub fn find_among(&mut self, entrant: &Entrant, rivals: &[Arc<Strategy>]) -> Result<Found> {
        self.open_each(&[entrant], rivals).remove(0)
    }

    /// Folders are copied, and built, side by side.
    pub fn find_each(&mut self, entrants: &[&Entrant]) -> Vec<Result<Found>> {
        self.open_each(entrants, &[])
    }

    /// As [`Finder::locate`], for an entrant that may have a build.
    pub fn locate_entrant(&mut self, entrant: &Entrant) -> Result<Found> {
        let written = &entrant.strategy;
        // Only a build can make a strategy of source code.
        let source = entrant
            .build
            .as_ref()
            .and_then(|_| self.search.existing(written));
        let found = match source.filter(|it| it.is_file()) {
            Some(file) => unopened(&file),
            None => self.locate(written),
        };
        found.map_err(Error::Input)
    }

    fn open_each(&mut self, entrants: &[&Entrant], rivals: &[Arc<Strategy>]) -> Vec<Result<Found>> {
        let located = entrants.iter().map(|entrant| {
            let found = self.locate_entrant(entrant)?;
            Ok((Recipe::of(entrant, &found.strategy)?, found))
        });
        let located: Vec<Result<_>> = located.collect();
        let recipes = located.iter().flatten().flat_map(|it| it.0.clone());
        let strategies = located.iter().flatten().map(|it| &it.1.strategy);
        let paths = strategies.chain(rivals).filter_map(|it| it.path());
        let opened = open_all(
            self.loader,
            self.game,
            recipes,
            &paths.map(Into::into).collect(),
        );
        let finish = |(recipe, found): (Option<Recipe>, Found)| {
            let strategy = recipe.map_or(Ok(found.strategy), |it| opened[&it].clone())?;
            Ok(Found { strategy, ..found })
        };
        located.into_iter().map(|it| finish(it?)).collect()
    }

    /// Where a name or a path leads. A folder is not opened, so its strategy cannot be played.
    pub fn locate(&mut self, written: &str) -> Result<Found, String> {
        if let Some(found) = self.found.get(written) {
            return found.clone();
        }
        let found = self.look_for(written);
        self.found.insert(written.to_owned(), found.clone());
        found
    }

    fn look_for(&mut self, written: &str) -> Result<Found, String> {
        let (path, existing) = (unix_path(written), self.search.existing(written));
        let existing = existing.as_ref();
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_source = SOURCE_EXTENSIONS
            .split_whitespace()
            .any(|it| it == extension);
        let is_loadable = Kind::by_extension(&path).is_some();

        let is_path =
            written.contains(['/', '\\']) || extension == "zip" || written.starts_with('.');
        if !is_source && !is_loadable && !is_path {
            return match (self.by_name(written)?, existing) {
                (Some(found), _) => Ok(found),
                (None, Some(file)) => from_file(file),
                (None, None) => Err(self.unknown(written)),
            };
        }
        // A Windows disk makes every file executable, so source counts as a program only with `#!`.
        if let Some(file) = existing
            .filter(|it| !is_source || it.is_dir() || has_shebang(it) && Kind::of(it).is_some())
        {
            return from_file(file);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let named = self.by_name(&stem)?;
        match named {
            Some(mut found) if is_source || self.search.by_name => {
                let name = match (&found.strategy.origin, found.strategy.path()) {
                    (Origin::Bundled(bundled), _) => bundled.name.to_owned(),
                    (_, Some(file)) => file.display().to_string(),
                    _ => stem.into_owned(),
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

    fn by_name(&mut self, name: &str) -> Result<Option<Found>, String> {
        let house = self.house.iter().find(|it| same_name(&it.0, name)).cloned();
        let ignored = house.as_ref().and(self.search.last_resort.as_deref());
        for offered in self.offered() {
            let mut matches =
                Vec::from_iter(spellings(name).filter_map(|it| offered.get(&it)).flatten());
            matches.retain(|file| file.parent() != ignored);
            matches.sort();
            let mut matches = matches.into_iter();
            match (matches.next(), matches.next()) {
                (None, _) => {}
                (Some(file), None) => {
                    let mut found = from_file(file)?;
                    let hidden = house.filter(|(_, it)| it.path() != found.strategy.path());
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
        let lists = folders.flat_map(|it| [plugin_files(it), plugin_folders(it)]);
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
        if let Some(Err(why)) =
            everything
                .find(|it| it.file_name() == name)
                .map(|it| match it.path().is_dir() {
                    true => Err(format!(
                        "{} is a game, or has no entry; give its path to learn which",
                        it.path().display()
                    )),
                    false => from_file(&it.path()),
                })
        {
            return why;
        }
        let mut names: Vec<String> = self.house.iter().map(|it| it.0.clone()).collect();
        let mut offered = Vec::from_iter(self.offered().iter().flat_map(HashMap::values).flatten());
        offered.sort();
        names.extend(offered.into_iter().map(|file| stem(file)));
        let mut advice = text::suggestion(name, names.iter().map(String::as_str));
        if advice.is_empty() {
            let flag = (game.description())
                .map_or(String::new(), |_| format!(" --game {}", game.written()));
            advice = format!("; `xadmin list{flag}` shows those that there are");
        }
        format!(
            "there is no {} strategy called {shown:?}{advice}",
            game.name()
        )
    }

    /// A suggestion from the folder in which a missing file would be.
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

fn from_file(file: &Path) -> Result<Found, String> {
    let shown = file.display();
    if is_folder_or_zip(file) {
        return unopened(file);
    } else if !file.is_file() {
        return Err(format!("{shown} is not a file"));
    }
    let kind = Kind::of(file).ok_or_else(|| {
        format!("{shown} is not a library (.so), a Python file (.py) or executable (chmod +x)")
    })?;
    found_at(file, kind)
}

/// Its kind is known only once it has been opened.
fn unopened(path: &Path) -> Result<Found, String> {
    found_at(path, Kind::Program)
}

fn found_at(file: &Path, kind: Kind) -> Result<Found, String> {
    let path = (file.canonicalize())
        .map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    Ok(Found {
        strategy: Arc::new(Strategy::new(kind, Origin::File(path))),
        remarks: Vec::new(),
    })
}

impl Remark {
    /// One note for all the paths that were resolved by name, and one for each hidden strategy.
    pub fn notes(remarks: impl IntoIterator<Item = Remark>) -> Vec<String> {
        let (mut stems, mut notes) = (Vec::new(), Vec::new());
        for remark in remarks
            .into_iter()
            .collect::<std::collections::BTreeSet<_>>()
        {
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
