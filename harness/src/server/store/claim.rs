//! The data folder, and the locks by which processes share it.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use nix::sys::statfs::statfs;

use crate::error::{Blame, Result};
use crate::report;

/// A server shares a lock on this file for each change that it has not yet decided.
const BUSY: &str = "changes.lock";
/// From `statfs(2)` and Lustre's headers.
const NETWORK_FILE_SYSTEMS: [(u32, &str); 5] = [
    (0x6969, "NFS"),
    (0x517b, "SMB"),
    (0xfe53_4d42, "SMB"),
    (0xff53_4d42, "CIFS"),
    (0x0bd0_0bd0, "Lustre"),
];

/// Keeps other servers out of a data folder until it is dropped.
pub struct Claim {
    pub folder: PathBuf,
    _lock: File,
}

impl Claim {
    /// Makes the folder if need be.
    pub fn take(folder: &Path) -> Result<Claim> {
        let doing = format!("cannot use {} as the data folder", folder.display());
        let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
        let lock = made.and_then(|()| File::create(folder.join("server.lock")));
        let lock = lock.blame_input(&doing)?;
        match lock.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => Err("another server is using it").blame_input(doing),
            Err(TryLockError::Error(cause)) => Err(cause).blame_machine(doing),
        }?;
        let kind = statfs(folder).map(|it| it.filesystem_type().0 as u32);
        if let Some((_, name)) = NETWORK_FILE_SYSTEMS.iter().find(|it| Ok(it.0) == kind) {
            report::note(&format!(
                "{} is on {name}, where the database's write-ahead log is not safe: opening it \
                 from another machine can destroy it; give --data a folder on a local disk",
                folder.display()
            ));
        }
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
