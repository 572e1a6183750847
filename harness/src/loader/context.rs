//! What all the players and games of one command share: its settings, its copies and its Python.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::home::PreparedLauncher;
use super::python::{self, Python};
use super::spares::Spares;
use crate::error::Result;
use crate::process::{Allowance, Supervisor, available_cores, find_on_path};
use crate::source::{Outline, Outliner, Policy, Recipe, Snapshot, Source, Workspace, has_shebang};

/// How many prepared launchers may wait for their entrants' next games, besides two for each core.
/// Each holds a few megabytes.
const SPARE_LAUNCHERS: usize = 32;

/// What the user has chosen about how players and games are run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The interpreter. By default it is the `python3` on `PATH`.
    pub python: Option<PathBuf>,
    pub no_sandbox: bool,
    pub allowance: Allowance,
    /// More that strategies may read.
    pub allow_read: Vec<PathBuf>,
    /// What no child may read, and no copy has. Whatever is copied is added to this.
    pub secrets: Vec<PathBuf>,
    /// Whether what strategies print is copied to our standard error.
    pub echo: bool,
    /// Whether a Python player reads our standard input, and gdb may attach to a library.
    pub debug: bool,
    /// Whether messages should name a limit as a flag, and not as a configuration's key.
    pub limits_are_flags: bool,
}

/// The owner of the launchers, which start when they are first needed. Dropping its last clone ends
/// every process that it started.
#[derive(Clone)]
pub struct Loader(Arc<LoaderState>);

struct LoaderState {
    settings: Settings,
    launchers: Arc<Spares<PreparedLauncher>>,
    python: OnceLock<Result<Python>>,
    workspace: Workspace,
}

impl Loader {
    pub fn new(settings: Settings) -> Loader {
        let workspace = Workspace::new(Policy {
            no_sandbox: settings.no_sandbox,
            allowance: settings.allowance.clone(),
            allow_read: settings.allow_read.clone(),
            secrets: settings.secrets.clone(),
        });
        Loader(Arc::new(LoaderState {
            settings,
            launchers: Arc::new(Spares::new(SPARE_LAUNCHERS + 2 * available_cores())),
            python: OnceLock::new(),
            workspace,
        }))
    }

    /// Returns a copy of somebody's work that is ready for its build. An input error is the work's
    /// own.
    pub fn open(&self, source: &Source, recipe: &Recipe) -> Result<Snapshot> {
        Snapshot::open(self.workspace(), source, recipe, self)
    }

    /// Returns a copy in which the shell has run `command`. It is stopped at the `deadline`.
    pub fn build(
        &self,
        copy: &Snapshot,
        command: &str,
        deadline: Option<Instant>,
    ) -> Result<Snapshot> {
        // A shim such as pyenv's writes to its own folder after `pip install`, and so would fail.
        let is_shim = find_on_path("python3").is_some_and(|python| has_shebang(&python));
        let python = is_shim.then(|| self.python().ok()).flatten();
        let programs = python.map(|python| python.interpreter.programs());
        copy.build(self.workspace(), command, programs.as_deref(), deadline)
    }

    /// Returns the interpreter that runs Python strategies.
    pub fn python_executable(&self) -> Result<PathBuf> {
        Ok(self.python()?.interpreter.executable.clone())
    }

    /// Returns a hash of the interpreter and of all that is installed for it. It is empty if there
    /// is no Python.
    pub fn python_identity(&self) -> String {
        let secrets = &self.settings().secrets;
        let identity = |python: &Python| python::identity(&python.interpreter, secrets, None);
        self.python().map(identity).unwrap_or_default()
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Returns the place where this command keeps its copies.
    pub fn workspace(&self) -> &Workspace {
        &self.0.workspace
    }

    /// Returns the prepared launchers that are waiting for their entrants' next games.
    pub(super) fn launchers(&self) -> &Arc<Spares<PreparedLauncher>> {
        &self.0.launchers
    }

    pub(super) fn supervisor(&self) -> Result<&Arc<Supervisor>> {
        self.workspace().supervisor()
    }

    pub(super) fn python(&self) -> Result<&Python> {
        let settings = self.settings();
        let supervisor = self.supervisor()?;
        let find = || Python::find(settings.python.as_deref(), &settings.allowance, supervisor);
        let found = self.0.python.get_or_init(find);
        found.as_ref().map_err(Clone::clone)
    }

    /// Ends the processes that outlined Python files. They are started again if they are needed.
    pub(super) fn dismiss_parser(&self) {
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
