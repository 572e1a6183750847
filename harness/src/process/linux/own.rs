//! A file that is known to be a child's own, however the child changes its path afterwards.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;

/// A file that was seen to lie in a scratch folder after it was opened.
pub struct OwnFile {
    file: File,
    /// A link has no mode of its own, and the scratch folder itself may serve another child.
    is_fixed: bool,
}

impl OwnFile {
    /// Opens `path`, or fails with `EPERM` if it leads out of `scratch`.
    pub fn open(path: &Path, scratch: &Path, follow: bool) -> io::Result<OwnFile> {
        let flags = libc::O_PATH | if follow { 0 } else { libc::O_NOFOLLOW };
        let file = OpenOptions::new()
            .read(true)
            .custom_flags(flags)
            .open(path)?;
        let place = fs::read_link(by_descriptor(&file))?;
        if !place.starts_with(scratch) {
            return Err(Errno::EPERM.into());
        }
        let is_fixed = place == scratch || file.metadata()?.is_symlink();
        Ok(OwnFile { file, is_fixed })
    }

    /// Returns a path that leads to this very file for as long as it is open.
    pub fn path(&self) -> PathBuf {
        by_descriptor(&self.file)
    }

    /// Sets its mode, but never a set-user bit. A folder stays open to us, who must measure it.
    pub fn set_mode(&self, mode: u64) -> io::Result<()> {
        if self.is_fixed {
            return Ok(());
        }
        let mut mode = mode as u32 & 0o777;
        if self.file.metadata()?.is_dir() {
            mode |= 0o700;
        }
        fs::set_permissions(self.path(), Permissions::from_mode(mode))
    }

    /// Opens a folder that the child has closed, to its owner alone.
    pub fn unlock_folder(&self) -> io::Result<()> {
        self.set_mode(0o700)
    }

    pub fn set_times(&self, [accessed, modified]: [TimeSpec; 2]) -> io::Result<()> {
        if !self.is_fixed {
            let follow = UtimensatFlags::FollowSymlink;
            utimensat(AT_FDCWD, &self.path(), &accessed, &modified, follow)?;
        }
        Ok(())
    }
}

impl AsFd for OwnFile {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

fn by_descriptor(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
