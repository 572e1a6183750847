//! All that is needed to start one strategy or game: its launcher, its limits and what it may read.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind};

use super::python::{Kit, Launch, Places};
use super::{Failure, Kind, Loader, Origin, Setup, Strategy};
use crate::error::{Blame, Error, Result};
use crate::game::Game;
use crate::process::{
    Child, MEMORY_SETTING, Permissions, Program, Readable, Runtime, Secrets, Task, standard_input,
};
use crate::record::Limits;
use crate::source::Private;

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
    /// Whose files must not change under a player, if it is not itself the game.
    pub game: Option<Game>,
    kit: Option<Arc<Kit>>,
    /// Only a Python script has one.
    launch: Option<Launch>,
}

/// A child, with the folder that was made for it.
pub(super) type Started = (Child, Option<Private>);

impl Entry {
    /// `strategy` is held. `readable` is what it shares with others of its kind in its folder.
    pub fn new(
        loader: &Loader,
        strategy: &Arc<Strategy>,
        limits: Limits,
        mut readable: Readable,
        secrets: &Secrets,
    ) -> Entry {
        let own = match &strategy.origin {
            Origin::File(path) => Some((&**path, path.clone())),
            Origin::Folder { snapshot, entry } => {
                Some((snapshot.folder(), snapshot.folder().join(entry)))
            }
            _ => None,
        };
        if let Some((own, entry)) = own {
            readable.add_own(own);
            if strategy.kind == Kind::Program {
                readable.add_interpreters(&entry, secrets);
            }
        }
        if let Some(libraries) = &strategy.held().libraries {
            readable.add_tree(libraries, secrets);
        }
        Entry {
            loader: loader.clone(),
            strategy: strategy.clone(),
            limits,
            readable,
            calls: Arc::default(),
            is_game: false,
            folder: None,
            game: None,
            kit: None,
            launch: None,
        }
    }

    pub fn share_kit(&mut self, kit: Option<Arc<Kit>>) {
        kit.iter()
            .for_each(|kit| self.readable.add_own(&kit.folder));
        self.kit = kit;
    }

    /// Starts its launcher, unless that is running already.
    pub fn launched(mut self, secrets: &Secrets) -> Result<Entry> {
        if self.strategy.kind == Kind::Python
            && let Ok(script) = self.strategy.script()
        {
            let launch = if self.is_game {
                self.loader.python()?.for_game()?
            } else {
                self.launch_player(&script.source, secrets)?
            };
            self.limits.memory_mb += launch.choice.extra_mb;
            self.limits.load_seconds += launch.choice.extra_load_seconds;
            self.launch = Some(launch);
        }
        Ok(self)
    }

    fn launch_player(&self, source: &str, secrets: &Secrets) -> Result<Launch> {
        let (file, top) = match &self.strategy.origin {
            Origin::File(path) => (path.clone(), None),
            Origin::Folder { snapshot, entry } => {
                (snapshot.folder().join(entry), Some(snapshot.folder()))
            }
            _ => (PathBuf::new(), None),
        };
        let places = Places {
            script: &file,
            top,
            kit: self.kit.as_ref().map(|kit| kit.folder.as_path()),
            readable: &self.readable,
        };
        self.loader.python()?.for_player(source, &places, secrets)
    }

    fn permissions<'a>(&'a self, home: Option<&'a Path>) -> Permissions<'a> {
        Permissions {
            home,
            readable: &self.readable,
            memory_mb: self.limits.memory_mb,
            // A game is staff's own code, and may lean on a solver or a library that runs commands.
            may_fork: self.strategy.kind != Kind::Library || self.is_game,
            is_game: self.is_game,
        }
    }

    /// How the sandbox caused a failure after which this was `said`, if it did. Python's host tells that itself.
    pub fn advice(&self, said: &str) -> Option<String> {
        if self.loader.settings().no_sandbox || self.strategy.kind == Kind::Python {
            return None;
        }
        let start = match &self.strategy.origin {
            Origin::File(_) => self.folder.as_deref(),
            Origin::Folder { snapshot, .. } => Some(snapshot.folder()),
            _ => return None,
        };
        let folder = start.or_else(|| self.strategy.path()?.parent())?;
        (self.permissions(None)).advice(said, folder, start.is_some(), MEMORY_SETTING)
    }

