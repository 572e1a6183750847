//! What the children of one lineup, or of one game's rules, have in common.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::context::Loader;
use super::python;
use crate::error::Result;
use crate::game::Game;
use crate::process::{Readable, Secrets};
use crate::source::{Kind, Snapshot};

/// What every spawner of one lineup is made from.
pub struct Surroundings {
    pub loader: Loader,
    pub role: ChildRole,
    pub secrets: Secrets,
    /// What each kind of child may read besides its own files.
    readable: HashMap<Kind, Readable>,
    /// The folders that they are all given: a kit, and the module that a game's argument names.
    shared: Vec<PathBuf>,
    pub kit: Option<PathBuf>,
}

/// Whether the children are players or a game's rules.
#[derive(Clone)]
pub enum ChildRole {
    /// `calls` says how the game's calls reach a Python player. The game is held for its kit's
    /// sake.
    Player {
        game: Arc<Game>,
        calls: Arc<Value>,
    },
    Rules,
}

impl Surroundings {
    pub fn of_players(loader: &Loader, game: &Game) -> Result<Surroundings> {
        let role = ChildRole::Player {
            game: Arc::new(game.clone()),
            calls: Arc::new(python::calls(&game.rules)),
        };
        Surroundings::new(loader, role, game.kit(), None)
    }

    /// Returns the surroundings of a game's rules. `local` is the copy of what the game's argument
    /// names.
    pub fn of_rules(
        loader: &Loader,
        kit: Option<PathBuf>,
        local: Option<&Snapshot>,
    ) -> Result<Surroundings> {
        Surroundings::new(loader, ChildRole::Rules, kit, local)
    }

    fn new(
        loader: &Loader,
        role: ChildRole,
        kit: Option<PathBuf>,
        local: Option<&Snapshot>,
    ) -> Result<Surroundings> {
        let local = local.map(|copy| copy.folder().to_owned());
        Ok(Surroundings {
            loader: loader.clone(),
            role,
            secrets: loader.workspace().secrets()?,
            readable: HashMap::new(),
            shared: kit.iter().cloned().chain(local).collect(),
            kit,
        })
    }

    pub fn readable_for(&mut self, kind: Kind) -> Result<Readable> {
        if let Some(known) = self.readable.get(&kind) {
            return Ok(known.clone());
        }
        let mut readable = self.loader.workspace().readable(&self.secrets);
        if kind == Kind::Python {
            let interpreter = &self.loader.python()?.interpreter;
            interpreter.add_readable(&mut readable, &self.secrets);
        }
        for folder in &self.shared {
            readable.add_own(folder);
        }
        self.readable.insert(kind, readable.clone());
        Ok(readable)
    }
}
