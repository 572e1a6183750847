//! How the broker answers each call.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_int};
use nix::errno::Errno;
use nix::fcntl::{AtFlags, OFlag, RenameFlags, open, renameat2};
use nix::sys::socket::{AddressFamily, SockFlag, SockType, UnixAddr, connect, socket};
use nix::sys::stat::Mode;
use nix::sys::time::TimeSpec;
use nix::unistd::{Pid, linkat};

use super::held::{HeldCall, Resolution};
use crate::process::linux::caps::account_of;
use crate::process::linux::own::OwnFile;
use crate::process::linux::sandbox::syscalls::{self, older};

/// In place of a folder's descriptor, the caller's working folder.
const HERE: u64 = AT_FDCWD as u64;

/// Answers calls until every child has gone.
pub fn serve(listener: &OwnedFd) {
    while let Some(call) = HeldCall::next(listener) {
        let answer = match account_of(call.caller) {
            Some(account) => BrokeredCall {
                call: &call,
                scratch: account.scratch(),
            }
            .answer(),
            None => Err(refusal()),
        };
        // Landlock still guards these calls, so one that we will not make goes back to the kernel.
        let is_guarded = call.number == libc::SYS_openat
            || older::LINKS.contains(&call.number)
            || older::MOVES.contains(&call.number);
        let is_refused = |cause: &io::Error| cause.raw_os_error() == Some(libc::EPERM);
        call.finish(match answer {
            Err(cause) if is_guarded && is_refused(&cause) => Ok(Resolution::Proceed),
            answer => answer,
        });
    }
}

/// A call, and the scratch folder of the child that made it.
struct BrokeredCall<'a> {
    call: &'a HeldCall<'a>,
    scratch: &'a Path,
}

/// A path as a call gives it: a folder's descriptor, and the address of a path from there.
type Named = (u64, u64);

