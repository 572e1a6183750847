//! Whether this machine can keep secrets from children, and still give them their own files.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::guards::{self, Guards, missing_guards};
use super::{nobody, ruleset};
use crate::error::{Error, Result};
use crate::sync::lock;

/// What other people's code must be kept from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// Whatever this machine can keep it from, since the code is likely to be the user's own.
    IfPossible,
    /// The answers and the user's files, for which it is enough to run as another user.
    FromStaff,
    /// Those, and one another's running code too.
    FromEveryone,
}

/// Refuses a machine that cannot give this isolation. An old Landlock is enough.
///
/// Where children run as the user nobody, the modes of the `secrets` are their only guard. Those
/// that are open to that user are closed, and returned. They stay closed, since another run may
/// still be relying on that when this one ends.
pub fn require_sandbox(isolation: Isolation, secrets: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let refusal = |cause: String| {
        Error::machine(format!(
            "there is no sandbox for students' code: {cause}; \
             use another machine, or accept that with --no-sandbox"
        ))
    };
    if isolation == Isolation::FromEveryone || !Guards::here().runs_as_nobody {
        return match missing_guards()
            .into_iter()
            .find(|guard| guard.is_essential())
        {
            Some(guard) if isolation != Isolation::IfPossible => {
                Err(refusal(format!("this kernel lacks {guard}")))
            }
            _ => Ok(Vec::new()),
        };
    }
    let mut closed = Vec::new();
    for secret in secrets {
        let is_ordinary = secret.is_file() || secret.is_dir();
        if !is_ordinary || nobody::is_shut_out(secret) {
            continue;
        }
        if nobody::shut_out(secret) {
            closed.push(secret.clone());
        } else if isolation == Isolation::FromStaff {
            return Err(refusal(format!(
                "this kernel lacks Landlock, and {} cannot be closed to the user nobody",
                secret.display()
            )));
        }
    }
    Ok(closed)
}

/// Makes sure that a child can read `path`, so that none is blamed if not.
/// Landlock is asked too, if the path is `granted` whole.
pub fn check_reach(path: &Path, granted: bool) -> Result<()> {
    static REACHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if lock(&REACHED).contains(path) {
        return Ok(());
    }
    let version = Guards::here().landlock;
    let shown = path.display();
    if nobody::is_shut_out(path) {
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
