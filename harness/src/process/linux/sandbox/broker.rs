//! The broker makes, on a child's behalf, the few calls that are harmless only on what is its own:
//! changes to a file's mode and times, and the use of `/dev/shm`, for which its scratch folder
//! stands in. Landlock does not guard the first, and could only share the second among everyone.
//!
//! A child can change a path after we have read it. So we act on our own copy, and hand a call
//! back to the kernel only if Landlock still guards it, or if it was judged by numbers alone.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use libc::*;
use nix::fcntl::{OFlag, open};
use nix::sys::stat::{Mode, UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;
use nix::unistd::Pid;

use super::held::{Answer, Held};
use super::syscalls::{self, older};
use crate::process::linux::caps::account_of;

/// Answers calls until every child has gone.
pub fn serve(listener: &OwnedFd) {
    while let Some(call) = Held::next(listener) {
        let answer = match account_of(call.caller) {
            Some(account) => answer(&call, account.scratch()),
            None => Err(refusal()),
        };
        let is_guarded = call.number == SYS_openat || older::LINKS.contains(&call.number);
        call.finish(match answer {
            Err(cause) if is_guarded && cause.raw_os_error() == Some(EPERM) => Ok(Answer::Proceed),
            answer => answer,
        });
    }
}

fn answer(call: &Held, scratch: &Path) -> io::Result<Answer> {
    let [first, second, third, fourth, ..] = call.arguments;
    let here = AT_FDCWD as u64;
    let own = |folder, path, flags| Own::find(call, scratch, folder, path, flags);
    let shared = |path| stand_in(&call.path(path)?, scratch);
    match call.number {
        libc::SYS_fchmod => own(first, 0, 0)?.set_mode(second),
        libc::SYS_fchmodat => own(first, second, 0)?.set_mode(third),
        libc::SYS_utimensat => own(first, second, fourth)?.set_times(times(call, third)?),
        // Its files have one owner, so there is nothing to change.
        libc::SYS_fchown => own(first, 0, 0).map(drop),
        libc::SYS_fchownat => own(first, second, call.arguments[4]).map(drop),
        libc::SYS_openat => return open_shared(&shared(second)?, third).map(Answer::Opened),
        libc::SYS_linkat => fs::hard_link(shared(second)?, shared(fourth)?),
        libc::SYS_unlinkat => fs::remove_file(shared(second)?),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => own(here, first, 0)?.set_mode(second),
        number if older::CHANGES.contains(&number) => {
            own(here, first, AT_SYMLINK_NOFOLLOW as u64).map(drop)
        }
        number if number == older::LINKS[0] => fs::hard_link(shared(first)?, shared(second)?),
        number if number == older::LINKS[1] => fs::remove_file(shared(first)?),
        number if syscalls::ON_A_PROCESS.contains(&number) => {
            let target = account_of(Pid::from_raw(first as i32));
            let is_own = target.is_some_and(|it| it.scratch() == scratch);
            return is_own.then_some(Answer::Proceed).ok_or_else(refusal);
        }
        _ => Err(refusal()),
    }
    .map(|()| Answer::Done)
}

fn refusal() -> io::Error {
    io::Error::from_raw_os_error(EPERM)
}

/// Where a file of `/dev/shm` really lies.
fn stand_in(path: &Path, scratch: &Path) -> io::Result<PathBuf> {
    let name = path.file_name();
    let name = name.filter(|_| path.parent() == Some("/dev/shm".as_ref()));
    Ok(scratch.join(format!(".shm-{}", name.ok_or_else(refusal)?.display())))
}

fn open_shared(path: &Path, flags: u64) -> io::Result<OwnedFd> {
    let asked = OFlag::from_bits_truncate(flags as c_int & (O_CREAT | O_EXCL | O_TRUNC));
    let flags = asked | OFlag::O_RDWR | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
    Ok(open(path, flags, Mode::S_IRUSR | Mode::S_IWUSR)?)
}

/// The two times at `address`, or now.
fn times(call: &Held, address: u64) -> io::Result<[TimeSpec; 2]> {
    if address == 0 {
        return Ok([TimeSpec::UTIME_NOW; 2]);
    }
    let bytes: [u8; 32] = call.bytes(address)?;
    let number = |at: usize| i64::from_ne_bytes(bytes.as_chunks().0[at]);
    Ok([0, 2].map(|at| TimeSpec::new(number(at), number(at + 1))))
}

/// A file that was seen to lie in a scratch folder after it was opened.
pub struct Own {
    file: File,
    /// A link has no mode of its own, and the scratch folder itself may serve another child.
    is_fixed: bool,
}

impl Own {
    pub fn open(path: &Path, scratch: &Path, follow: bool) -> io::Result<Own> {
        let flags = O_PATH | if follow { 0 } else { O_NOFOLLOW };
        let file = (OpenOptions::new().read(true).custom_flags(flags)).open(path)?;
        let place = fs::read_link(by_descriptor(&file))?;
        let is_fixed = place == scratch || file.metadata()?.is_symlink();
        let own = Own { file, is_fixed };
        (place.starts_with(scratch).then_some(own)).ok_or_else(refusal)
    }

    /// The file that a call names by a folder's descriptor, a path's address and flags.
    fn find(call: &Held, scratch: &Path, folder: u64, path: u64, flags: u64) -> io::Result<Own> {
        let process = PathBuf::from(format!("/proc/{}", call.caller));
        let folder = match folder as c_int {
            AT_FDCWD => process.join("cwd"),
            descriptor => process.join(format!("fd/{descriptor}")),
        };
        let path = (path != 0).then(|| call.path(path)).transpose()?;
        let Some(path) = path.filter(|path| path != "") else {
            return Own::open(&folder, scratch, true);
        };
        let path = match path.strip_prefix("/proc/self") {
            Ok(rest) => process.join(rest),
            Err(_) => folder.join(path),
        };
        Own::open(&path, scratch, flags as c_int & AT_SYMLINK_NOFOLLOW == 0)
    }

    /// Never with a set-user bit, and a folder stays open to us, who must measure it.
    pub fn set_mode(&self, mode: u64) -> io::Result<()> {
        if self.is_fixed {
            return Ok(());
        }
        let kept = if self.file.metadata()?.is_dir() {
            0o700
        } else {
            0
        };
        let mode = Permissions::from_mode(mode as u32 & 0o777 | kept);
        fs::set_permissions(by_descriptor(&self.file), mode)
    }

    fn set_times(&self, [accessed, modified]: [TimeSpec; 2]) -> io::Result<()> {
        if self.is_fixed {
            return Ok(());
        }
        let (path, follow) = (by_descriptor(&self.file), UtimensatFlags::FollowSymlink);
        Ok(utimensat(
            nix::fcntl::AT_FDCWD,
            &path,
            &accessed,
            &modified,
            follow,
        )?)
    }
}

fn by_descriptor(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
