//! Every strategy that can be named, and what stands in the way of each.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::probe::Probe;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{
    BUNDLED, Finder, Games, Loader, Location, house_players, plugin_files, plugin_folders, stem,
};
use crate::process::available_cores;
use crate::record::Limits;
use crate::report::{Align, Grid};
use crate::source::{Kind, has_shebang};
use crate::text::{self, describe_fault};
use crate::tournament::Workers;

/// How many files are examined at once on each core. Files that hang then wait out their limits
/// together. With more, those that spin could push a sound one past the fair clock's cap on wall
/// time.
const JOBS_PER_CORE: usize = 4;

/// A function that is told how many files have been examined, of how many.
type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// What `xadmin list` shows.
#[derive(Debug, Serialize)]
pub struct Catalogue {
    pub strategies: Vec<ListedStrategy>,
}

/// One strategy in one game. A program that plays two games is listed twice.
#[derive(Clone, Debug, Serialize)]
pub struct ListedStrategy {
    pub name: String,
    /// `None` for a file that is too broken to tell.
    pub game: Option<String>,
    pub kind: Kind,
    /// `bundled`, or the file's path.
    pub origin: String,
    pub status: Availability,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Whether a strategy can be played under its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Availability {
    Ok,
    Broken,
    /// Its name leads to another file.
    Hidden,
    /// Its name fits two files in one folder.
    Ambiguous,
}

impl Catalogue {
    /// Returns the files in the order of the search, then the house players. With `only`, it leaves
    /// out those that are known to play another game.
    pub fn gather(
        source: Games,
        only: Option<&str>,
        limits: Limits,
        progress: Progress,
    ) -> Result<Catalogue> {
        let Games { loader, search } = source;
        let offered = source.in_plugins_folders();
        let only = only.map(|name| source.load(name, limits)).transpose()?;
        let is_plugin = |game: &Game| game.rules.description().is_some();
        let mut games: Vec<_> = only.clone().into_iter().filter(is_plugin).collect();
        games.extend(Game::all_compiled());
        if only.is_none() {
            // A game that does not load is for `game check` to explain.
            let names: BTreeSet<_> = offered.iter().map(|offer| &offer.name).collect();
            let loaded = names
                .iter()
                .filter_map(|name| source.load(name, limits).ok());
            games.extend(loaded.filter(is_plugin));
        }
        let mut seen = HashSet::new();
        let folders: Vec<_> = search
            .plugins
            .iter()
            .filter(|folder| folder.canonicalize().is_ok_and(|real| seen.insert(real)))
            .collect();
        let mut files: Vec<_> = folders
            .iter()
            .flat_map(|folder| [plugin_files(folder), plugin_folders(folder, loader)])
            .flatten()
            .collect();
        files.retain(|file| offered.iter().all(|game| game.shown != *file));
        let examined = examine_all(&files, &games, loader, limits, progress)?;

        let mut finders: Vec<_> = games
            .iter()
            .map(|game| (game.name(), Finder::new(source, game)))
            .collect();
        let mut strategies = Vec::new();
        let mut add = |mut entry: ListedStrategy, file: Option<&Path>| {
            let is_its_game = |game: &str| entry.game.as_deref() == Some(game);
            if entry.status == Availability::Ok
                && let Some((_, finder)) = finders.iter_mut().find(|(game, _)| is_its_game(game))
            {
                entry.check_name(finder, file);
            }
            strategies.push(entry);
        };
        for (file, entries) in files.iter().zip(examined) {
            for entry in entries {
                add(entry, Some(file));
            }
        }
        for file in folders.iter().flat_map(|folder| unrunnable_scripts(folder)) {
            let reason = "it has a #! line but is not executable; run chmod +x on it";
            add(
                ListedStrategy::of_file(&file, None, Some(reason.to_owned())),
                None,
            );
        }
        for game in &games {
            for (name, strategy) in house_players(game) {
                let file = strategy.path().map(|path| as_reached(path, &folders));
                let entry = ListedStrategy::of_house(
                    &name,
                    game.name(),
                    strategy.kind().unwrap_or(Kind::Python),
                    file.as_deref(),
                );
                add(entry, strategy.path());
            }
        }
        let unloaded = BUNDLED
            .iter()
            .filter(|bundled| games.iter().all(|game| game.name() != bundled.game));
        for bundled in unloaded {
            add(
                ListedStrategy::of_house(bundled.name, bundled.game, bundled.kind, None),
                None,
            );
        }
        if let Some(only) = only {
            strategies.retain(|entry| entry.game.as_ref().is_none_or(|its| its == only.name()));
        }
        Ok(Catalogue { strategies })
    }

