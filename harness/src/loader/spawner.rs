//! All that is needed to start one strategy or game: its launcher, its limits and what it may read.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind, Options};

use super::context::Loader;
use super::home::{PreparedLauncher, StartFolder};
use super::player::{Failure, Setup};
use super::python::{self, Launch, ModuleFolders, Script};
use super::strategy::Strategy;
use super::surroundings::{ChildRole, Surroundings};
use crate::error::{Blame, Error, Result};
use crate::game::Limits;
use crate::process::{
    Child, MEMORY_SETTING, Permissions, Prepared, Program, Readable, Runtime, Secrets, Task,
    standard_input,
};
use crate::source::{Kind, Layout, PrivateFolder, Snapshot, is_copy_for_tests, paths_in};

/// A script is given a prepared launcher once it has started this many times without one. That
/// costs about as much as one start, so little is lost if it seldom serves.
const STARTS_PER_PREPARATION: usize = 16;

/// A child, with the folder in which it started.
pub type Started = (Child, StartFolder);

/// What starts the processes of one strategy or game.
pub struct Spawner {
    pub strategy: Arc<Strategy>,
    /// These make up for any packages that it cannot share with others.
    pub limits: Limits,
    /// The limits that it is told of.
    stated_limits: Limits,
    role: ChildRole,
    readable: Readable,
    pub kit: Option<PathBuf>,
    /// What its working directory starts with.
    layout: Layout,
    /// Only a Python script has one.
    launch: Option<Launch>,
    /// What marks its own among the prepared launchers.
    id: usize,
    unprepared_starts: AtomicUsize,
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

impl Spawner {
    /// Starts its launcher, unless that is running already.
    pub fn new(
        strategy: Arc<Strategy>,
        limits: Limits,
        surroundings: &mut Surroundings,
    ) -> Result<Spawner> {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let mut spawner = Spawner {
            readable: surroundings.readable_for(strategy.kind)?,
            strategy: strategy.clone(),
            limits,
            stated_limits: limits,
            role: surroundings.role.clone(),
            kit: surroundings.kit.clone(),
            layout: Layout::default(),
            launch: None,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            unprepared_starts: AtomicUsize::new(0),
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
            self.readable
                .add_interpreters(&self.entry_in_snapshot(), secrets);
        }
        // A game runs in its snapshot, and a file that is all alone needs no folder.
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
        let places = ModuleFolders {
            script: &self.entry_in_snapshot(),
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
    fn entry_in_snapshot(&self) -> PathBuf {
        let snapshot = self.strategy.snapshot();
        snapshot.map_or(PathBuf::new(), |snapshot| {
            snapshot.folder().join(self.strategy.entry())
        })
    }

    pub fn is_game(&self) -> bool {
        matches!(self.role, ChildRole::Rules)
    }

    /// Returns the source of the game's adapter, if this strategy plays through one.
    pub fn adapter(&self) -> Option<&str> {
        match &self.role {
            ChildRole::Player { game, .. } if self.strategy.takes_adapter() => {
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
        let (mut child, home) = match self.spawn_prepared() {
            Some(started) => started,
            None => self.spawn_unprepared(setup)?,
        };
        child.log().echo = self.loader.settings().echo;
        Ok((child, home))
    }

    fn spawn_unprepared(&self, setup: &Setup) -> Result<Started> {
        let supervisor = self.loader.supervisor()?;
        let home = self.furnished_home()?;
        let folder = home.folder().map(PrivateFolder::path);
        let permissions = self.permissions(folder);
        let Some((script, launch)) = self.strategy.script().zip(self.launch.as_ref()) else {
            let library = self.strategy.bundled_library()?.map(AsFd::as_fd);
            let task = match library {
                Some(_) => Task::AttachedLibrary,
                None => self.native_task(folder, setup)?,
            };
            let task = serde_json::to_string(&task).blame_machine("cannot describe a strategy")?;
            let child = supervisor.spawn(&Runtime::Native, &permissions, &task, library)?;
            return Ok((child, home));
        };
        let input = self.is_debugged().then(standard_input).transpose();
        let input = input.blame_machine("cannot pass on standard input")?;
        let attached = input.as_ref().map(AsFd::as_fd);
        let (task, payload) = script.task(self.python_task("play", folder), launch);
        let mut child = supervisor.spawn(&launch.choice.runtime, &permissions, &task, attached)?;
        for bytes in payload {
            child.send_bytes(bytes);
        }
        Ok((child, home))
    }

    /// Starts a script from a prepared launcher, if it has one or has earned one. That only saves
    /// time, so after any failure the ordinary way is left to succeed or to say why not.
    fn spawn_prepared(&self) -> Option<Started> {
        let launchers = self.loader.launchers();
        let mut own = launchers.take(self.id).or_else(|| self.prepare())?;
        self.layout.furnish(&own.folder).ok()?;
        let permissions = self.permissions(Some(own.folder.path()));
        let supervisor = self.loader.supervisor().ok()?;
        let child = own.launcher.spawn(supervisor, &permissions).ok()?;
        Some((child, StartFolder::lent(own, launchers.clone(), self.id)))
    }

    fn prepare(&self) -> Option<PreparedLauncher> {
        let script = self.strategy.script()?;
        let launch = self.launch.as_ref()?;
        let starts = self.unprepared_starts.fetch_add(1, Ordering::Relaxed) + 1;
        let is_due = starts.is_multiple_of(STARTS_PER_PREPARATION) && Prepared::is_affordable();
        // The launcher is outside the player's sandbox, so it must compile and import nothing.
        let is_safe = script.is_compiled() && launch.choice.early.is_empty();
        if !is_due || !is_safe || self.is_game() || self.is_debugged() {
            return None;
        }
        let supervisor = self.loader.supervisor().ok()?;
        let folder = PrivateFolder::new(supervisor).ok()?;
        self.layout.furnish(&folder).ok()?;
        let with_files = self.has_files().then_some(folder.path());
        let (task, payload) = script.task(self.python_task("prepare", with_files), launch);
        let runtime = &launch.choice.runtime;
        let permissions = self.permissions(Some(folder.path()));
        let launcher = Prepared::start(supervisor, runtime, &permissions, &task, &payload).ok()?;
        folder.renew().ok()?;
        Some(PreparedLauncher { launcher, folder })
    }

    /// Whether it starts in a folder that holds a copy of its files.
    pub fn has_files(&self) -> bool {
        !self.layout.is_empty()
    }

    /// Returns the path of its entry: in `home`, or else in its snapshot.
    fn entry_in(&self, home: Option<&Path>) -> PathBuf {
        match home {
            Some(home) => home.join(self.strategy.entry()),
            None => self.entry_in_snapshot(),
        }
    }

    fn is_debugged(&self) -> bool {
        self.loader.settings().debug && !self.is_game()
    }

    /// Returns a fresh folder with its own files in it, if it needs one.
    fn furnished_home(&self) -> Result<StartFolder> {
        if !self.has_files() {
            return Ok(StartFolder::None);
        }
        let home = PrivateFolder::new(self.loader.supervisor()?)?;
        self.layout.furnish(&home)?;
        Ok(StartFolder::Temporary(home))
    }

    /// Returns what `xadmin_host/host.py` is told.
    fn python_task(&self, job: &str, home: Option<&Path>) -> Value {
        let calls = match &self.role {
            ChildRole::Player { calls, .. } => calls,
            ChildRole::Rules => &Value::Null,
        };
        json!({
            "job": job,
            "path": self.entry_in(home).to_string_lossy(),
            "folder": home.map(Path::to_string_lossy),
            "kit": self.kit.as_deref().map(Path::to_string_lossy),
            "top_name": self.strategy.snapshot().map_or("", |snapshot| snapshot.top_name()),
            "adapter": self.adapter(),
            "calls": calls,
            "debug": self.is_debugged(),
        })
    }

    fn native_task(&self, home: Option<&Path>, setup: &Setup) -> Result<Task> {
        let file = self.entry_in(home);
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

impl Drop for Spawner {
    fn drop(&mut self) {
        self.loader.launchers().dismiss(self.id);
    }
}
