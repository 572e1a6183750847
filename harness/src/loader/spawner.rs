//! All that is needed to start one strategy or game: its launcher, its limits and what it may read.

use std::collections::HashMap;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind, Options};

use super::context::Loader;
use super::player::{Failure, Setup};
use super::python::{self, Launch, Places, Script};
use super::strategy::Strategy;
use crate::error::{Blame, Error, Result};
use crate::game::{Game, Limits};
use crate::process::{
    Child, MEMORY_SETTING, Permissions, Program, Readable, Runtime, Secrets, Task, standard_input,
};
use crate::source::{Kind, Layout, Private, Snapshot, is_copy_for_tests, paths_in};

/// A child, with the folder that was made for it.
pub type Started = (Child, Option<Private>);

/// What the children of one lineup, or of one game's rules, have in common.
pub struct Surroundings {
    loader: Loader,
    role: Role,
    secrets: Secrets,
    /// What each kind of child may read besides its own files.
    readable: HashMap<Kind, Readable>,
    /// The folders that they are all given: a kit, and the module that a game's argument names.
    shared: Vec<PathBuf>,
    kit: Option<PathBuf>,
}

#[derive(Clone)]
enum Role {
    /// `calls` says how the game's calls reach a Python player. The game is held for its kit's sake.
    Player {
        game: Arc<Game>,
        calls: Arc<Value>,
    },
    Rules,
}

pub struct Spawner {
    pub strategy: Arc<Strategy>,
    /// These make up for any packages that it cannot share with others.
    pub limits: Limits,
    /// The limits that it is told of.
    stated_limits: Limits,
    role: Role,
    readable: Readable,
    pub kit: Option<PathBuf>,
    /// What its working directory starts with.
    layout: Layout,
    /// Only a Python script has one.
    launch: Option<Launch>,
    pub loader: Loader,
}

/// A player's whole set-up, with the parts that are the same in each of its games.
#[derive(Serialize)]
struct FullSetup<'a> {
    #[serde(flatten)]
    setup: &'a Setup,
    limits: Limits,
    #[serde(skip_serializing_if = "Options::is_empty")]
    settings: &'a Options,
}

