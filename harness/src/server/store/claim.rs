//! The data folder, and the locks by which processes share it.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::{Blame, Result};
use crate::process::os;

/// A server shares a lock on this file for each change that it has not yet decided.
const BUSY: &str = "changes.lock";

/// Keeps other servers out of a data folder until it is dropped.
pub struct Claim {
    pub folder: PathBuf,
    _lock: File,
}

impl Claim {
    /// Makes the folder if need be.
    pub fn take(folder: &Path) -> Result<Claim> {
        let doing = format!("cannot use {} as the data folder", folder.display());
        let made = os::make_private_folder(folder);
        let lock = made.and_then(|()| File::create(folder.join("server.lock")));
        let lock = lock.blame_input(&doing)?;
        match lock.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => Err("another server is using it").blame_input(doing),
            Err(TryLockError::Error(cause)) => Err(cause).blame_machine(doing),
        }?;
        Ok(Claim {
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    /// Makes [`is_busy`] true until the file is closed.
    pub fn mark_busy(&self) -> Option<File> {
        let file = File::create(self.folder.join(BUSY)).ok()?;
        file.lock_shared().ok().map(|()| file)
    }
}

/// Whether a server is deciding on a change to the players.
pub fn is_busy(folder: &Path) -> bool {
    let tried = File::open(folder.join(BUSY)).map(|file| file.try_lock());
    matches!(tried, Ok(Err(TryLockError::WouldBlock)))
}
