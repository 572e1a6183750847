//! From a name to a running player or game. `loader.md` is the tour.

mod beside;
mod entry;
mod find;
mod folders;
mod game;
mod held;
mod hosted;
mod house;
#[allow(unsafe_code, reason = "it loads and calls libraries")]
mod library;
mod lineup;
mod names;
mod player;
mod python;
mod strategy;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use find::{Finder, Found, PLAYABLE, Remark, Search};
pub use folders::plugin_folders;
pub use game::{GameFile, Games, Missing, rule_files, rules_hash};
pub use hosted::Hosted;
pub use house::{BUNDLED, Bundled, house_players, usual_house_player};
pub use lineup::Lineup;
pub use names::{plugin_files, stem};
pub use player::{Failure, Introduction, LoadTrouble, Player, Response, Roster, Setup, TimeLimit};
pub use python::HOST as PYTHON_SOURCES;
pub use strategy::{Origin, Strategy};

pub use crate::source::{Bounds, Kind, Snapshot, has_shebang, is_folder_or_zip};

use crate::error::Result;
use crate::process::{self, Allowance, Supervisor};
use crate::source::{Outline, Outliner, Policy, Workspace};
use python::Python;

/// Never returns if this process was started to launch strategies. Call it first in `main`.
pub fn serve_if_launcher() {
    process::serve_if_warden(library::host);
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// By default, the `python3` on `PATH`.
    pub python: Option<PathBuf>,
    pub no_sandbox: bool,
    pub allowance: Allowance,
    /// More that strategies may read.
    pub allow_read: Vec<PathBuf>,
    /// What they may not read even when it lies beside them. Entrants are added to this.
    pub secrets: Vec<PathBuf>,
    /// Whether what they print is copied to our standard error.
    pub echo: bool,
    /// Whether a Python player reads our standard input, and gdb may attach to a library.
    pub debug: bool,
    /// Whether messages should name a limit as a flag, and not as a configuration's key.
    pub limits_are_flags: bool,
}

/// Owns the launchers, which start when first needed. Dropping its last clone ends every process
/// that it started.
#[derive(Clone)]
pub struct Loader(Arc<Shared>);

struct Shared {
    settings: Settings,
    workspace: Workspace,
    python: OnceLock<Result<Python>>,
}

impl Loader {
    pub fn new(settings: Settings) -> Loader {
        Loader(Arc::new(Shared {
            workspace: Workspace::new(Policy {
                no_sandbox: settings.no_sandbox,
                allowance: settings.allowance.clone(),
                allow_read: settings.allow_read.clone(),
                secrets: settings.secrets.clone(),
            }),
            settings,
            python: OnceLock::new(),
        }))
    }

    /// The interpreter that runs Python strategies.
    pub fn python_executable(&self) -> Result<PathBuf> {
        Ok(self.python()?.interpreter.executable.clone())
    }

    /// A hash of the interpreter and of all that is installed for it, which a result that is kept
    /// must depend on. It is empty if there is no Python.
    pub fn python_identity(&self) -> String {
        let secrets = &self.settings().secrets;
        let identity = |python: &Python| python::identity(&python.interpreter, secrets);
        self.python().map(identity).unwrap_or_default()
    }

    fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Returns the place where this command keeps its copies.
    pub fn workspace(&self) -> &Workspace {
        &self.0.workspace
    }

    fn supervisor(&self) -> Result<&Arc<Supervisor>> {
        self.workspace().supervisor()
    }

    fn python(&self) -> Result<&Python> {
        let settings = self.settings();
        let supervisor = self.supervisor()?;
        let find = || Python::find(settings.python.as_deref(), &settings.allowance, supervisor);
        (self.0.python.get_or_init(find).as_ref()).map_err(Clone::clone)
    }

    /// Ends the processes that outlined Python files. They are started again if they are needed.
    fn dismiss_parser(&self) {
        if let Some(Ok(python)) = self.0.python.get() {
            python.parser.dismiss();
        }
    }
}

impl Outliner for Loader {
    fn outline(&self, file: &Path) -> Result<Arc<Outline>> {
        self.python()?.parser.outline_file(file)
    }
}