impl Surroundings {
    pub fn of_players(loader: &Loader, game: &Game) -> Result<Surroundings> {
        let role = Role::Player {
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
        Surroundings::new(loader, Role::Rules, kit, local)
    }

    fn new(
        loader: &Loader,
        role: Role,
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

    fn readable_for(&mut self, kind: Kind) -> Result<Readable> {
        if let Some(known) = self.readable.get(&kind) {
            return Ok(known.clone());
        }
        let mut readable = self.loader.workspace().readable(&self.secrets);
        if kind == Kind::Python {
            let interpreter = &self.loader.python()?.interpreter;
            interpreter.add_readable(&mut readable, &self.secrets);
        }
        self.shared
            .iter()
            .for_each(|folder| readable.add_own(folder));
        self.readable.insert(kind, readable.clone());
        Ok(readable)
    }
}

impl Spawner {
    /// Starts its launcher, unless that is running already.
    pub fn new(
        strategy: Arc<Strategy>,
        limits: Limits,
        surroundings: &mut Surroundings,
    ) -> Result<Spawner> {
        let mut spawner = Spawner {
            readable: surroundings.readable_for(strategy.kind)?,
            strategy: strategy.clone(),
            limits,
            stated_limits: limits,
            role: surroundings.role.clone(),
            kit: surroundings.kit.clone(),
            layout: Layout::default(),
            launch: None,
            loader: surroundings.loader.clone(),
        };
        if let Some(snapshot) = strategy.snapshot() {
            spawner.give_files(snapshot, &surroundings.secrets);
        }
        if let Some(script) = strategy.script() {
            let launch = spawner.launch(script, &surroundings.secrets)?;
            spawner.limits.memory_mb += launch.choice.extra_mb;
            spawner.limits.load_seconds += launch.choice.extra_load_seconds;
            spawner.launch = Some(launch);
        }
        Ok(spawner)
    }

    fn give_files(&mut self, snapshot: &Snapshot, secrets: &Secrets) {
        self.readable.add_own(snapshot.home());
        for installation in snapshot.installations() {
            self.readable.add_tree(installation, secrets);
            self.readable
                .add_installation(&installation.join("bin/python"), secrets);
        }
        // A lone file may name a neighbour by its absolute path.
        for original in snapshot.originals().iter().filter(|_| snapshot.is_lone()) {
            self.readable.add_tree(original, secrets);
        }
        if self.strategy.kind == Kind::Program {
            self.readable.add_interpreters(&self.original(), secrets);
        }
        // A game runs among the originals, and a file that is all alone needs no folder.
        let is_alone = snapshot.is_one_file() && snapshot.installations().is_empty();
        if !self.is_game() && !is_alone {
            let files = paths_in(snapshot.folder()).into_iter();
            let files = files.filter(|path| !is_copy_for_tests(path));
            self.layout = Layout::of(files, self.loader.settings().allowance.scratch_mb);
        }
    }

    fn launch(&self, script: &Script, secrets: &Secrets) -> Result<Launch> {
        let python = self.loader.python()?;
        if self.is_game() {
            return python.for_game();
        }
        let snapshot = self.strategy.snapshot();
        let places = Places {
            script: &self.original(),
            top: snapshot.map(|snapshot| snapshot.folder()),
            kit: self.kit.as_deref(),
            kit_wins: self.adapter().is_some(),
            readable: &self.readable,
        };
        let mut launch = python.for_player(&script.source, self.adapter(), &places, secrets)?;
        if let Some(snapshot) = snapshot {
            launch.add_packages(&python.interpreter.user_packages(snapshot.home()));
        }
        Ok(launch)
    }

    /// Returns the path of its entry in its snapshot. It is empty if it has none.
    fn original(&self) -> PathBuf {
        let snapshot = self.strategy.snapshot();
        snapshot.map_or(PathBuf::new(), |snapshot| {
            snapshot.folder().join(self.strategy.entry())
        })
    }

    pub fn is_game(&self) -> bool {
        matches!(self.role, Role::Rules)
    }

    /// Returns the source of the game's adapter, if this strategy plays through one.
    pub fn adapter(&self) -> Option<&str> {
        match &self.role {
            Role::Player { game, .. } if self.strategy.takes_adapter() => {
                game.home.adapter.as_deref()
            }
            _ => None,
        }
    }

    /// Returns the time that a call has unless it is told otherwise.
    pub fn usual_call_limit(&self) -> std::time::Duration {
        self.stated_limits.call()
    }

    pub fn runtime_identity(&self) -> String {
        let (Some(launch), Ok(python)) = (&self.launch, self.loader.python()) else {
            return String::new();
        };
        let secrets = &self.loader.settings().secrets;
        python::identity(&python.interpreter, secrets, Some(&launch.imported))
    }

    /// Returns the set-up as its child is given it.
    pub fn setup_text(&self, setup: &Setup) -> String {
        let text = if self.is_game() {
            serde_json::to_string(setup)
        } else {
            serde_json::to_string(&FullSetup {
                setup,
                limits: self.stated_limits,
                settings: &self.strategy.settings,
            })
        };
        text.expect("a set-up is plain data")
    }

    fn permissions<'a>(&'a self, home: Option<&'a Path>) -> Permissions<'a> {
        Permissions {
            home,
            readable: &self.readable,
            memory_mb: self.limits.memory_mb,
            // A game is staff's own code, and may lean on a solver or a library that runs commands.
            may_fork: self.strategy.kind != Kind::Library || self.is_game(),
            is_game: self.is_game(),
            is_build: false,
        }
    }

    /// Returns what would mend a failure after which this was `said`, if the sandbox or the copy
    /// had to do with it.
    pub fn advice(&self, said: &str) -> Option<String> {
        let snapshot = self.strategy.snapshot()?;
        if let Some(name) = snapshot.missed_neighbour(said) {
            return Some(format!(
                "{name} lies beside it, but a lone file gets only the neighbours that it names; \
                 name its folder as the strategy, and this file as the entry"
            ));
        }
        // Python's host tells of the sandbox itself.
        if self.loader.settings().no_sandbox || self.strategy.kind == Kind::Python {
            return None;
        }
        let beside = snapshot
            .source()
            .and_then(Path::parent)
            .filter(|_| snapshot.is_lone());
        let folder = beside.unwrap_or(snapshot.folder());
        self.permissions(None)
            .advice(said, folder, beside.is_none(), MEMORY_SETTING)
    }

    /// Returns a confined child that has been told what to load.
    pub fn spawn(&self, setup: &Setup) -> Result<Started, Failure> {
        if let Some(why) = self.strategy.load_failure() {
            return Err(Fault::new(FaultKind::Load, why).into());
        }
        let supervisor = self.loader.supervisor()?;
        let private = self.furnished_home()?;
        let home = private.as_ref().map(Private::path);
        let file = home.map_or_else(|| self.original(), |home| home.join(self.strategy.entry()));
        let permissions = self.permissions(home);

        let mut child = if let (Some(script), Some(launch)) = (self.strategy.script(), &self.launch)
        {
            let input = self.is_debugged().then(standard_input).transpose();
            let input = input.blame_machine("cannot pass on standard input")?;
            let (task, parts) = script.task(self.python_task(&file, home), launch);
            let attached = input.as_ref().map(AsFd::as_fd);
            let mut child =
                supervisor.spawn(&launch.choice.runtime, &permissions, &task, attached)?;
            parts.iter().for_each(|bytes| child.send_bytes(bytes));
            child
        } else {
            let library = self.strategy.bundled_library()?;
            let task = match library {
                Some(_) => Task::AttachedLibrary,
                None => self.native_task(file, home, setup)?,
            };
            let task = serde_json::to_string(&task).blame_machine("cannot describe a strategy")?;
            supervisor.spawn(
                &Runtime::Native,
                &permissions,
                &task,
                library.map(AsFd::as_fd),
            )?
        };
        child.log().echo = self.loader.settings().echo;
        Ok((child, private))
    }

    fn is_debugged(&self) -> bool {
        self.loader.settings().debug && !self.is_game()
    }

    /// Returns a fresh folder with its own files in it, if it needs one.
    fn furnished_home(&self) -> Result<Option<Private>> {
        if self.layout.is_empty() {
            return Ok(None);
        }
        let home = Private::new(self.loader.supervisor()?)?;
        self.layout.furnish(&home)?;
        Ok(Some(home))
    }

    /// Returns what `xadmin_host/host.py` is told.
    fn python_task(&self, file: &Path, home: Option<&Path>) -> Value {
        let calls = match &self.role {
            Role::Player { calls, .. } => calls,
            Role::Rules => &Value::Null,
        };
        json!({
            "path": file.to_string_lossy(),
            "folder": home.map(Path::to_string_lossy),
            "kit": self.kit.as_deref().map(Path::to_string_lossy),
            "top_name": self.strategy.snapshot().map_or("", |snapshot| snapshot.top_name()),
            "adapter": self.adapter(),
            "calls": calls,
            "debug": self.is_debugged(),
        })
    }

    fn native_task(&self, file: PathBuf, home: Option<&Path>, setup: &Setup) -> Result<Task> {
        let own = self.strategy.snapshot().map(|snapshot| snapshot.folder());
        let folder = home.or(own.filter(|_| self.is_game())).map(Into::into);
        match self.strategy.kind {
            Kind::Library => Ok(Task::Library {
                path: file.into(),
                folder,
                debug: self.is_debugged(),
            }),
            Kind::Program => Ok(Task::Become(Program {
                environment: vec![("XADMIN_SETUP".to_owned(), self.setup_text(setup))],
                folder,
                ..Program::new(file)
            })),
            Kind::Python | Kind::BuiltIn => {
                Err(Error::machine("this player has no native process"))
            }
        }
    }
}
