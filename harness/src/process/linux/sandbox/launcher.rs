//! The part of the sandbox that is the same for everyone.

use std::fs;
use std::os::fd::OwnedFd;

// This is the crate for Linux's capabilities, and not our module `linux::caps`.
use caps::{CapSet, Capability};
use nix::sys::prctl;

use super::guards::Guards;
use super::{filters, nobody};

/// Confines the first launcher. Run once, in the native launcher. Every other launcher and child
/// descends from it. Returns what the broker is to listen on.
pub fn confine_launcher(guards: Guards) -> Result<Option<OwnedFd>, Box<dyn std::error::Error>> {
    // If memory runs out all the same, the kernel kills the largest child and nothing of the
    // user's.
    let _ = fs::write("/proc/self/oom_score_adj", "500");
    prctl::set_no_new_privs()?;
    if guards.runs_as_nobody {
        nobody::become_one()?;
    }
    // Root keeps only its right to read other users' files, which Landlock then bounds.
    // Docker's root has that only as part of a wider right.
    let permitted = caps::read(None, CapSet::Permitted)?;
    let wider = (guards.landlock > 0).then_some(Capability::CAP_DAC_OVERRIDE);
    let rights = [Capability::CAP_DAC_READ_SEARCH].into_iter().chain(wider);
    let kept = rights
        .filter(|right| permitted.contains(right))
        .take(1)
        .collect();
    for set in [CapSet::Effective, CapSet::Permitted] {
        caps::set(None, set, &kept)?;
    }
    if !guards.seccomp {
        return Ok(None);
    }
    filters::apply_to_launcher(guards)
}
