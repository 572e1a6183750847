//! The launchers of one supervisor. Each is started when it is first needed, and again if it stops.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::child::{Child, START_LIMIT};
use super::linux::caps::AccountKind;
use super::linux::cores::current_core;
use super::linux::launcher::Launcher;
use super::linux::sandbox::{self, Allowance, Guards, Ruleset, Scratch};
use super::program::{Program, Task};
use crate::error::{Blame, Result};
use crate::sync::lock;

/// How long an extended launcher has for its imports. An entrant chooses those, and must not hold
/// up the run with them.
const EXTENSION_LIMIT: Duration = Duration::from_secs(30);

/// Which launcher a child is forked from.
#[derive(Clone, Debug)]
pub enum Runtime {
    Native,
    /// A launcher that this program becomes. It is started once for each name.
    Hosted {
        name: &'static str,
        program: Arc<Program>,
    },
    /// A child of a hosted launcher that `task` makes into another. It is started once for each
    /// task.
    Extended {
        parent: Arc<Runtime>,
        task: Arc<str>,
    },
}

/// The launchers that have been started, by the name of each runtime.
pub(super) struct Launchers {
    native: Arc<Launcher>,
    /// The run's private folder.
    folder: PathBuf,
    /// What sandboxed children are allowed, or `None` if there is no sandbox.
    confined: Option<Allowance>,
    /// Each has its own lock, so that a slow start holds up no other.
    originals: Mutex<HashMap<String, Arc<Mutex<Option<Running>>>>>,
    /// A copy of each launcher for each core, so that workers never queue to fork.
    copies: Mutex<HashMap<(String, usize), Arc<Launcher>>>,
}

struct Running {
    launcher: Arc<Launcher>,
    _process: Child,
    _scratch: Option<Scratch>,
}

impl Runtime {
    fn name(&self) -> &str {
        match self {
            Runtime::Native => "",
            Runtime::Hosted { name, .. } => name,
            Runtime::Extended { task, .. } => task,
        }
    }
}

impl Launchers {
    pub fn new(native: Launcher, folder: &Path, confined: Option<Allowance>) -> Launchers {
        Launchers {
            native: Arc::new(native),
            folder: folder.to_owned(),
            confined,
            originals: Mutex::default(),
            copies: Mutex::default(),
        }
    }

    /// Tells the native launcher to exit, and so the warden to end all the others.
    pub fn close(&self) {
        self.native.close();
    }

    /// Returns the runtime's launcher on the core to which this thread has settled.
    pub fn for_this_core(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let Some(core) = current_core() else {
            return self.original(runtime);
        };
        let key = (runtime.name().to_owned(), core);
        if let Some(copy) = lock(&self.copies)
            .get(&key)
            .filter(|copy| !copy.is_broken())
        {
            return Ok(copy.clone());
        }
        let copy = Arc::new(self.original(runtime)?.copy(core)?);
        lock(&self.copies).insert(key, copy.clone());
        Ok(copy)
    }

    pub fn original(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let start: &dyn Fn(BorrowedFd) -> Result<_> = match runtime {
            Runtime::Native => return Ok(self.native.clone()),
            Runtime::Hosted { program, .. } => &|socket| Ok((self.host(program, socket)?, None)),
            Runtime::Extended { parent, task } => &|socket| self.extend(parent, task, socket),
        };
        let name = runtime.name().to_owned();
        let place = Arc::clone(lock(&self.originals).entry(name).or_default());
        let mut place = lock(&place);
        if let Some(running) = place.as_ref().filter(|place| !place.launcher.is_broken()) {
            return Ok(running.launcher.clone());
        }
        let (launcher, theirs) = Launcher::pair()?;
        let (process, scratch) = start(theirs.as_fd())?;
        let running = place.insert(Running {
            launcher: Arc::new(launcher),
            _process: process,
            _scratch: scratch,
        });
        Ok(running.launcher.clone())
    }

    fn host(&self, program: &Program, socket: BorrowedFd) -> Result<Child> {
        if self.confined.is_some() {
            sandbox::check_reach(program.path.as_ref(), false)?;
        }
        let mut child = Child::spawn_free(self.native.clone(), AccountKind::Alone, Some(socket))?;
        let doing = format!("cannot start {}", program.path.display());
        child.send(&serde_json::to_string(&Task::Launch(program.clone())).blame_machine(&doing)?);
        // Once before it becomes the program, and once from the program.
        child.expect_ready(START_LIMIT, &doing)?;
        child.expect_ready(START_LIMIT, &doing)?;
        Ok(child)
    }

    /// Starts a launcher that imports more. In the sandbox it can write only in the run's private
    /// folder.
    fn extend(
        &self,
        parent: &Runtime,
        task: &str,
        socket: BorrowedFd,
    ) -> Result<(Child, Option<Scratch>)> {
        let doing = "cannot import a strategy's packages";
        let mut scratch = None;
        let mut order = None;
        let mut ruleset = None;
        if let Some(allowance) = &self.confined {
            let own = scratch.insert(Scratch::new(&self.folder, None)?);
            let order = order.insert(sandbox::launcher_order(own.path(), allowance));
            if order.landlock {
                let rules = Ruleset::writing_under(Guards::here().landlock, &self.folder);
                ruleset = Some(
                    rules
                        .blame_machine(doing)?
                        .descriptor()
                        .blame_machine(doing)?,
                );
            }
        }
        let attached: Vec<_> = ruleset.iter().map(AsFd::as_fd).chain([socket]).collect();
        // The machine may have killed the parent, which is then started again.
        let fork = || Child::spawn(self.original(parent)?, &attached, AccountKind::Alone, None);
        let mut child = fork().or_else(|_| fork())?;
        child.send(&serde_json::to_string(&order).blame_machine(doing)?);
        child.send(task);
        child.expect_ready(EXTENSION_LIMIT, doing)?;
        Ok((child, scratch))
    }
}
