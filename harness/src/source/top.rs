//! The one rule for the top of somebody's work: it is the outermost folder that has anything which
//! is asked for. So no README, report or wrapping folder can move it.

use std::path::{Path, PathBuf};

use super::clues::Clues;
use super::entry::locate;
use super::kind::{INIT_FILE, Kind};
use super::litter::{NODE_MODULES, is_copy_for_tests, is_document, is_hidden};
use super::outline::Outliner;
use super::recipe::Recipe;
use super::snapshot::Snapshot;
use super::spelling::{find_in, unix_path};
use super::walk::paths_in;
use crate::error::{Error, Result};
use crate::text;

/// No more folders than this are searched, the outermost first.
const MAX_FOLDERS: usize = 500;

/// A search for the top that one recipe asks for.
pub(super) struct TopSearch<'a> {
    recipe: &'a Recipe,
    clues: Clues,
    outliner: &'a dyn Outliner,
}

impl<'a> TopSearch<'a> {
    pub fn new(recipe: &'a Recipe, outliner: &'a dyn Outliner) -> TopSearch<'a> {
        TopSearch {
            recipe,
            clues: Clues::of(recipe),
            outliner,
        }
    }

    /// Returns the top, or `None` if no folder has anything that is asked for. Of folders that are
    /// equally far out, the one that has most is taken, and a tie is an error.
    pub fn top(&self, copy: &Snapshot) -> Result<Option<PathBuf>> {
        let mut level = vec![copy.folder.clone()];
        let mut searched = 0;
        while !level.is_empty() && searched < MAX_FOLDERS {
            level.truncate(MAX_FOLDERS - searched);
            searched += level.len();
            let counts = level.iter().map(|folder| self.count_in(folder));
            let counts = counts.collect::<Result<Vec<usize>>>()?;
            if let Some(&most) = counts.iter().max().filter(|&&most| most > 0) {
                let best = level
                    .iter()
                    .zip(&counts)
                    .filter(|(_, count)| **count == most);
                let best: Vec<&PathBuf> = best.map(|(folder, _)| folder).collect();
                return match best[..] {
                    [only] => Ok(Some(only.clone())),
                    _ => Err(ambiguous(copy, &best)),
                };
            }
            level = level.iter().flat_map(|folder| folders_in(folder)).collect();
            level.retain(|folder| !self.is_copy_of_kit(folder));
        }
        Ok(None)
    }

    fn is_copy_of_kit(&self, folder: &Path) -> bool {
        let original = self.recipe.kit.as_ref().zip(folder.file_name());
        original.is_some_and(|(kit, name)| kit.join(name).is_dir())
            && folder.join(INIT_FILE).is_file()
    }

    fn count_in(&self, folder: &Path) -> Result<usize> {
        let mut count = self.clues.count_in(folder);
        for name in &self.recipe.files {
            let found = find_in(folder, &unix_path(name));
            count += usize::from(found.is_some_and(|found| found.is_file()));
        }
        for entry in &self.recipe.players {
            let found = locate(folder, entry.as_deref(), self.outliner)?;
            count += usize::from(!found.is_empty());
        }
        Ok(count)
    }

    /// Returns the path that a file is to have, if it is all that was handed in. `ash.py` cannot
    /// also be called `player.py`, so it stands in for the one file of its kind that can be meant.
    pub fn name_for(&self, file: &Path) -> Result<Option<PathBuf>> {
        let recipe = self.recipe;
        let is_alike = |name: &PathBuf| {
            let is_pattern = name.to_string_lossy().contains('*');
            name.extension() == file.extension() && !is_pattern && !recipe.supplies(name)
        };
        let mut programs: Vec<PathBuf> = recipe.files.iter().map(|name| unix_path(name)).collect();
        let sources = self
            .clues
            .files
            .iter()
            .filter(|_| file.extension().is_some());
        let is_in_command = |path: &&PathBuf| {
            let path = path.to_string_lossy();
            let mut words = recipe
                .commands()
                .flat_map(|command| command.split_whitespace());
            words.any(|word| word.trim_start_matches("./") == path)
        };
        programs.extend(sources.filter(is_in_command).cloned());
        programs.retain(is_alike);
        let entries = recipe.players.iter().flatten();
        let mut players: Vec<PathBuf> = entries.map(|name| unix_path(name)).collect();
        if file.extension() == Some("py".as_ref()) {
            // An entry may leave out `.py`.
            for entry in players
                .iter_mut()
                .filter(|entry| entry.extension().is_none())
            {
                entry.set_extension("py");
            }
        }
        players.retain(is_alike);

        let own_name = file.file_name().unwrap_or_default();
        let is_namesake = |name: &&PathBuf| {
            name.file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case(own_name))
        };
        if let Some(namesake) = programs.iter().chain(&players).find(is_namesake) {
            return Ok(Some(namesake.clone()));
        }
        // A build or a driver that names the file as it is would not find it under another name.
        let mut words = recipe
            .commands()
            .filter_map(|command| shlex::split(command))
            .flatten();
        let is_in_build = words.any(|word| own_name == word.trim_start_matches("./"));
        if is_in_build || self.clues.files.contains(Path::new(own_name)) {
            return Ok(None);
        }
        let may_play = !players.is_empty() || recipe.players.contains(&None);
        let meant = if programs.is_empty() || may_play && self.is_player(file)? {
            players
        } else {
            programs
        };
        let is_only = |first: &&PathBuf| {
            meant
                .iter()
                .all(|name| name.file_name() == first.file_name())
        };
        Ok(meant.first().filter(is_only).cloned())
    }

    /// Whether a file is a player. Any script with a `#!` line could be a program that plays, so
    /// that proves nothing.
    fn is_player(&self, file: &Path) -> Result<bool> {
        let found = locate(file.parent().unwrap_or(file), None, self.outliner)?;
        Ok(found.iter().any(|(_, kind)| *kind != Some(Kind::Program)))
    }
}

/// Returns the files of a copy that are more than documents, as absolute paths. If it has nothing
/// else, it returns those.
pub(super) fn work_in(copy: &Snapshot) -> Vec<PathBuf> {
    let visible = copy.facts.manifest.paths();
    let mut files: Vec<&Path> = visible.filter(|path| !path.iter().any(is_hidden)).collect();
    if !files.iter().all(|file| is_document(file)) {
        files.retain(|file| !is_document(file));
    }
    files.iter().map(|file| copy.folder.join(file)).collect()
}

/// Returns the innermost folder that holds all of these files.
pub(super) fn common_folder(files: &[PathBuf]) -> Option<&Path> {
    let mut above = files.first()?.ancestors().skip(1);
    above.find(|folder| files.iter().all(|file| file.starts_with(folder)))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = paths_in(folder);
    paths.retain(|path| {
        let is_own = !path.ends_with(NODE_MODULES) && !is_copy_for_tests(path);
        path.is_dir() && !path.is_symlink() && is_own && !path.file_name().is_some_and(is_hidden)
    });
    paths
}

fn ambiguous(copy: &Snapshot, folders: &[&PathBuf]) -> Error {
    let names = folders
        .iter()
        .map(|folder| format!("{}/", folder.display()));
    let names = copy.shorten(&names.collect::<Vec<_>>().join(" or "));
    Error::input(format!(
        "the work could be in {}; keep only one of them",
        text::clip(&names, 500)
    ))
}
