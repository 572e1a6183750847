//! What lets a Python project be edited and tested with Python alone.
//!
//! The copies all lie in the project's `xadmin/`. The host never imports a player's module of that
//! name, nor looks in it for others, so they cannot change what plays.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use xadmin_game::Options;

use super::terms::Terms;
use super::{Files, Project, owned, read_file, read_folder};
use crate::bundled;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Location, PYTHON_SOURCES, Setup, house_players};
use crate::source::Kind;
use crate::text;

const PACKAGE: &str = "xadmin";
const COPY_OF_GAME: &str = "xadmin/game";
const SAMPLE_TEST: &str = "tests/test_strategy.py";
/// Among what a game shares, this is no house player's name.
pub const RULES: &str = "rules";
const RANDOM: &str = "random";
/// How many calls may inform the players before the first that asks for a move.
const MAX_TOLD: usize = 10_000;

impl Project {
    /// Adds the files with which Python alone tests a strategy. `script` is the strategy's file.
    /// `shared` names what it gets of the game, besides the kit.
    pub(super) fn add_testing(
        &mut self,
        script: &str,
        game: &Game,
        terms: &Terms,
        shared: &[String],
    ) -> Result<()> {
        let mut setup = Setup::new(game, &terms.options, 0);
        setup.kit = None;
        let mut facts = json!({"setup": setup, "argument": game.home.argument});
        facts["setup"]["limits"] = json!(
            terms
                .limits
                .unwrap_or(game.rules.limits(Default::default()).unwrap_or_default())
        );
        facts["entry"] = json!(game.rules.entry());
        if terms.is_contest() {
            facts["seats"] = terms.seats.into();
        }

        self.add_under(PACKAGE, package(game));
        self.supply("xadmin/project.json", &format!("{facts:#}\n"));
        self.supply(
            "xadmin/README.md",
            include_str!("templates/testing/README.md"),
        );
        self.supply(
            "pyproject.toml",
            include_str!("templates/testing/pyproject.toml.in"),
        );
        // Without this file, `python -m unittest` finds no test.
        self.supply("tests/__init__.py", "");
        self.supply(".gitignore", "__pycache__/\n.venv/\n");
        if let Some(kit) = game.kit() {
            let kit = read_folder(&kit)?;
            // A course's students expect its engine beside their own code, and import it first.
            for (path, bytes) in kit.iter().filter(|_| game.home.adapter.is_some()) {
                self.files.entry(path.clone()).or_insert(bytes.clone());
            }
            self.add_under(&format!("{COPY_OF_GAME}/kit"), kit);
        }

        if let Some(adapter) = &game.home.adapter {
            self.supply(&format!("{COPY_OF_GAME}/adapter.py"), adapter);
        }

        let house = shared_house(game, shared)?;
        let rules =
            python_rules(game).filter(|_| shared.iter().any(|shared_name| shared_name == RULES));
        let lists_moves = game
            .rules
            .description()
            .is_some_and(|description| description.lists_moves);
        let has_random = lists_moves || house.contains_key(&house_file(RANDOM));
        let test = if let Some(rules) = rules {
            self.add_under(COPY_OF_GAME, copy_of_rules(game, &rules)?);
            self.add_under(COPY_OF_GAME, house);
            include_str!("templates/testing/playing.py.in")
        } else {
            if !self.files.contains_key(Path::new(SAMPLE_TEST)) {
                let opening = opening(game, &terms.options, terms.seats)?;
                self.supply("tests/opening.json", &format!("{opening}\n"));
            }
            include_str!("templates/testing/opening.py.in")
        };
        let rival = if has_random { RANDOM } else { script };
        self.supply_filled(
            SAMPLE_TEST,
            test,
            &[("@SCRIPT@", script), ("@RIVAL@", rival)],
        );
        Ok(())
    }

    fn add_under(&mut self, folder: &str, files: Files) {
        let moved = |(path, bytes)| (Path::new(folder).join(path), bytes);
        self.files.extend(files.into_iter().map(moved));
    }
}

/// Returns the package `xadmin`, without the helpers of other games.
fn package(game: &Game) -> Files {
    let folder = PYTHON_SOURCES.get_dir(PACKAGE);
    let mut files = owned(folder.map(bundled::files_of).unwrap_or_default());
    files.retain(|path, _| {
        let module = path.file_stem().unwrap_or_default().to_string_lossy();
        module == game.name() || crate::game::rulebook(&module).is_none()
    });
    files
}

/// Returns the snapshot's file of the rules, if Python can play them with nothing from outside it.
fn python_rules(game: &Game) -> Option<PathBuf> {
    let folders = usize::from(game.home.folder.is_some());
    let [rules] = game.home.private.get(folders..)? else {
        return None;
    };
    let name = if folders == 0 {
        rules.file_name()?
    } else {
        "game.py".as_ref()
    };
    let copy = game.home.copy.join(name);
    (Kind::of(&copy) == Some(Kind::Python) && copy.is_file()).then_some(copy)
}

fn copy_of_rules(game: &Game, rules: &Path) -> Result<Files> {
    let mut files = Files::from([("game.py".into(), read_file(rules)?)]);
    for file in game
        .home
        .files
        .iter()
        .filter(|_| game.home.folder.is_some())
    {
        files.insert(file.clone(), read_file(&game.home.copy.join(file))?);
    }
    Ok(files)
}

/// Returns the source of a house player that is one Python file.
fn python_source(location: &Location) -> Option<Vec<u8>> {
    match location {
        _ if location.kind() != Some(Kind::Python) => None,
        Location::Bundled(bundled) => Some(bundled.source.into()),
        _ => read_file(location.path()?).ok(),
    }
}

/// Returns the files of the house players among the `shared` names.
fn shared_house(game: &Game, shared: &[String]) -> Result<Files> {
    let house = house_players(game);
    let mut files = Files::new();
    for name in shared.iter().filter(|shared_name| *shared_name != RULES) {
        let strategy = house
            .iter()
            .find(|named| named.0 == *name)
            .map(|named| &named.1);
        if strategy == Some(&Location::Random) {
            continue;
        }
        let source = strategy.and_then(python_source).ok_or_else(|| {
            let known = house.iter().map(|named| &*named.0).chain([RULES]);
            Error::input(format!(
                "the game's template/league.json shares {:?}, which is neither {RULES:?} nor a \
                 house player in Python{}",
                text::clip(name, 80),
                text::suggestion(name, known.filter(|known| known != name))
            ))
        })?;
        files.insert(house_file(name), source);
    }
    Ok(files)
}

fn house_file(name: &str) -> PathBuf {
    format!("strategies/{name}.py").into()
}

/// Returns what the first seat to move is told and then asked, as one game begins.
fn opening(game: &Game, options: &Options, seats: usize) -> Result<Value> {
    let mut position = game.start(options, seats, 0)?;
    let mut told = vec![Vec::new(); seats];
    for _ in 0..MAX_TOLD {
        let Some(request) = position.request()? else {
            break;
        };
        let call = &request.call;
        let told = &mut told[request.seat];
        let asked: Value = call.text().parse().expect("a call is JSON");
        if !call.informs() {
            return Ok(json!({"told": told, "asked": asked, "legal": call.legal.as_deref()}));
        }
        told.push(asked);
        if !position.answer(&"void".into())?.is_accepted() {
            break;
        }
    }
    Err(Error::input(format!(
        "{} asks for no move, so no strategy can play it",
        game.name()
    )))
}
