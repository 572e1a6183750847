//! Owns the warden, and starts confined children from its launchers.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::thread;

use nix::unistd::getuid;
use wait_timeout::ChildExt;

use super::child::{Child, START_LIMIT};
use super::linux::caps::{self, AccountKind, Caps};
use super::linux::cores::unpinned;
use super::linux::launcher::Launcher;
use super::linux::resources::raise_open_file_limit;
use super::linux::sandbox::{
    self, Allowance, Guards, NOBODY, Permissions, Ruleset, Scratch, SpareFolders, environment,
};
use super::linux::{broker, forker, interrupt, warden};
use super::runtime::{Launchers, Runtime};
use crate::error::{Blame, Error, Result};

pub(super) const SETTING_UP: &str = "cannot set up a strategy's process";
const BUILDING: &str = "cannot build the sandbox";

/// The maker of all the processes of one command. Dropping it ends them, and removes their folders.
pub struct Supervisor {
    sandboxed: bool,
    allowance: Allowance,
    folder: PathBuf,
    spare_folders: SpareFolders,
    warden: process::Child,
    launchers: Launchers,
}

impl Supervisor {
    /// Starts this very binary as the warden; its `main` must call `serve_if_warden`.
    pub fn start(sandboxed: bool, allowance: &Allowance) -> Result<Supervisor> {
        raise_open_file_limit();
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
        let warden = unpinned(|| command.spawn()).blame_machine("cannot start the launcher")?;
        interrupt::remember_warden(warden.id());
        let folder = folder.keep();
        let confined = sandboxed.then(|| allowance.clone());
        Ok(Supervisor {
            sandboxed,
            allowance: allowance.clone(),
            launchers: Launchers::new(native, &folder, confined),
            folder,
            spare_folders: SpareFolders::default(),
            warden,
        })
    }

    pub fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandboxed
    }

    /// Returns a private folder that is removed when the harness ends, however it ends.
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
        let role = self.role_for(permissions);
        let child = self.spawn_as(role, runtime, permissions, task, attached)?;
        // A program runs from now on, and must not starve a rival before its own first call.
        child.rest();
        Ok(child)
    }

    pub(super) fn role_for(&self, permissions: &Permissions) -> AccountKind {
        if self.sandboxed && !permissions.may_fork {
            AccountKind::Alone
        } else if permissions.is_game {
            AccountKind::Game
        } else {
            AccountKind::Leader
        }
    }

    pub(super) fn spawn_as(
        &self,
        role: AccountKind,
        runtime: &Runtime,
        permissions: &Permissions,
        task: &str,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        if self.sandboxed {
            // A script's text is sent to it, so it can play where Landlock's grants are ignored.
            let opens_itself = matches!(runtime, Runtime::Native);
            for path in permissions.readable.own() {
                sandbox::check_reach(path, opens_itself)?;
            }
        }
        let attempt = || {
            let mut child = self.fork(self.launcher(runtime)?, role, permissions, attached)?;
            child.send(&self.confinement_order(permissions, child.scratch())?);
            child.send(task);
            child.expect_ready(START_LIMIT, SETTING_UP)?;
            Ok(child)
        };
        // The machine may have killed the child, or its launcher, which is then started again.
        attempt().or_else(|_: Error| attempt())
    }

    pub(super) fn launcher(&self, runtime: &Runtime) -> Result<Arc<Launcher>> {
        self.launchers.for_this_core(runtime)
    }

    /// Returns the line that tells a child how to confine itself. It is `null` without a sandbox.
    pub(super) fn confinement_order(
        &self,
        permissions: &Permissions,
        scratch: Option<&Path>,
    ) -> Result<String> {
        let order = scratch
            .filter(|_| self.sandboxed)
            .map(|scratch| permissions.order(scratch, &self.allowance));
        serde_json::to_string(&order).blame_machine(BUILDING)
    }

    /// Forks a child that has its scratch folder, its caps and its ruleset, and has been told
    /// nothing yet.
    pub(super) fn fork(
        &self,
        launcher: Arc<Launcher>,
        role: AccountKind,
        permissions: &Permissions,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        if !self.sandboxed {
            return Child::spawn(launcher, attached.as_slice(), role, None);
        }
        let scratch = match permissions.home {
            Some(home) => Scratch::borrowed(home),
            None => {
                let spares = self.keeps_to_its_group(role).then_some(&self.spare_folders);
                Scratch::new(&self.folder, spares)?
            }
        };
        let caps = Caps {
            memory_mb: permissions.memory_mb,
            scratch_mb: permissions.scratch_mb(&self.allowance),
            threads: self.allowance.threads,
        };
        let version = Guards::here().landlock;
        if version == 0 {
            return Child::spawn(launcher, attached.as_slice(), role, Some((scratch, caps)));
        }
        let mut ruleset =
            Ruleset::new(version, permissions.readable, scratch.path()).blame_machine(BUILDING)?;
        let descriptor = ruleset.descriptor().blame_machine(BUILDING)?;
        let attached: Vec<_> = [descriptor.as_fd()].into_iter().chain(attached).collect();
        let child = Child::spawn(launcher, &attached, role, Some((scratch, caps)))?;
        ruleset.let_see_itself(child.pid).blame_machine(BUILDING)?;
        Ok(child)
    }

    /// Whether all that a child starts must stay in its group. A process outside the group could
    /// write on, unseen, after the child has ended, so such a child's folder serves no other.
    pub(super) fn keeps_to_its_group(&self, role: AccountKind) -> bool {
        match role {
            AccountKind::Alone => true,
            AccountKind::Leader | AccountKind::Game => self.sandboxed && Guards::here().seccomp,
            AccountKind::Keeper => false,
        }
    }

    /// Starts a runtime's launcher now, so that its failure comes before the first game.
    pub fn warm_up(&self, runtime: &Runtime) -> Result<()> {
        self.launchers.original(runtime).map(drop)
    }
}

/// Starts the threads that watch the caps and answer the broker's calls.
fn start_threads(
    launcher: UnixStream,
    folder: &Path,
    allowance: &Allowance,
) -> std::io::Result<()> {
    let user = if Guards::here().runs_as_nobody {
        NOBODY
    } else {
        getuid().as_raw()
    };
    caps::start(folder.parent().unwrap_or(folder), user, allowance)?;
    thread::Builder::new().spawn(move || {
        if let Ok(Some((_, _, listeners))) = forker::receive(&launcher) {
            listeners.iter().for_each(broker::serve);
        }
    })?;
    Ok(())
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.launchers.close();
        let _ = self.warden.wait_timeout(interrupt::SHUTDOWN_LIMIT);
        interrupt::forget_warden(self.warden.id());
    }
}
