//! The Python of one loader, and how it starts the children for a script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::imports::{Imports, ModuleFolders};
use super::installed::Installed;
use super::interpreter::Interpreter;
use super::parser::Parser;
use super::preload::{LauncherChoice, Modules, PackageLaunchers};
use crate::error::Result;
use crate::process::{Allowance, Secrets, Supervisor};

/// The interpreter, with its parser, its installed packages and its launchers.
pub struct Python {
    pub interpreter: Arc<Interpreter>,
    pub parser: Parser,
    installed: Installed,
    launchers: PackageLaunchers,
    supervisor: Arc<Supervisor>,
}

/// How the children for one script are started.
pub struct Launch {
    pub choice: LauncherChoice,
    pub(super) module_path: Vec<String>,
    /// The files that its first child compiles for the others.
    pub(super) helpers: Vec<PathBuf>,
    /// The modules that it imports, and that are neither its own nor the kit's.
    pub imported: Modules,
}

impl Launch {
    /// Lets it import what its build has installed in this folder, before any other package.
    pub fn add_packages(&mut self, folder: &Path) {
        if folder.is_dir() {
            let is_for_packages = |path: &String| path.ends_with("-packages");
            let place = self.module_path.iter().position(is_for_packages);
            let place = place.unwrap_or(self.module_path.len());
            self.module_path
                .insert(place, folder.to_string_lossy().into_owned());
        }
    }
}

impl Python {
    /// Finds the interpreter. `name` is what `--python` gave.
    pub fn find(
        name: Option<&Path>,
        allowance: &Allowance,
        supervisor: &Arc<Supervisor>,
    ) -> Result<Python> {
        let interpreter = Arc::new(Interpreter::find(name, allowance, supervisor)?);
        Ok(Python {
            parser: Parser::new(interpreter.clone(), supervisor.clone()),
            installed: Installed::on(&interpreter.path),
            launchers: PackageLaunchers::new(supervisor.clone(), interpreter.launcher()),
            supervisor: supervisor.clone(),
            interpreter,
        })
    }

    /// Starts the launcher for a player's script, unless that is running already.
    pub fn for_player(
        &self,
        source: &str,
        adapter: Option<&str>,
        places: &ModuleFolders,
        secrets: &Secrets,
    ) -> Result<Launch> {
        self.supervisor.warm_up(&self.interpreter.launcher())?;
        let sources = [source].into_iter().chain(adapter);
        let outlines: Result<Vec<_>> = sources.map(|source| self.parser.outline(source)).collect();
        let imports = Imports::of(&outlines?, places, &self.parser)?;
        let installed = self.installed.among(&imports.foreign, secrets);
        let module_path = self.interpreter.player_path(secrets);
        let choice = self
            .launchers
            .choose(&imports, &installed, &module_path, places.readable)?;
        Ok(Launch {
            choice,
            module_path,
            helpers: imports.helpers,
            imported: imports.foreign,
        })
    }

    /// The same for a game, whose process lasts and so needs nothing shared.
    pub fn for_game(&self) -> Result<Launch> {
        let runtime = self.interpreter.launcher();
        self.supervisor.warm_up(&runtime)?;
        let choice = LauncherChoice {
            runtime,
            early: Modules::new(),
            extra_mb: 0,
            extra_load_seconds: 0.0,
        };
        Ok(Launch {
            choice,
            module_path: self.interpreter.game_path(),
            helpers: Vec::new(),
            imported: Modules::new(),
        })
    }
}
