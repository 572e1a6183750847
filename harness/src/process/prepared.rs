//! A prepared launcher: one that has been told its task already, and serves one entrant alone.
//!
//! A child of an ordinary launcher spends much of a short game on its orders. A child of this one
//! only confines itself. The launcher has run none of the entrant's code, so each child is as
//! fresh as any other.

use std::os::fd::AsFd;
use std::sync::Arc;

use nix::sys::signal::killpg;
use nix::unistd::Pid;

use super::child::{Child, START_LIMIT};
use super::linux::caps::{self, AccountKind};
use super::linux::launcher::Launcher;
use super::linux::resources::has_files_to_spare;
use super::linux::sandbox::Permissions;
use super::runtime::Runtime;
use super::supervisor::{SETTING_UP, Supervisor};
use crate::error::Result;

/// A running prepared launcher, which ends when this is dropped.
pub struct Prepared {
    launcher: Arc<Launcher>,
    _process: Child,
    /// The group of its latest child, if all that the child starts must stay in that.
    latest_group: Option<Pid>,
}

impl Prepared {
    /// Whether the machine can spare the processes and files that prepared launchers take.
    pub fn is_affordable() -> bool {
        has_files_to_spare() && !caps::is_cramped() && !caps::has_run_short()
    }

    /// Forks one from the runtime's launcher, and sends it the `task` and then the `payload`. All
    /// its children have these `permissions`, which must name their home.
    pub fn start(
        supervisor: &Supervisor,
        runtime: &Runtime,
        permissions: &Permissions,
        task: &str,
        payload: &[&[u8]],
    ) -> Result<Prepared> {
        let (launcher, theirs) = Launcher::pair()?;
        let parent = supervisor.launcher(runtime)?;
        let mut process = Child::spawn(parent, &[theirs.as_fd()], AccountKind::Alone, None)?;
        process.send(&supervisor.confinement_order(permissions, permissions.home)?);
        process.send(task);
        process.expect_ready(START_LIMIT, SETTING_UP)?;
        for bytes in payload {
            process.send_bytes(bytes);
        }
        process.expect_ready(START_LIMIT, SETTING_UP)?;
        Ok(Prepared {
            launcher: Arc::new(launcher),
            _process: process,
            latest_group: None,
        })
    }

    /// Does as [`Supervisor::spawn`]. Its earlier child must have ended, since they share a home.
    pub fn spawn(&mut self, supervisor: &Supervisor, permissions: &Permissions) -> Result<Child> {
        let role = supervisor.role_for(permissions);
        let mut child = supervisor.fork(self.launcher.clone(), role, permissions, None)?;
        self.latest_group = supervisor.keeps_to_its_group(role).then_some(child.pid);
        // The child waits for this empty line, which says that its ruleset is complete.
        child.send("");
        child.expect_ready(START_LIMIT, SETTING_UP)?;
        child.rest();
        Ok(child)
    }

    /// Whether it is certain that no process of its latest child's is left to write in their home.
    pub fn is_childless(&self) -> bool {
        self.latest_group
            .is_some_and(|group| killpg(group, None).is_err())
    }
}
