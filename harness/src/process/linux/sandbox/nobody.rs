//! Where there is no Landlock and we are root, other people's code runs as the user `nobody`.
//! Files' own modes then keep it from what is ours.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::{Path, PathBuf};

use nix::fcntl::{AT_FDCWD, AtFlags};
use nix::unistd::{AccessFlags, Gid, Uid, faccessat, setgid, setgroups, setuid};

use super::guards::{Guards, NOBODY, goes_through, try_being_nobody};
use crate::process::program::executables;

pub fn become_one() -> nix::Result<()> {
    setgroups(&[])?;
    setgid(Gid::from_raw(NOBODY))?;
    setuid(Uid::from_raw(NOBODY))
}

/// Whether `path` is there for us, but closed to the user nobody, as whom children run.
pub fn is_shut_out(path: &Path) -> bool {
    let needs = if path.is_dir() {
        AccessFlags::X_OK
    } else {
        AccessFlags::R_OK
    };
    let reaches = || faccessat(AT_FDCWD, path, needs, AtFlags::empty()).is_ok();
    Guards::here().runs_as_nobody
        && path.exists()
        && !goes_through(|| try_being_nobody() && reaches())
}

/// Closes `path` to other users, and says whether the user nobody is then shut out.
pub fn shut_out(path: &Path) -> bool {
    let Ok(file) = path.metadata() else {
        return false;
    };
    // The owner could open it again, and the rest of the machine needs the folders above TMPDIR.
    let is_shared = path
        .canonicalize()
        .is_ok_and(|real| env::temp_dir().starts_with(real));
    if file.uid() == NOBODY || is_shared {
        return false;
    }
    let others = if file.gid() == NOBODY { 0o077 } else { 0o007 };
    let _ = fs::set_permissions(path, Permissions::from_mode(file.mode() & !others));
    is_shut_out(path)
}

/// Returns the executable that a child would run for `name`. One that runs as another user passes
/// over what it cannot reach, as its own shell would.
pub fn find_for_child(name: impl AsRef<OsStr>, sandboxed: bool) -> Option<PathBuf> {
    let found = executables(name.as_ref());
    let reachable = found.iter().find(|path| !sandboxed || !is_shut_out(path));
    reachable.or(found.first()).cloned()
}

/// Lets sandboxed children write in a folder that we made for them.
pub fn hand_over(folder: &Path) -> io::Result<()> {
    if Guards::here().runs_as_nobody {
        lchown(folder, Some(NOBODY), Some(NOBODY))?;
    }
    Ok(())
}

/// Gives a pipe to the user nobody. Opening `/dev/stdin` opens the pipe again, which only its owner
/// may do.
pub fn hand_over_pipe(pipe: BorrowedFd) {
    if Guards::here().runs_as_nobody {
        let _ = fchown(pipe, Some(NOBODY), Some(NOBODY));
    }
}
