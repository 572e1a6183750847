//! Owns the warden, and starts confined children from its launchers.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use nix::unistd::getuid;
use serde_json::Value;
use wait_timeout::ChildExt;

use super::linux::caps::{self, Caps, Role};
use super::linux::cores::unpinned;
use super::linux::launcher::Launcher;
use super::linux::sandbox::{
    self, Guards, Ruleset, Scratch, SpareFolders, broker, environment, stranger,
};
use super::linux::{forker, warden};
use super::runtime::{Launchers, Runtime};
use super::{Allowance, Child, MAX_REPLY_BYTES, Permissions, Stop, on_interrupt};
use crate::error::{Blame, Error, Result};
use crate::sync::lock;

/// For our own code to start up, which is no strategy's doing.
pub(super) const START_LIMIT: Duration = Duration::from_secs(120);
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(10);

pub struct Supervisor {
    sandboxed: bool,
    pub(super) allowance: Allowance,
    folder: PathBuf,
    spare_folders: SpareFolders,
    warden: Arc<Warden>,
    pub(super) launchers: Launchers,
}

struct Warden {
    native: Arc<Launcher>,
    process: Mutex<process::Child>,
}

impl Supervisor {
    /// Starts this very binary as the warden; its `main` must call `serve_if_warden`.
    pub fn start(sandboxed: bool, allowance: &Allowance) -> Result<Supervisor> {
        super::raise_open_file_limit();
        let folder = sandbox::make_scratch_root(sandboxed)?;
        let (native, theirs) = Launcher::pair()?;
        let (to_broker, from_launcher) =
            UnixStream::pair().blame_machine("cannot make a socket")?;
        let mut command = Command::new("/proc/self/exe");
        command
            .arg0("xadmin")
            .arg(warden::ARGUMENT)
            .arg(folder.path());
        if sandboxed {
            sandbox::check_reach(folder.path(), true)?;
            command.arg(serde_json::json!(Guards::here()).to_string());
            unpinned(|| start_threads(from_launcher, folder.path(), allowance))
                .blame_machine("cannot start a thread")?;
        }
        environment::set_common(&mut command, sandboxed, &allowance.environment);
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(OwnedFd::from(to_broker));
        let process = unpinned(|| command.spawn()).blame_machine("cannot start the launcher")?;
        let warden = Arc::new(Warden {
            native: Arc::new(native),
            process: Mutex::new(process),
        });
        let weak = Arc::downgrade(&warden);
        on_interrupt(move || weak.upgrade().iter().for_each(|warden| warden.shut_down()));
        Ok(Supervisor {
            sandboxed,
            allowance: allowance.clone(),
            folder: folder.keep(),
            spare_folders: SpareFolders::default(),
            warden,
            launchers: Launchers::default(),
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
        let role = match permissions.may_fork || !self.sandboxed {
            true if permissions.is_game => Role::Game,
            true => Role::Leader,
            false => Role::Alone,
        };
        let child = self.spawn_as(role, runtime, permissions, task, attached)?;
        // A program runs from now on, and must not starve a rival before its own first call.
        child.rest();
        Ok(child)
    }

    pub(super) fn spawn_as(
        &self,
        role: Role,
        runtime: &Runtime,
        permissions: &Permissions,
        task: &str,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        let attempt = || {
            let mut child = match self.sandboxed {
                true => self.fork_confined(role, runtime, permissions, attached)?,
                false => fork_free(self.launcher(runtime)?, role, attached)?,
            };
            child.send(task);
            expect_ready(
                &mut child,
                START_LIMIT,
                "cannot set up a strategy's process",
            )?;
            Ok(child)
        };
        // The machine may have killed the child, or its launcher, which is then started again.
        attempt().or_else(|_: Error| attempt())
    }

    fn fork_confined(
        &self,
        role: Role,
        runtime: &Runtime,
        permissions: &Permissions,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        // A script's text is sent to it, so it can play where Landlock's grants are ignored.
        let opens_itself = matches!(runtime, Runtime::Native);
        (permissions.readable.own()).try_for_each(|it| sandbox::check_reach(it, opens_itself))?;
        // A process that a program started may still be dying, and writing, after the program has.
        let spares = (!permissions.may_fork).then_some(&self.spare_folders);
        let scratch = match permissions.home {
            Some(home) => Scratch::borrowed(home),
            None => Scratch::new(&self.folder, spares)?,
        };
        let order = permissions.order(scratch.path(), &self.allowance);

        let doing = "cannot build the sandbox";
        let build = || {
            Ruleset::new(
                Guards::here().landlock,
                permissions.readable,
                scratch.path(),
            )
        };
        let mut ruleset = order
            .landlock
            .then(build)
            .transpose()
            .blame_machine(doing)?;
        let descriptor = ruleset
            .as_ref()
            .map(Ruleset::descriptor)
            .transpose()
            .blame_machine(doing)?;
        let attached: Vec<_> = descriptor.iter().map(AsFd::as_fd).chain(attached).collect();
        let caps = Caps {
            memory_mb: permissions.memory_mb,
            scratch_mb: self.allowance.scratch_mb,
            threads: self.allowance.threads,
        };
        let mut child = Child::spawn(
            self.launcher(runtime)?,
            &attached,
            role,
            Some((scratch, caps)),
        )?;
        if let Some(ruleset) = &mut ruleset {
            ruleset.let_see_itself(child.pid).blame_machine(doing)?;
        }
        child.send(&serde_json::to_string(&order).blame_machine(doing)?);
        Ok(child)
    }

    pub(super) fn native(&self) -> Arc<Launcher> {
        self.warden.native.clone()
    }
}

/// The threads that watch the caps and answer the broker's calls.
fn start_threads(
    launcher: UnixStream,
    folder: &Path,
    allowance: &Allowance,
) -> std::io::Result<()> {
    let user = match Guards::here().stranger {
        true => stranger::NOBODY,
        false => getuid().as_raw(),
    };
    caps::start(folder.parent().unwrap_or(folder), user, allowance)?;
    thread::Builder::new().spawn(move || {
        if let Ok(Some((_, _, listeners))) = forker::receive(&launcher) {
            listeners.iter().for_each(broker::serve);
        }
    })?;
    Ok(())
}

/// A child that is told of no sandbox.
pub(super) fn fork_free(
    launcher: Arc<Launcher>,
    role: Role,
    attached: Option<BorrowedFd>,
) -> Result<Child> {
    let mut child = Child::spawn(launcher, attached.as_slice(), role, None)?;
    child.send("null");
    Ok(child)
}

pub(super) fn expect_ready(child: &mut Child, limit: Duration, doing: &str) -> Result<()> {
    let cause = match child.receive(limit, MAX_REPLY_BYTES) {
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
