//! All that is needed to start one strategy or game: its launcher, its limits and what it may read.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use xadmin_rules::{Fault, FaultKind};

use super::{Failure, Kind, Loader, Origin, Setup, Strategy};
use crate::error::{Blame, Error, Result};
use crate::process::{
    Child, MEMORY_SETTING, Permissions, Program, Readable, Runtime, Secrets, Task,
};
use crate::record::Limits;

pub(super) struct Entry {
    pub loader: Loader,
    pub strategy: Arc<Strategy>,
    pub limits: Limits,
    pub readable: Readable,
    /// How the game's calls reach a Python player.
    pub calls: Arc<Value>,
    pub is_game: bool,
    /// Where a program starts, if not in its scratch folder.
    pub folder: Option<PathBuf>,
    kit: Option<PathBuf>,
    runtime: Runtime,
}

impl Entry {
    /// `readable` is what it shares with others of its kind in its folder.
    pub fn new(
        loader: &Loader,
        strategy: &Arc<Strategy>,
        limits: Limits,
        mut readable: Readable,
        secrets: &Secrets,
    ) -> Entry {
        if let Some(path) = strategy.path() {
            readable.add_own(path);
            if strategy.kind == Kind::Program {
                readable.add_interpreters(path, secrets);
            }
        }
        Entry {
            loader: loader.clone(),
            strategy: strategy.clone(),
            limits,
            readable,
            calls: Arc::default(),
            is_game: false,
            folder: None,
            kit: None,
            runtime: Runtime::Native,
        }
    }

    pub fn share_kit(&mut self, kit: Option<PathBuf>) {
        kit.iter().for_each(|kit| self.readable.add_own(kit));
        self.kit = kit;
    }

    /// Starts its launcher, unless that is running already.
    pub fn launched(mut self, secrets: &Secrets) -> Result<Entry> {
        if self.strategy.kind == Kind::Python
            && let Ok(script) = self.strategy.script()
        {
            let python = self.loader.python()?;
            self.runtime = match self.is_game {
                true => python.game_runtime(),
                false => python.runtime(script, secrets),
            };
            self.loader.supervisor()?.warm_up(&self.runtime)?;
        }
        Ok(self)
    }

    fn permissions(&self) -> Permissions<'_> {
        Permissions {
            readable: &self.readable,
            memory_mb: self.limits.memory_mb,
            // A game is staff's own code, and may lean on a solver or a library that runs commands.
            may_fork: self.strategy.kind == Kind::Program || self.is_game,
        }
    }

    /// How the sandbox caused a failure after which this was `said`, if it did. Python's host tells that itself.
    pub fn advice(&self, said: &str) -> Option<String> {
        if self.loader.settings().no_sandbox || self.strategy.kind == Kind::Python {
            return None;
        }
        let folder = (self.folder.as_deref()).or(self.strategy.path()?.parent())?;
        (self.permissions()).advice(said, folder, self.folder.is_some(), MEMORY_SETTING)
    }

    /// A confined child that has been told what to load.
    pub fn spawn(&self, setup: &Setup) -> Result<Child, Failure> {
        let strategy = &*self.strategy;
        let native =
            |task: Task| serde_json::to_string(&task).blame_machine("cannot describe a strategy");
        let (mut attached, mut following) = (None, [&[][..]; 2]);
        let task = match (&strategy.origin, strategy.kind) {
            (Origin::Random, _) | (_, Kind::BuiltIn) => {
                return Err(Error::machine("a built-in player has no process").into());
            }
            (Origin::Text { .. }, _) | (_, Kind::Python) => {
                let script = strategy
                    .script()
                    .map_err(|why| Fault::new(FaultKind::Load, why))?;
                let (task, parts) = script.task(self.kit.as_deref(), &self.calls);
                following = parts;
                task
            }
            (Origin::Bundled(bundled), _) => {
                attached = Some(strategy.bundled_library(bundled)?.as_fd());
                native(Task::AttachedLibrary)?
            }
            (Origin::File(path), Kind::Library) => native(Task::Library(path.into()))?,
            (Origin::File(path), Kind::Program) => native(Task::Become(Program {
                environment: vec![("XADMIN_SETUP".to_owned(), json!(setup).to_string())],
                folder: self.folder.clone().map(Into::into),
                ..Program::new(path)
            }))?,
        };
        let supervisor = self.loader.supervisor()?;
        let mut child = supervisor.spawn(&self.runtime, &self.permissions(), &task, attached)?;
        following.iter().for_each(|bytes| child.send_bytes(bytes));
        child.log().echo = self.loader.settings().echo;
        Ok(child)
    }
}

impl Loader {
    /// These paths, and those that the settings keep from everyone.
    pub(super) fn secrets<'a>(&'a self, paths: impl Iterator<Item = &'a Path>) -> Secrets {
        let mut secrets = Secrets::default();
        let kept = self.settings().secrets.iter().map(AsRef::as_ref);
        paths.chain(kept).for_each(|path| secrets.add(path));
        secrets
    }

    /// What all files of one kind in one folder may read.
    pub(super) fn readable(
        &self,
        kind: Kind,
        folder: Option<&Path>,
        secrets: &Secrets,
    ) -> Result<Readable> {
        let mut readable = Readable::system(secrets);
        if kind == Kind::Python {
            self.python()?.add_readable(&mut readable, secrets);
        }
        if let Some(folder) = folder {
            readable.add_beside(folder, secrets);
        }
        for path in &self.settings().allow_read {
            readable.add_tree(path, secrets);
        }
        Ok(readable)
    }
}
