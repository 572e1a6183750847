//! Whether this machine can keep secrets from children, and still give them their own files.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::guards::{self, Guards, missing_guards};
use super::{ruleset, stranger};
use crate::error::{Error, Result};
use crate::sync::lock;

/// What students' code must be kept from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// The answers and the user's files, for which it is enough to run as another user.
    FromStaff,
    /// Those, and one another's running code too.
    FromEveryone,
}

/// Refuses a machine that cannot give this isolation. An old Landlock is enough.
pub fn require_sandbox(isolation: Isolation) -> Result<()> {
    if isolation == Isolation::FromStaff && Guards::here().stranger {
        return Ok(());
    }
    let mut missing = missing_guards().into_iter();
    match missing.find(|guard| guard.is_essential()) {
        None => Ok(()),
        Some(guard) => Err(Error::machine(format!(
            "there is no sandbox for students' code: this kernel lacks {guard}; \
             use another machine, or accept that with --no-sandbox"
        ))),
    }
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
