//! The part of the sandbox that a child applies to itself. `confine.py` does the same for Python.

use std::env;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use nix::errno::Errno;
use serde::{Deserialize, Serialize};

use super::seccomp;

/// What the harness tells a child about its sandbox.
#[derive(Debug, Serialize, Deserialize)]
pub struct ConfinementOrder {
    /// The scratch folder.
    pub folder: String,
    pub environment: Vec<(String, String)>,
    /// Each resource's number, with its soft and hard limit.
    pub limits: Vec<(u32, u64, u64)>,
    /// Whether a Landlock ruleset is attached.
    pub landlock: bool,
    /// A seccomp program in hexadecimal; empty on a kernel without seccomp.
    pub filter: String,
}

/// An order, with the ruleset that came attached to it.
pub struct Confinement {
    pub order: ConfinementOrder,
    pub ruleset: Option<OwnedFd>,
}

impl Confinement {
    /// Confines this process, which must have one thread.
    pub fn apply(self) -> io::Result<()> {
        for (name, value) in &self.order.environment {
            // SAFETY: no other thread exists to read the environment meanwhile.
            unsafe { env::set_var(name, value) };
        }
        // The kernel would forget the right to read this folder if nothing held it open.
        std::mem::forget(File::open("/proc/self")?);
        self.restrict(false)
    }

    /// Applies all of the order but its environment. Moves to the scratch folder unless the process
    /// is to `stay`.
    pub fn restrict(&self, stay: bool) -> io::Result<()> {
        if !stay {
            env::set_current_dir(&self.order.folder)?;
        }
        if let Some(ruleset) = &self.ruleset {
            // The harness built the ruleset, and the crate cannot adopt one from a descriptor.
            // SAFETY: the call takes a descriptor and flags, and touches no memory of ours.
            Errno::result(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        seccomp::apply_encoded(&self.order.filter)?;
        for &(resource, rlim_cur, rlim_max) in &self.order.limits {
            // SAFETY: the pointer is to a valid `rlimit`, which is only read.
            Errno::result(unsafe {
                libc::setrlimit(resource as _, &libc::rlimit { rlim_cur, rlim_max })
            })?;
        }
        Ok(())
    }
}