    /// An error if a file that it or its game needs is not as it was when the run began.
    pub fn confirm(&self, thorough: bool) -> Result<()> {
        self.strategy.held().watch.confirm(thorough)?;
        self.game.as_ref().map_or(Ok(()), |it| it.confirm(thorough))
    }

    /// A fresh folder with its own files in it, if it has any.
    fn home(&self) -> Result<Option<Private>> {
        let layout = &self.strategy.held().layout;
        if layout.is_empty() || self.is_game {
            return Ok(None);
        }
        let home = Private::new(self.loader.supervisor()?)?;
        layout
            .furnish(&home)
            .or_else(|error| self.confirm(true).and(Err(error)))?;
        Ok(Some(home))
    }

    /// A confined child that has been told what to load.
    pub fn spawn(&self, setup: &Setup) -> Result<Started, Failure> {
        let (strategy, held) = (&*self.strategy, self.strategy.held());
        let unloadable = |why: &str| Fault::new(FaultKind::Load, why);
        let native =
            |task: Task| serde_json::to_string(&task).blame_machine("cannot describe a strategy");
        let private = self.home()?;
        let home = private.as_ref().map(Private::path);
        let (file, own_folder) = match &strategy.origin {
            Origin::File(path) => (path.clone(), None),
            Origin::Folder { entry, .. } => (home.unwrap_or(entry).join(entry), home),
            _ => (PathBuf::new(), None),
        };
        let debug = self.loader.settings().debug && !self.is_game;
        let input = debug.then(standard_input).transpose();
        let input = input.blame_machine("cannot pass on standard input")?;
        let (mut attached, mut following) = (None, [&[][..]; 2]);
        let task = match (&strategy.origin, strategy.kind) {
            (Origin::Unloadable { why, .. }, _) => return Err(unloadable(why).into()),
            (Origin::Random, _) | (_, Kind::BuiltIn) => {
                return Err(Error::machine("a built-in player has no process").into());
            }
            (Origin::Text { .. }, _) | (_, Kind::Python) => {
                let kit = self.kit.as_deref();
                let named = strategy.path().unwrap_or(&file);
                let top = own_folder.map_or(named.parent(), |_| Some(named));
                let task = json!({
                    "path": file.to_string_lossy(),
                    "folder": own_folder.map(Path::to_string_lossy),
                    "kit": kit.map(|it| it.folder.to_string_lossy()),
                    "top_name": top.and_then(Path::file_stem).unwrap_or_default().to_string_lossy(),
                    "adapter": null,
                    "modules": held.modules,
                    "calls": *self.calls,
                    "debug": debug,
                });
                let script = strategy.script().map_err(unloadable)?;
                let launch = self.launch.as_ref().expect("a script has been launched");
                let (task, parts) = script.task(task, launch);
                (attached, following) = (input.as_ref().map(AsFd::as_fd), parts);
                task
            }
            (Origin::Bundled(bundled), _) => {
                attached = Some(strategy.bundled_library(bundled)?.as_fd());
                native(Task::AttachedLibrary)?
            }
            // gdb finds a library's symbols by its path, which a copy in memory lacks.
            (_, Kind::Library) if held.library.is_some() && !debug => {
                attached = held.library.as_ref().map(AsFd::as_fd);
                native(Task::AttachedLibrary)?
            }
            (_, Kind::Library) => native(Task::Library {
                path: file.into(),
                folder: own_folder.map(Into::into),
                debug,
            })?,
            (_, Kind::Program) => native(Task::Become(Program {
                environment: vec![("XADMIN_SETUP".to_owned(), json!(setup).to_string())],
                folder: own_folder.or(self.folder.as_deref()).map(Into::into),
                ..Program::new(file)
            }))?,
        };
        let supervisor = self.loader.supervisor()?;
        let runtime =
            (self.launch.as_ref()).map_or(&Runtime::Native, |launch| &launch.choice.runtime);
        let mut child = supervisor.spawn(runtime, &self.permissions(home), &task, attached)?;
        following.iter().for_each(|bytes| child.send_bytes(bytes));
        child.log().echo = self.loader.settings().echo;
        Ok((child, private))
    }
}

impl Loader {
    /// These paths, and those that the settings keep from everyone.
    pub(super) fn secrets<'a>(&'a self, paths: impl Iterator<Item = &'a Path>) -> Result<Secrets> {
        self.workspace().secrets(paths)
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
            self.python()?
                .interpreter
                .add_readable(&mut readable, secrets);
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