impl BrokeredCall<'_> {
    fn answer(&self) -> io::Result<Resolution> {
        let [first, second, third, fourth, fifth, _] = self.call.arguments;
        match self.call.number {
            libc::SYS_fchmod => self.own((first, 0), 0)?.set_mode(second)?,
            libc::SYS_fchmodat => self.own((first, second), 0)?.set_mode(third)?,
            libc::SYS_utimensat => {
                let file = self.own((first, second), fourth)?;
                file.set_times(self.times(third)?)?;
            }
            // Its files have one owner, so there is nothing to change.
            libc::SYS_fchown => drop(self.own((first, 0), 0)?),
            libc::SYS_fchownat => drop(self.own((first, second), fifth)?),
            libc::SYS_openat => return self.open_shared(second, third).map(Resolution::Opened),
            libc::SYS_linkat if fifth == 0 => self.link((first, second), (third, fourth))?,
            libc::SYS_unlinkat => fs::remove_file(self.shared(second)?)?,
            libc::SYS_renameat2 => self.rename((first, second), (third, fourth), fifth)?,
            older::RENAMEAT => self.rename((first, second), (third, fourth), 0)?,
            libc::SYS_connect => return self.connect(first as c_int, second, third),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => self.own((HERE, first), 0)?.set_mode(second)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chown | libc::SYS_lchown => {
                self.own((HERE, first), AT_SYMLINK_NOFOLLOW as u64)?;
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => self.link((HERE, first), (HERE, second))?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => fs::remove_file(self.shared(first)?)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => self.rename((HERE, first), (HERE, second), 0)?,
            number if syscalls::ON_A_PROCESS.contains(&number) => {
                let target = account_of(Pid::from_raw(first as i32));
                if target.is_some_and(|target| target.scratch() == self.scratch) {
                    return Ok(Resolution::Proceed);
                }
                return Err(refusal());
            }
            _ => return Err(refusal()),
        }
        Ok(Resolution::Done)
    }

    /// Returns the path by which we reach what the caller means by `path` from `folder`.
    fn resolve(&self, folder: u64, path: &Path) -> PathBuf {
        let process = PathBuf::from(format!("/proc/{}", self.call.caller));
        if let Ok(rest) = path.strip_prefix("/proc/self") {
            return process.join(rest);
        }
        let folder = match folder as c_int {
            AT_FDCWD => process.join("cwd"),
            descriptor => process.join(format!("fd/{descriptor}")),
        };
        if path == "" {
            return folder;
        }
        folder.join(path)
    }

    /// Returns the caller's own file at a path, or at the descriptor itself if there is no path.
    fn own(&self, (folder, address): Named, flags: u64) -> io::Result<OwnFile> {
        let path = match address {
            0 => PathBuf::new(),
            _ => self.call.path(address)?,
        };
        let follow = path.as_os_str().is_empty() || flags as c_int & AT_SYMLINK_NOFOLLOW == 0;
        OwnFile::open(&self.resolve(folder, &path), self.scratch, follow)
    }

    /// Returns the caller's own folder that holds a path, and the name in it, which need not exist.
    fn entry(&self, (folder, address): Named) -> io::Result<(OwnFile, OsString)> {
        let path = self.call.path(address)?;
        let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(refusal)?;
        let parent = OwnFile::open(&self.resolve(folder, parent), self.scratch, true)?;
        Ok((parent, name.to_owned()))
    }

    /// Returns where a file of `/dev/shm` really lies.
    fn shared(&self, address: u64) -> io::Result<PathBuf> {
        let path = self.call.path(address)?;
        match path.file_name() {
            Some(name) if path.parent() == Some("/dev/shm".as_ref()) => {
                Ok(self.scratch.join(format!(".shm-{}", name.display())))
            }
            _ => Err(refusal()),
        }
    }

    fn open_shared(&self, address: u64, flags: u64) -> io::Result<OwnedFd> {
        let asked = OFlag::from_bits_truncate(flags as c_int)
            & (OFlag::O_CREAT | OFlag::O_EXCL | OFlag::O_TRUNC);
        let flags = asked | OFlag::O_RDWR | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
        let mode = Mode::S_IRUSR | Mode::S_IWUSR;
        Ok(open(&self.shared(address)?, flags, mode)?)
    }

    fn link(&self, from: Named, to: Named) -> io::Result<()> {
        if let Ok(shared) = self.shared(from.1) {
            return fs::hard_link(shared, self.shared(to.1)?);
        }
        let (old_folder, old) = self.entry(from)?;
        let (new_folder, new) = self.entry(to)?;
        linkat(old_folder, &*old, new_folder, &*new, AtFlags::empty())?;
        Ok(())
    }

    fn rename(&self, from: Named, to: Named, flags: u64) -> io::Result<()> {
        let (old_folder, old) = self.entry(from)?;
        let (new_folder, new) = self.entry(to)?;
        // The only other flag makes a device.
        let flags = RenameFlags::from_bits_truncate(flags as u32)
            & (RenameFlags::RENAME_NOREPLACE | RenameFlags::RENAME_EXCHANGE);
        renameat2(old_folder, &*old, new_folder, &*new, flags)?;
        Ok(())
    }

    /// Connects a new socket to one of the caller's own, to take the place of its `descriptor`.
    fn connect(&self, descriptor: c_int, address: u64, length: u64) -> io::Result<Resolution> {
        let bytes: [u8; size_of::<libc::sockaddr_un>()] = self.call.bytes(address)?;
        let path = bytes.get(size_of::<libc::sa_family_t>()..length as u32 as usize);
        let path = path.and_then(|path| path.split(|&byte| byte == 0).next());
        // An abstract address begins with a zero, and lies in no folder.
        let path = path.filter(|path| !path.is_empty()).ok_or_else(refusal)?;
        let path = self.resolve(HERE, OsStr::from_bytes(path).as_ref());
        let server = OwnFile::open(&path, self.scratch, true)?;

        // A server that never accepts must not hold up the broker.
        let flags = SockFlag::SOCK_CLOEXEC | SockFlag::SOCK_NONBLOCK;
        let client = socket(AddressFamily::Unix, SockType::Stream, flags, None)?;
        connect(client.as_raw_fd(), &UnixAddr::new(&server.path())?)?;
        let client = UnixStream::from(client);
        client.set_nonblocking(self.is_nonblocking(descriptor)?)?;
        Ok(Resolution::Replaced(descriptor, client.into()))
    }

    fn is_nonblocking(&self, descriptor: c_int) -> io::Result<bool> {
        let facts = fs::read_to_string(format!("/proc/{}/fdinfo/{descriptor}", self.call.caller))?;
        let flags = facts.lines().find_map(|line| line.strip_prefix("flags:"));
        let flags = flags.and_then(|octal| c_int::from_str_radix(octal.trim(), 8).ok());
        Ok(flags.ok_or(Errno::EBADF)? & libc::O_NONBLOCK != 0)
    }

    /// Returns the two times at `address`, or now.
    fn times(&self, address: u64) -> io::Result<[TimeSpec; 2]> {
        if address == 0 {
            return Ok([TimeSpec::UTIME_NOW; 2]);
        }
        let bytes: [u8; 32] = self.call.bytes(address)?;
        let number = |at: usize| i64::from_ne_bytes(bytes.as_chunks().0[at]);
        Ok([0, 2].map(|at| TimeSpec::new(number(at), number(at + 1))))
    }
}

fn refusal() -> io::Error {
    Errno::EPERM.into()
}
