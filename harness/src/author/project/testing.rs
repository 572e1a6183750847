//! What lets a Python project be edited and tested with Python alone.
//!
//! The copies all lie in the project's `xadmin/`. The host never imports a player's module of that
//! name, nor looks in it for others, so they cannot change what plays.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use xadmin_game::{Format, Options};

use super::{Files, Project, owned, read_file, read_folder};
use crate::bundled;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Kind, PYTHON_SOURCES, Setup, house_players, rule_files};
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
    /// `script` is the strategy's file. `shared` names what it gets of the game, besides the kit.
    pub(super) fn add_testing(
        &mut self,
        script: &str,
        game: &Game,
        shared: &[String],
    ) -> Result<()> {
        let fewest = *game.rules.seats().start();
        let options = (game.rules.options(&Options::new(), Format::Single, fewest))
            .map_err(|problem| Error::input(problem.message))?;
        let mut setup = Setup::new(game, &options, 0);
        setup.kit = None;
        let facts = json!({"setup": setup, "argument": game.home.argument});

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
        self.supply(".gitignore", "__pycache__/\n.venv/\n");
        if let Some(kit) = game.kit() {
            self.add_under(&format!("{COPY_OF_GAME}/kit"), read_folder(&kit)?);
        }

        let house = shared_house(game, shared)?;
        let rules = python_rules(game).filter(|_| shared.iter().any(|it| it == RULES));
        let lists_moves = game.rules.description().is_some_and(|it| it.lists_moves);
        let has_random = lists_moves || house.contains_key(&house_file(RANDOM));
        let test = if let Some(rules) = rules {
            self.add_under(COPY_OF_GAME, copy_of_rules(game, rules)?);
            self.add_under(COPY_OF_GAME, house);
            include_str!("templates/testing/playing.py.in")
        } else {
            if !self.files.contains_key(Path::new(SAMPLE_TEST)) {
                let opening = opening(game, &options, fewest)?;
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

/// The package `xadmin`, without the helpers of other games.
fn package(game: &Game) -> Files {
    let folder = PYTHON_SOURCES.get_dir(PACKAGE);
    let mut files = owned(folder.map(bundled::files_of).unwrap_or_default());
    files.retain(|path, _| {
        let module = path.file_stem().unwrap_or_default().to_string_lossy();
        module == game.name() || crate::game::rulebook(&module).is_none()
    });
    files
}

/// The file of the rules, if Python can play them with nothing from outside the game's folder.
fn python_rules(game: &Game) -> Option<&Path> {
    let folders = usize::from(game.home.folder.is_some());
    match game.home.private.get(folders..)? {
        [rules] if Kind::of(rules) == Some(Kind::Python) => Some(rules),
        _ => None,
    }
}

fn copy_of_rules(game: &Game, rules: &Path) -> Result<Files> {
    let mut files = Files::from([("game.py".into(), read_file(rules)?)]);
    if let Some(folder) = &game.home.folder {
        for file in rule_files(folder) {
            let within = file.strip_prefix(folder).unwrap_or(&file);
            files.insert(within.to_owned(), read_file(&file)?);
        }
    }
    Ok(files)
}

/// The files of the house players among the `shared` names.
fn shared_house(game: &Game, shared: &[String]) -> Result<Files> {
    let (house, mut files) = (house_players(game), Files::new());
    for name in shared.iter().filter(|it| *it != RULES) {
        let strategy = house.iter().find(|it| it.0 == *name).map(|it| &it.1);
        if strategy.is_some_and(|it| it.kind == Kind::BuiltIn) {
            continue;
        }
        let source = strategy.and_then(|it| it.python_text()).ok_or_else(|| {
            let known = house.iter().map(|it| &*it.0).chain([RULES]);
            Error::input(format!(
                "the game's template/league.json shares {:?}, which is neither {RULES:?} nor a \
                 house player in Python{}",
                text::clip(name, 80),
                text::suggestion(name, known.filter(|it| it != name))
            ))
        })?;
        files.insert(house_file(name), source);
    }
    Ok(files)
}

fn house_file(name: &str) -> PathBuf {
    format!("strategies/{name}.py").into()
}

/// What the first seat to move is told and then asked, as one game begins.
fn opening(game: &Game, options: &Options, seats: usize) -> Result<Value> {
    let (mut position, mut told) = (game.start(options, seats, 0)?, vec![Vec::new(); seats]);
    for _ in 0..MAX_TOLD {
        let Some(request) = position.request()? else {
            break;
        };
        let (call, told) = (&request.call, &mut told[request.seat]);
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
