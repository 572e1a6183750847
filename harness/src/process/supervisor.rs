//! Owns the warden and the launchers, and starts confined children from them.

use std::collections::HashMap;
use std::env;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use wait_timeout::ChildExt;

use super::launcher::Launcher;
use super::sandbox::{self, Scratch, SpareFolders};
use super::{
    Child, MAX_REPLY_BYTES, Permissions, Program, Stop, Task, current_core, on_interrupt, warden,
};
use crate::error::{Blame, Error, Result};
use crate::sync::lock;

/// For our own code to start up, which is no strategy's doing.
const START_LIMIT: Duration = Duration::from_secs(120);
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(10);

/// All that a sandboxed process learns of our environment: where its tools and libraries are.
const INHERITED: [&str; 5] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "PYENV_VERSION",
    "TZ",
];
/// For repeatable runs, and because two BLAS threads can hang under a memory cap.
const FIXED: [(&str, &str); 4] = [
    ("PYTHONHASHSEED", "0"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
];

/// Which launcher a child is forked from.
#[derive(Clone, Debug)]
pub enum Runtime {
    Native,
    /// A launcher that this program becomes. It is started once for each name.
    Hosted {
        name: &'static str,
        program: Program,
    },
}

pub struct Supervisor {
    sandboxed: bool,
    folder: PathBuf,
    spare_folders: SpareFolders,
    warden: Arc<Warden>,
    hosted: Mutex<HashMap<&'static str, (Arc<Launcher>, Child)>>,
    /// A copy of each launcher for each core, so that workers never queue to fork.
    copies: Mutex<HashMap<(&'static str, usize), Arc<Launcher>>>,
}

struct Warden {
    native: Arc<Launcher>,
    process: Mutex<process::Child>,
}

impl Supervisor {
    /// Starts this very binary as the warden; its `main` must call `serve_if_warden`.
    pub fn start(sandboxed: bool) -> Result<Supervisor> {
        super::raise_open_file_limit();
        let folder = sandbox::make_scratch_root()?;
        let (native, theirs) = Launcher::pair()?;
        let mut command = Command::new("/proc/self/exe");
        command
            .arg0("xadmin")
            .arg(warden::ARGUMENT)
            .arg(folder.path());
        if sandboxed {
            command
                .arg(warden::SANDBOX)
                .env_clear()
                .env("LANG", "C.UTF-8");
            command.envs(
                INHERITED
                    .iter()
                    .filter_map(|name| Some((name, env::var_os(name)?))),
            );
        }
        command
            .envs(FIXED)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null());
        let process = Mutex::new(command.spawn().blame_machine("cannot start the launcher")?);
        let warden = Arc::new(Warden {
            native: Arc::new(native),
            process,
        });
        let weak = Arc::downgrade(&warden);
        on_interrupt(move || weak.upgrade().iter().for_each(|warden| warden.shut_down()));
        Ok(Supervisor {
            sandboxed,
            folder: folder.keep(),
            spare_folders: SpareFolders::default(),
            warden,
            hosted: Mutex::default(),
            copies: Mutex::default(),
        })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandboxed
    }

    /// A private folder that is removed when the harness ends, however it ends.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Forks a child, which confines itself and then reads `task`, a line of JSON for its runtime.
    pub fn spawn(
        &self,
        runtime: &Runtime,
        permissions: &Permissions,
        task: &str,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        let attempt = || self.spawn_once(runtime, permissions, task, attached);
        // The machine may have killed the child, or its launcher, which is then started again.
        attempt().or_else(|_| attempt())
    }

    fn spawn_once(
        &self,
        runtime: &Runtime,
        permissions: &Permissions,
        task: &str,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        // A process that a program started may still be dying, and writing, after the program has.
        let spares = (!permissions.may_fork).then_some(&self.spare_folders);
        let scratch = self
            .sandboxed
            .then(|| Scratch::new(&self.folder, spares))
            .transpose()?;
        let confinement = scratch
            .as_ref()
            .map(|scratch| permissions.confinement(scratch))
            .transpose()?;
        let ruleset = confinement
            .as_ref()
            .and_then(|it| it.ruleset.as_ref())
            .map(AsFd::as_fd);
        let attached: Vec<_> = ruleset.into_iter().chain(attached).collect();
        let mut child = Child::spawn(
            self.launcher(runtime)?,
            &attached,
            permissions.may_fork || !self.sandboxed,
            scratch,
        )?;
        let order = serde_json::to_string(&confinement.as_ref().map(|it| &it.order));
        child.send(&order.blame_machine("cannot describe the sandbox")?);
        child.send(task);
        expect_ready(&mut child, "cannot set up a strategy's process")?;
        Ok(child)
    }

    /// Starts a runtime's launcher now, so that its failure comes before the first game.
    pub fn warm_up(&self, runtime: &Runtime) -> Result<()> {
        self.original(runtime).map(drop)
    }

    fn launcher(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let Some(core) = current_core() else {
            return self.original(runtime);
        };
        let name = match runtime {
            Runtime::Native => "",
            Runtime::Hosted { name, .. } => name,
        };
        if let Some(copy) = lock(&self.copies)
            .get(&(name, core))
            .filter(|copy| !copy.is_broken())
        {
            return Ok(copy.clone());
        }
        let copy = Arc::new(self.original(runtime)?.copy(core)?);
        lock(&self.copies).insert((name, core), copy.clone());
        Ok(copy)
    }

    fn original(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        let Runtime::Hosted { name, program } = runtime else {
            return Ok(self.warden.native.clone());
        };
        let mut hosted = lock(&self.hosted);
        if let Some((launcher, _)) = hosted
            .get(name)
            .filter(|(launcher, _)| !launcher.is_broken())
        {
            return Ok(launcher.clone());
        }
        let (launcher, theirs) = Launcher::pair()?;
        let mut child = Child::spawn(self.warden.native.clone(), &[theirs.as_fd()], false, None)?;
        let doing = format!("cannot start {}", program.path.display());
        child.send("null");
        child.send(&serde_json::to_string(&Task::Launch(program.clone())).blame_machine(&doing)?);
        // Once before it becomes the program, and once from the program.
        expect_ready(&mut child, &doing)?;
        expect_ready(&mut child, &doing)?;
        let launcher = Arc::new(launcher);
        hosted.insert(name, (launcher.clone(), child));
        Ok(launcher)
    }
}

fn expect_ready(child: &mut Child, doing: &str) -> Result<()> {
    let cause = match child.receive(START_LIMIT, MAX_REPLY_BYTES) {
        Ok(Value::Bool(true)) => return Ok(()),
        Ok(Value::String(cause)) => cause,
        Ok(other) => other.to_string(),
        Err(Stop::Machine(error)) => return Err(error),
        Err(stop) => stop.to_string(),
    };
    Err(Error::machine(
        format!("{doing}: {cause}\n{}", child.log().tail()).trim_end(),
    ))
}

impl Warden {
    fn shut_down(&self) {
        self.native.close();
        let _ = lock(&self.process).wait_timeout(SHUTDOWN_LIMIT);
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.warden.shut_down();
    }
}
