//! The launchers of one supervisor. Each is started when it is first needed, and again if it stops.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::linux::caps::Role;
use super::linux::launcher::Launcher;
use super::linux::sandbox::{self, Guards, Ruleset, Scratch};
use super::supervisor::{START_LIMIT, expect_ready, fork_free};
use super::{Child, Program, Supervisor, Task, current_core};
use crate::error::{Blame, Result};
use crate::sync::lock;

/// An entrant chooses what an extended launcher imports, and must not hold up the run with it.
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
    /// A child of a hosted launcher that `task` makes into another. It is started once for each task.
    Extended {
        parent: Arc<Runtime>,
        task: Arc<str>,
    },
}

/// By the name of each runtime.
#[derive(Default)]
pub(super) struct Launchers {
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

impl Supervisor {
    /// Starts a runtime's launcher now, so that its failure comes before the first game.
    pub fn warm_up(&self, runtime: &Runtime) -> Result<()> {
        self.original(runtime).map(drop)
    }

    pub(super) fn launcher(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let Some(core) = current_core() else {
            return self.original(runtime);
        };
        let (copies, key) = (&self.launchers.copies, (runtime.name().to_owned(), core));
        if let Some(copy) = lock(copies).get(&key).filter(|copy| !copy.is_broken()) {
            return Ok(copy.clone());
        }
        let copy = Arc::new(self.original(runtime)?.copy(core)?);
        lock(copies).insert(key, copy.clone());
        Ok(copy)
    }

    fn original(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let start: &dyn Fn(BorrowedFd) -> Result<_> = match runtime {
            Runtime::Native => return Ok(self.native()),
            Runtime::Hosted { program, .. } => &|socket| Ok((self.host(program, socket)?, None)),
            Runtime::Extended { parent, task } => &|socket| self.extend(parent, task, socket),
        };
        let name = runtime.name().to_owned();
        let place = Arc::clone(lock(&self.launchers.originals).entry(name).or_default());
        let mut place = lock(&place);
        if let Some(running) = place.as_ref().filter(|it| !it.launcher.is_broken()) {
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
        if self.is_sandboxed() {
            sandbox::check_reach(program.path.as_ref(), false)?;
        }
        let mut child = fork_free(self.native(), Role::Alone, Some(socket))?;
        let doing = format!("cannot start {}", program.path.display());
        child.send(&serde_json::to_string(&Task::Launch(program.clone())).blame_machine(&doing)?);
        // Once before it becomes the program, and once from the program.
        expect_ready(&mut child, START_LIMIT, &doing)?;
        expect_ready(&mut child, START_LIMIT, &doing)?;
        Ok(child)
    }

    /// In the sandbox it can write only in the run's private folder.
    fn extend(
        &self,
        parent: &Runtime,
        task: &str,
        socket: BorrowedFd,
    ) -> Result<(Child, Option<Scratch>)> {
        let doing = "cannot import a strategy's packages";
        let scratch = (self
            .is_sandboxed()
            .then(|| Scratch::new(self.folder(), None)))
        .transpose()?;
        let order =
            (scratch.as_ref()).map(|it| sandbox::launcher_order(it.path(), &self.allowance));
        let build = || Ruleset::writing_under(Guards::here().landlock, self.folder())?.descriptor();
        let ruleset = order.as_ref().filter(|it| it.landlock).map(|_| build());
        let ruleset = ruleset.transpose().blame_machine(doing)?;
        let attached = Vec::from_iter(ruleset.iter().map(AsFd::as_fd).chain([socket]));
        // The machine may have killed the parent, which is then started again.
        let fork = || Child::spawn(self.original(parent)?, &attached, Role::Alone, None);
        let mut child = fork().or_else(|_| fork())?;
        child.send(&serde_json::to_string(&order).blame_machine(doing)?);
        child.send(task);
        expect_ready(&mut child, EXTENSION_LIMIT, doing)?;
        Ok((child, scratch))
    }
}
