//! Turns what a user wrote as a `strategy` into a file or a house player.

use std::collections::HashMap;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::strategy::has_shebang;
use super::{BUNDLED, Kind, Origin, Strategy, house_players};
use crate::game::Game;
use crate::text;

/// Source files that the course's tests name, and that nothing here can run.
const SOURCE_EXTENSIONS: &str = "rkt ss scm java class jar kt scala clj js mjs ts rb rs go hs ml cs fs \
    c cc cpp h swift ex exs erl lua php pl jl dart lisp pp";

/// What to do about a path that is no strategy.
pub const PLAYABLE: &str = "name a built library (.so), a Python file (.py) \
    or an executable (chmod +x; a script needs a #! line)";

/// Where strategies are looked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// A relative path is tried here first, and then in the working directory.
    pub folder: PathBuf,
    /// For bare names, in order.
    pub plugins: Vec<PathBuf>,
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
    search: &'a Search,
    game: &'a Game,
    house: Vec<(String, Arc<Strategy>)>,
    plugin_files: Option<Vec<Vec<PathBuf>>>,
    found: HashMap<String, Result<Found, String>>,
}

impl<'a> Finder<'a> {
    pub fn new(search: &'a Search, game: &'a Game) -> Finder<'a> {
        Finder {
            search,
            game,
            house: house_players(game),
            plugin_files: None,
            found: HashMap::new(),
        }
    }

    /// The error says why not, with a suggestion if there is one.
    pub fn find(&mut self, written: &str) -> Result<Found, String> {
        if let Some(found) = self.found.get(written) {
            return found.clone();
        }
        let found = self.look_for(written);
        self.found.insert(written.to_owned(), found.clone());
        found
    }

    fn look_for(&mut self, written: &str) -> Result<Found, String> {
        let path = unix_path(written);
        let candidates =
            [PathBuf::from(written), path.clone()].map(|it| [self.search.folder.join(&it), it]);
        let existing = candidates.iter().flatten().find(|it| it.exists());
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_source = SOURCE_EXTENSIONS
            .split_whitespace()
            .any(|it| it == extension);
        let is_loadable = Kind::by_extension(&path).is_some();

        if !is_source && !is_loadable && !written.contains(['/', '\\']) {
            return match (self.by_name(written)?, existing) {
                (Some(found), _) => Ok(found),
                (None, Some(file)) => from_file(file),
                (None, None) => Err(self.unknown(written)),
            };
        }
        // A Windows disk makes every file executable, so source counts as a program only with `#!`.
        if let Some(file) =
            existing.filter(|it| !is_source || has_shebang(it) && Kind::of(it).is_some())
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
        for files in self.plugin_files() {
            let mut matches = files.iter().filter(|file| same_name(&stem(file), name));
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

    fn plugin_files(&mut self) -> &[Vec<PathBuf>] {
        self.plugin_files.get_or_insert_with(|| {
            self.search
                .plugins
                .iter()
                .map(|it| plugin_files(it))
                .collect()
        })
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
        if let Some(Err(why)) = everything
            .find(|it| it.file_name() == name)
            .map(|it| from_file(&it.path()))
        {
            return why;
        }
        let mut names: Vec<String> = self.house.iter().map(|it| it.0.clone()).collect();
        names.extend(self.plugin_files().iter().flatten().map(|file| stem(file)));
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

/// The files in `folder` that could be strategies, sorted.
pub fn plugin_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let visible = |path: &PathBuf| !stem(path).is_empty() && path.is_file();
    let mut files: Vec<_> = paths
        .filter(|path| visible(path) && Kind::of(path).is_some())
        .collect();
    files.sort();
    files
}

/// The name that a file in a plugins folder goes by: `libmine.so.1` is `mine`.
pub fn stem(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name
        .rsplit_once(".so")
        .filter(|_| Kind::by_extension(file) == Some(Kind::Library))
    {
        _ if name.starts_with('.') => String::new(),
        Some((stem, _)) => stem.strip_prefix("lib").unwrap_or(stem).to_owned(),
        None => file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    }
}

/// Ignores case, `-`, `_` and a `lib` prefix.
fn same_name(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.to_lowercase().replace(['-', '_'], ""));
    one == other
        || one.strip_prefix("lib") == Some(&other)
        || other.strip_prefix("lib") == Some(&one)
}

/// Reads `\` as `/`, even where JSON took `\t` in `bots\third.py` for an escape, and `~` as home.
pub(super) fn unix_path(written: &str) -> PathBuf {
    let escapes = [
        ('\\', "/"),
        ('\t', "/t"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\x08', "/b"),
        ('\x0c', "/f"),
    ];
    let path = escapes.iter().fold(written.to_owned(), |path, (from, to)| {
        path.replace(*from, to)
    });
    match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

fn from_file(file: &Path) -> Result<Found, String> {
    let shown = file.display();
    if file.is_dir() {
        return Err(match &plugin_files(file)[..] {
            [only] => format!("{shown} is a folder; did you mean {}?", only.display()),
            _ => format!("{shown} is a folder; {PLAYABLE}"),
        });
    } else if !file.is_file() {
        return Err(format!("{shown} is not a file"));
    }
    let kind = Kind::of(file).ok_or_else(|| {
        format!("{shown} is not a library (.so), a Python file (.py) or executable (chmod +x)")
    })?;
    let path = file
        .canonicalize()
        .map_err(|cause| format!("cannot read {shown}: {cause}"))?;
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