    pub fn table(&self) -> String {
        let headings = ["Name", "Game", "Kind", "Origin", "Status"];
        let mut grid = Grid::new(headings.map(|heading| (heading, Align::Left)));
        let mut reasons = String::new();
        for entry in &self.strategies {
            let status = format!("{:?}", entry.status).to_lowercase();
            let game = entry.game.as_deref().unwrap_or("?");
            grid.row([&entry.name, game, entry.kind.name(), &entry.origin, &status]);
            if let Some(reason) = &entry.reason {
                let who = text::printable(&format!("{} ({})", entry.name, entry.origin));
                reasons += &format!("\n\n{who}: {}", text::printable_lines(reason));
            }
        }
        grid.render() + &reasons
    }
}

impl ListedStrategy {
    fn of_house(name: &str, game: &str, kind: Kind, file: Option<&Path>) -> ListedStrategy {
        ListedStrategy {
            name: name.to_owned(),
            game: Some(game.to_owned()),
            kind,
            origin: file.map_or("bundled".to_owned(), |file| file.display().to_string()),
            status: Availability::Ok,
            reason: None,
        }
    }

    fn of_file(file: &Path, game: Option<&str>, broken: Option<String>) -> ListedStrategy {
        ListedStrategy {
            name: stem(file),
            game: game.map(str::to_owned),
            kind: Kind::of(file).unwrap_or(Kind::Program),
            origin: file.display().to_string(),
            status: broken
                .as_ref()
                .map_or(Availability::Ok, |_| Availability::Broken),
            reason: broken,
        }
    }

    /// Tries the file in each game.
    fn examine(
        file: &Path,
        games: &[Game],
        loader: &Loader,
        limits: Limits,
    ) -> Result<Vec<ListedStrategy>> {
        let path = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let strategy = Location::Path(path).open(loader, &games[0])?;
        let of_file = |game, broken| ListedStrategy {
            kind: strategy.kind,
            ..ListedStrategy::of_file(file, game, broken)
        };
        let mut working = Vec::new();
        let mut faults = Vec::new();
        let mut claim = None;
        for game in games {
            let probe = Probe::plain(loader, game, &strategy, limits)?;
            let game = game.name();
            match probe.fault.as_ref().filter(|_| !probe.knows_the_game()) {
                None => working.push(of_file(Some(game), None)),
                Some(fault) => faults.push((game, describe_fault(fault))),
            }
            if probe.hung_while_loading() {
                break;
            }
            claim = claim.or(probe.introduction.game);
        }
        if !working.is_empty() {
            return Ok(working);
        }
        let claim = claim.as_deref();
        if faults.iter().any(|(game, _)| claim == Some(game)) {
            faults.retain(|(game, _)| claim == Some(game));
        }
        faults.dedup_by(|(_, one), (_, other)| one == other);
        let reason = match &faults[..] {
            [(_, fault)] => fault.clone(),
            _ => faults
                .iter()
                .fold("it opens no game".to_owned(), |reason, (game, fault)| {
                    format!("{reason}\n  in {game} it {fault}")
                }),
        };
        Ok(vec![of_file(claim, Some(reason))])
    }

    /// Marks the entry as hidden or ambiguous if its name does not lead to `file`. It asks the
    /// finder itself, so that the list cannot disagree with a tournament.
    fn check_name(&mut self, finder: &mut Finder, file: Option<&Path>) {
        let own = file.and_then(|file| file.canonicalize().ok());
        (self.status, self.reason) = match finder.locate(&self.name) {
            Ok(found) if found.strategy.path() == own.as_deref() => return,
            Ok(found) => {
                let other = found
                    .strategy
                    .path()
                    .unwrap_or(Path::new("a bundled strategy"));
                let reason = format!("this name leads to {}", other.display());
                (Availability::Hidden, Some(reason))
            }
            Err(reason) => (Availability::Ambiguous, Some(reason)),
        };
    }
}

/// Returns an absolute path as the user would reach it: through one of the `folders`, or from here.
fn as_reached(file: &Path, folders: &[&PathBuf]) -> PathBuf {
    let through = |start: &Path| {
        let real = Path::new(".").join(start).canonicalize().ok()?;
        Some(start.join(file.strip_prefix(real).ok()?))
    };
    let mut starts = folders
        .iter()
        .map(|folder| folder.as_path())
        .chain([Path::new("")]);
    starts.find_map(through).unwrap_or(file.to_owned())
}

/// Tries every file. An error, such as a missing Python, is that file's alone.
fn examine_all(
    files: &[PathBuf],
    games: &[Game],
    loader: &Loader,
    limits: Limits,
    progress: Progress,
) -> Result<Vec<Vec<ListedStrategy>>> {
    let examine = |file: &PathBuf| {
        let broken =
            |error: Error| vec![ListedStrategy::of_file(file, None, Some(error.to_string()))];
        Ok(ListedStrategy::examine(file, games, loader, limits).unwrap_or_else(broken))
    };
    let mut examined = Vec::new();
    let workers = Workers {
        jobs: JOBS_PER_CORE * available_cores(),
        pinned: false,
    };
    workers.run(files.iter(), examine, |entries| {
        examined.push(entries);
        progress(examined.len(), files.len());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(examined)
}

/// Returns the files that were meant to be programs, and that the search passes over.
fn unrunnable_scripts(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut scripts: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.is_file() && !stem(path).is_empty() && Kind::of(path).is_none())
        .filter(|path| has_shebang(path))
        .collect();
    scripts.sort();
    scripts
}
