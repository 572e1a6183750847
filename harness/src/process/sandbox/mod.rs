//! The sandbox. `docs/security.md` says what it promises.
//!
//! What is the same for everyone is applied once, to the launcher, and inherited. The rest is
//! built here for each child, which applies it to itself before it is given any strategy.

mod bpf;
mod confinement;
mod readable;
mod ruleset;
mod scratch;
mod syscalls;

use std::{fmt, io};

use caps::{CapSet, Capability};
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit};

pub use confinement::{Confinement, ConfinementOrder};
pub use readable::{Readable, Secrets, is_personal};
pub use scratch::{Scratch, SpareFolders, make_scratch_root, remove_scratch};

use crate::error::{Blame, Result};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// What one child is allowed.
pub struct Permissions<'a> {
    pub readable: &'a Readable,
    pub memory_mb: u64,
    /// Programs may start processes; libraries and scripts may start only threads.
    pub may_fork: bool,
}

impl Permissions<'_> {
    pub(super) fn confinement(&self, scratch: &Scratch) -> Result<Confinement> {
        let doing = "cannot build the sandbox";
        let ruleset = ruleset::build(self.readable, scratch.path()).blame_machine(doing)?;
        let memory = self.memory_mb.saturating_mul(1 << 20);
        let order = ConfinementOrder {
            folder: scratch.path().to_string_lossy().into_owned(),
            memory_mb: self.memory_mb,
            limits: vec![
                // Not the address space, which a JVM reserves by the gigabyte without using it.
                lowered(Resource::RLIMIT_DATA, memory),
                lowered(Resource::RLIMIT_STACK, memory),
                lowered(Resource::RLIMIT_FSIZE, MAX_FILE_BYTES),
                // The kernel takes 1 to mean "not even to a crash reporter", which 0 does not.
                lowered(Resource::RLIMIT_CORE, 1),
            ],
            landlock: ruleset.is_some(),
            filter: syscalls::child_filter(self.may_fork).to_owned(),
        };
        Ok(Confinement { order, ruleset })
    }
}

/// The resource with its soft and hard limits, neither above `cap`.
fn lowered(resource: Resource, cap: u64) -> (u32, u64, u64) {
    let (soft, hard) = getrlimit(resource).unwrap_or((cap, cap));
    (resource as u32, soft.min(cap), hard.min(cap))
}

/// Run once, in the native launcher. Every other launcher and child descends from it.
pub(super) fn confine_launcher() -> io::Result<()> {
    prctl::set_no_new_privs()?;
    // Root keeps only its right to read other users' files, which Landlock then bounds.
    let mut kept = caps::read(None, CapSet::Permitted).map_err(io::Error::other)?;
    kept.retain(|&capability| capability == Capability::CAP_DAC_READ_SEARCH);
    for set in [CapSet::Effective, CapSet::Permitted] {
        caps::set(None, set, &kept).map_err(io::Error::other)?;
    }
    syscalls::apply_launcher_filters()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Landlock,
    Truncation,
    Signals,
    Seccomp,
}

impl Guard {
    /// Whether there is no sandbox to speak of without it.
    pub fn is_essential(self) -> bool {
        matches!(self, Guard::Landlock | Guard::Seccomp)
    }
}

/// Follows "this kernel lacks".
impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (guard, danger) = match self {
            Guard::Landlock => (
                "Landlock (Linux 5.13)",
                "use your files and signal your processes",
            ),
            Guard::Truncation => (
                "Landlock's guard on truncation (Linux 6.2)",
                "empty files that they can read",
            ),
            Guard::Signals => (
                "Landlock's guard on signals (Linux 6.12)",
                "signal your processes",
            ),
            Guard::Seccomp => ("seccomp", "use the network and start processes"),
        };
        write!(f, "{guard}, so strategies can {danger}")
    }
}

/// The guards that this kernel lacks.
pub fn missing_guards() -> Vec<Guard> {
    let mut missing = match ruleset::landlock_version() {
        ..=0 => vec![Guard::Landlock],
        1..=2 => vec![Guard::Truncation, Guard::Signals],
        3..=5 => vec![Guard::Signals],
        _ => Vec::new(),
    };
    missing.extend((!syscalls::is_supported()).then_some(Guard::Seccomp));
    missing
}
