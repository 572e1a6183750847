//! The sandbox. `docs/reference/security.md` says what it promises.
//!
//! What is the same for everyone is applied once, to the launcher, and inherited. The rest is
//! built here for each child, which applies it to itself before it is given any strategy.

mod advice;
pub mod broker;
mod confinement;
pub mod environment;
mod filters;
mod guards;
mod held;
mod readable;
mod ruleset;
mod scratch;
pub mod stranger;
mod syscalls;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use caps::{CapSet, Capability};
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit};

pub use confinement::{Confinement, ConfinementOrder};
pub use guards::{Guard, Guards, missing_guards};
pub use readable::{Readable, Secrets, is_personal};
pub use ruleset::Ruleset;
pub use scratch::{Scratch, SpareFolders, make_scratch_root, remove_scratch};

use crate::error::{Error, Result};
use crate::sync::lock;

/// What every child of one supervisor is allowed.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub environment: environment::Variables,
    pub scratch_mb: u64,
    /// Threads and processes together.
    pub threads: u64,
}

impl Default for Allowance {
    fn default() -> Allowance {
        Allowance {
            environment: Vec::new(),
            scratch_mb: 512,
            threads: 512,
        }
    }
}

/// What one child is allowed.
pub struct Permissions<'a> {
    pub readable: &'a Readable,
    pub memory_mb: u64,
    /// Programs may start processes; libraries and scripts may start only threads.
    pub may_fork: bool,
    pub is_game: bool,
    /// A folder to be its scratch folder, which the caller has filled and will remove.
    pub home: Option<&'a Path>,
}

impl Permissions<'_> {
    pub fn order(&self, scratch: &Path, allowance: &Allowance) -> ConfinementOrder {
        let chosen = &allowance.environment;
        ConfinementOrder {
            folder: scratch.to_string_lossy().into_owned(),
            environment: environment::own(scratch, self.memory_mb, self.may_fork, chosen),
            limits: vec![
                // Just past the cap, so that one endless file is stopped and seen to be over it.
                lowered(Resource::RLIMIT_FSIZE, (allowance.scratch_mb + 1) << 20),
                // The kernel takes 1 to mean "not even to a crash reporter", which 0 does not.
                lowered(Resource::RLIMIT_CORE, 1),
            ],
            landlock: Guards::here().landlock > 0,
            filter: filters::for_child(self.may_fork).to_owned(),
        }
    }
}

/// For a launcher that imports installed code, but code that an entrant has chosen.
pub fn launcher_order(scratch: &Path, allowance: &Allowance) -> ConfinementOrder {
    ConfinementOrder {
        folder: scratch.to_string_lossy().into_owned(),
        environment: environment::own(scratch, 0, false, &allowance.environment),
        limits: Vec::new(),
        landlock: Guards::here().landlock > 0,
        filter: String::new(),
    }
}

/// The resource with its soft and hard limits, neither above `cap`.
fn lowered(resource: Resource, cap: u64) -> (u32, u64, u64) {
    let (soft, hard) = getrlimit(resource).unwrap_or((cap, cap));
    (resource as u32, soft.min(cap), hard.min(cap))
}

/// Makes sure that a child can read `path`, so that none is blamed if not.
/// Landlock is asked too, if the path is `granted` whole.
pub fn check_reach(path: &Path, granted: bool) -> Result<()> {
    static REACHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if lock(&REACHED).contains(path) {
        return Ok(());
    }
    let (version, shown) = (Guards::here().landlock, path.display());
    if stranger::is_shut_out(path) {
        return Err(Error::machine(format!(
            "this kernel lacks Landlock, so other people's code runs as the user nobody, who cannot \
             read {shown}; open it and the folders above it (chmod o+rX), move it, or pass --no-sandbox"
        )));
    }
    let opens = || File::open(path).is_ok();
    let is_granted = || !ruleset::try_out(version, Some(path)) || opens();
    if granted && version > 0 && opens() && !guards::goes_through(is_granted) {
        return Err(Error::machine(format!(
            "the sandbox cannot be given {shown}, because its file system ignores Landlock's \
             grants, as WSL's /mnt/c and Docker Desktop's shared folders do; \
             move it to a Linux file system, or pass --no-sandbox"
        )));
    }
    lock(&REACHED).insert(path.to_owned());
    Ok(())
}

/// Run once, in the native launcher. Every other launcher and child descends from it.
/// Returns what the broker is to listen on.
pub fn confine_launcher(guards: Guards) -> Result<Option<OwnedFd>, Box<dyn std::error::Error>> {
    // If memory runs out all the same, the kernel kills the largest child and nothing of the user's.
    let _ = fs::write("/proc/self/oom_score_adj", "500");
    prctl::set_no_new_privs()?;
    if guards.stranger {
        stranger::become_one()?;
    }
    // Root keeps only its right to read other users' files, which Landlock then bounds.
    // Docker's root has that only as part of a wider right.
    let permitted = caps::read(None, CapSet::Permitted)?;
    let wider = (guards.landlock > 0).then_some(Capability::CAP_DAC_OVERRIDE);
    let rights = [Capability::CAP_DAC_READ_SEARCH].into_iter().chain(wider);
    let kept = rights.filter(|it| permitted.contains(it)).take(1).collect();
    for set in [CapSet::Effective, CapSet::Permitted] {
        caps::set(None, set, &kept)?;
    }
    if !guards.seccomp {
        return Ok(None);
    }
    filters::apply_to_launcher(guards)
}
