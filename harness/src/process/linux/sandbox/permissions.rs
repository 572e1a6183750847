//! What children are allowed, and the orders that tell them so.

use std::path::Path;

use nix::sys::resource::{Resource, getrlimit};

use super::confinement::ConfinementOrder;
use super::guards::Guards;
use super::readable::Readable;
use super::{environment, filters};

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
    /// A build has more scratch space than the user's allowance, since it installs packages.
    pub is_build: bool,
    /// Without this, it may start only threads.
    pub may_fork: bool,
    pub is_game: bool,
    /// A folder to be its scratch folder, which the caller has filled and will remove.
    pub home: Option<&'a Path>,
}

impl Permissions<'_> {
    pub fn scratch_mb(&self, allowance: &Allowance) -> u64 {
        const LEAST_FOR_A_BUILD: u64 = 4096;
        if self.is_build {
            allowance.scratch_mb.max(LEAST_FOR_A_BUILD)
        } else {
            allowance.scratch_mb
        }
    }

    pub fn order(&self, scratch: &Path, allowance: &Allowance) -> ConfinementOrder {
        let chosen = &allowance.environment;
        ConfinementOrder {
            folder: scratch.to_string_lossy().into_owned(),
            environment: environment::own(scratch, self.memory_mb, self.may_fork, chosen),
            limits: vec![
                // Just past the cap, so that one endless file is stopped and seen to be over it.
                lowered(
                    Resource::RLIMIT_FSIZE,
                    (self.scratch_mb(allowance) + 1) << 20,
                ),
                // The kernel takes 1 to mean "not even to a crash reporter", which 0 does not.
                lowered(Resource::RLIMIT_CORE, 1),
            ],
            landlock: Guards::here().landlock > 0,
            filter: filters::for_child(self.may_fork).to_owned(),
        }
    }
}

/// Returns the confinement for a launcher that imports installed code, but code that an entrant has
/// chosen.
pub fn launcher_order(scratch: &Path, allowance: &Allowance) -> ConfinementOrder {
    ConfinementOrder {
        folder: scratch.to_string_lossy().into_owned(),
        environment: environment::own(scratch, 0, false, &allowance.environment),
        limits: Vec::new(),
        landlock: Guards::here().landlock > 0,
        filter: String::new(),
    }
}

/// Returns the resource with its soft and hard limits, neither above `cap`.
fn lowered(resource: Resource, cap: u64) -> (u32, u64, u64) {
    let (soft, hard) = getrlimit(resource).unwrap_or((cap, cap));
    (resource as u32, soft.min(cap), hard.min(cap))
}
