//! Turns what a user wrote as a `game` into the file that holds its rules.

use std::path::{Path, PathBuf};

use crate::loader::context::Loader;
use crate::loader::names::stem;
use crate::loader::search::Search;
use crate::source::{Kind, Outliner, has_shebang, paths_in};
use crate::{bundled, text};

/// What the rules may be called in a game's folder.
const RULES_FILES: [&str; 3] = ["game.py", "game.so", "game"];

/// The file beside the rules that turns calls into a course's own interface.
pub const ADAPTER: &str = "adapter.py";

/// The file that holds a game's rules, with its folder if it has one.
#[derive(Clone, Debug)]
pub struct GameFile {
    /// That of its folder, or of the lone file.
    pub name: String,
    pub kind: Kind,
    /// The rules, by the path that the user would write.
    pub shown: PathBuf,
    /// This and the folder are absolute, with no links in them.
    pub rules: PathBuf,
    pub folder: Option<PathBuf>,
}

/// Where a game's name has led.
pub enum GameLocation {
    Disk(GameFile),
    Bundled(&'static str),
}

/// Returns where the game is, and what follows its colon. The error says why it is nowhere.
pub fn locate<'a>(
    written: &'a str,
    search: &Search,
    loader: &Loader,
) -> Result<(GameLocation, Option<&'a str>), String> {
    let (name, argument) = match written.split_once(':') {
        Some((name, argument)) if search.existing(written).is_none() => (name, Some(argument)),
        _ => (written, None),
    };
    let is_path = name.contains(['/', '\\']) || Kind::by_extension(name.as_ref()).is_some();
    let offered = || {
        search
            .plugins
            .iter()
            .flat_map(|folder| games_in(folder, loader))
    };
    let place = if !is_path && let Some(file) = offered().find(|game| game.name == name) {
        GameLocation::Disk(file)
    } else if let Some(bundled) = bundled::games().find(|&game| game == name) {
        if crate::game::rulebook(bundled).is_some() {
            return Err(format!("{name} takes nothing after a colon"));
        }
        GameLocation::Bundled(bundled)
    } else if let Some(path) = search.existing(name).or_else(|| unready(name, search)) {
        GameLocation::Disk(GameFile::at(&path)?)
    } else if is_path {
        return Err(format!("there is no game at {:?}", text::clip(name, 200)));
    } else {
        let mut names: Vec<_> = offered().map(|game| game.name).collect();
        names.extend(bundled::games().map(str::to_owned));
        names.sort();
        names.dedup();
        let advice = text::advice(name, &names.iter().map(String::as_str).collect::<Vec<_>>());
        return Err(format!("unknown game {:?}{advice}", text::clip(name, 60)));
    };
    Ok((place, argument))
}

/// Returns a folder of this name in a plugins folder, which is no game yet, so that the error can
/// say why.
fn unready(name: &str, search: &Search) -> Option<PathBuf> {
    let mut folders = search.plugins.iter().map(|folder| folder.join(name));
    folders.find(|folder| folder.is_dir() && !name.is_empty())
}

/// Returns the file or folder beside the configuration that an argument such as `course.envs.tag`
/// names.
pub fn local_module(argument: &str, search: &Search) -> Option<PathBuf> {
    let (name, _) = argument
        .split_once(['.', ':', '('])
        .unwrap_or((argument, ""));
    if !name
        .chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        return None;
    }
    let found = search
        .existing(&format!("{name}.py"))
        .or_else(|| search.existing(name));
    found?.canonicalize().ok()
}

/// Returns the games in a plugins folder, sorted: its game folders, and Python files with a class
/// `Game`.
pub fn games_in(folder: &Path, loader: &Loader) -> Vec<GameFile> {
    let defines_game = |path: &Path| {
        // Looking for the word first spares the parser a folder of a thousand strategies.
        let has_word = text::read_file(path).is_ok_and(|source| source.contains("Game"));
        // A strategy may well have a class of that name too.
        has_word
            && loader
                .outline(path)
                .is_ok_and(|outline| outline.defines("Game") && !outline.defines("Player"))
    };
    let paths = paths_in(folder).into_iter().filter(|path| {
        let is_script = path.is_file() && Kind::by_extension(path) == Some(Kind::Python);
        !stem(path).is_empty() && (path.is_dir() || is_script && defines_game(path))
    });
    let mut games: Vec<_> = paths.filter_map(|path| GameFile::at(&path).ok()).collect();
    games.sort_by_key(|game| (game.name.clone(), game.folder.is_none()));
    games
}

impl GameFile {
    pub(in crate::loader) fn at(path: &Path) -> Result<GameFile, String> {
        let real = |path: &Path| {
            let real = path.canonicalize();
            real.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
        };
        let is_rules_file = RULES_FILES.iter().any(|name| path.ends_with(name));
        // `nim/game.py` is the game in `nim`, with its kit and its house players.
        let (shown, folder) = match path.parent() {
            _ if path.is_dir() => (rules_in(path)?, Some(real(path)?)),
            Some(parent) if is_rules_file && has_parts(parent) => {
                (path.to_owned(), Some(real(&parent.join("."))?))
            }
            _ => (path.to_owned(), None),
        };
        let kind = Kind::of(&shown).filter(|_| shown.is_file());
        let Some(kind) = kind else {
            let problem = if has_shebang(&shown) {
                "is not executable; run chmod +x on it"
            } else {
                "is not a Python file (.py), a library (.so) or executable"
            };
            return Err(format!("{} {problem}", shown.display()));
        };
        // A link in a plugins folder goes by its own name.
        let named = path.file_name().filter(|_| path.is_dir());
        let name = match named.or(folder.as_deref().and_then(Path::file_name)) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => stem(path),
        };
        Ok(GameFile {
            name,
            kind,
            rules: real(&shown)?,
            shown: shown.components().collect(),
            folder,
        })
    }

    /// Returns the file of the rules as a message names it, with the line if that is known.
    pub(super) fn place(&self, line: Option<u32>) -> String {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        format!("{}{line}", self.shown.display())
    }
}

fn has_parts(folder: &Path) -> bool {
    ["kit", "strategies", "template"]
        .iter()
        .any(|part| folder.join(part).is_dir())
        || folder.join(ADAPTER).is_file()
}

fn rules_in(folder: &Path) -> Result<PathBuf, String> {
    let files = RULES_FILES.map(|name| folder.join(name));
    let present: Vec<_> = files
        .iter()
        .filter(|file| file.is_file() || file.is_symlink())
        .collect();
    let shown = folder.display();
    match present[..] {
        [only] if only.exists() => Ok(only.clone()),
        [link] => Err(format!(
            "{} leads to no file; build the game",
            link.display()
        )),
        [one, other, ..] => Err(format!(
            "the rules could be {} or {}; remove one, or name the file",
            one.display(),
            other.display()
        )),
        [] => Err(format!(
            "{shown} is no game: it has no game.py, game.so or executable called game"
        )),
    }
}
