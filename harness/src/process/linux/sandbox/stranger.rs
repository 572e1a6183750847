//! Where there is no Landlock and we are root, other people's code runs as the user `nobody`.
//! Files' own modes then keep it from what is ours.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::{fchown, lchown};
use std::path::Path;

use nix::fcntl::{AT_FDCWD, AtFlags};
use nix::unistd::{AccessFlags, Gid, Uid, faccessat, setgid, setgroups, setuid};

use super::guards::{Guards, goes_through};

/// The user and the group.
pub const NOBODY: u32 = 65534;

pub fn become_one() -> nix::Result<()> {
    setgroups(&[])?;
    setgid(Gid::from_raw(NOBODY))?;
    setuid(Uid::from_raw(NOBODY))
}

/// Makes this thread alone the stranger. The C library's forms of these calls change every thread.
pub fn try_out() -> bool {
    // SAFETY: these calls take only numbers, and an empty list.
    unsafe {
        libc::syscall(libc::SYS_setgroups, 0, std::ptr::null::<u32>()) == 0
            && libc::syscall(libc::SYS_setgid, NOBODY) == 0
            && libc::syscall(libc::SYS_setuid, NOBODY) == 0
    }
}

/// Whether `path` is there for us, but closed to the stranger as whom children run.
pub fn is_shut_out(path: &Path) -> bool {
    let needs = if path.is_dir() {
        AccessFlags::X_OK
    } else {
        AccessFlags::R_OK
    };
    let reaches = || faccessat(AT_FDCWD, path, needs, AtFlags::empty()).is_ok();
    Guards::here().stranger && path.exists() && !goes_through(|| try_out() && reaches())
}

/// Lets sandboxed children write in a folder that we made for them.
pub fn hand_over(folder: &Path) -> io::Result<()> {
    if Guards::here().stranger {
        lchown(folder, Some(NOBODY), Some(NOBODY))?;
    }
    Ok(())
}

/// Opening `/dev/stdin` opens the pipe again, which only its owner may do.
pub fn hand_over_pipe(pipe: BorrowedFd) {
    if Guards::here().stranger {
        let _ = fchown(pipe, Some(NOBODY), Some(NOBODY));
    }
}
