//! A system call that the kernel holds until we answer it. See seccomp_unotify(2).

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::unistd::Pid;

/// One system call, whose caller waits until it is finished.
pub struct HeldCall<'a> {
    listener: &'a OwnedFd,
    id: u64,
    /// The thread that made it.
    pub caller: Pid,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

/// What the broker has done about a call that succeeds.
pub enum Resolution {
    /// We have done it.
    Done,
    /// We have opened this file for it.
    Opened(OwnedFd),
    /// We have done it, to a file that is to take the place of this descriptor of the caller's.
    Replaced(i32, OwnedFd),
    /// The kernel is to do it.
    Proceed,
}

impl<'a> HeldCall<'a> {
    /// Waits for a call. `None` when no process is left that could make one.
    pub fn next(listener: &'a OwnedFd) -> Option<HeldCall<'a>> {
        loop {
            let mut waiting = [PollFd::new(listener.as_fd(), PollFlags::POLLIN)];
            if poll(&mut waiting, PollTimeout::NONE).is_err() {
                continue;
            }
            if waiting[0].revents()?.contains(PollFlags::POLLHUP) {
                return None;
            }
            // SAFETY: the structure holds only numbers, and the kernel wants them to be zero.
            let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            // SAFETY: this request fills in that structure. It fails if the caller has died.
            if unsafe { libc::ioctl(listener.as_raw_fd(), request, &mut call) } == 0 {
                return Some(HeldCall {
                    listener,
                    id: call.id,
                    caller: Pid::from_raw(call.pid as i32),
                    number: call.data.nr.into(),
                    arguments: call.data.args,
                });
            }
        }
    }

    /// Returns the caller's memory from `address`, with zeros past the end of what is mapped.
    pub fn bytes<const N: usize>(&self, address: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        File::open(format!("/proc/{}/mem", self.caller))
            .and_then(|memory| memory.read_at(&mut bytes, address))
            .or(Err(Errno::EPERM))?;
        Ok(bytes)
    }

    pub fn path(&self, address: u64) -> io::Result<PathBuf> {
        let bytes: [u8; libc::PATH_MAX as usize] = self.bytes(address)?;
        let path = CStr::from_bytes_until_nul(&bytes).or(Err(Errno::ENAMETOOLONG))?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }

    pub fn finish(self, answer: io::Result<Resolution>) {
        let outcome = answer.and_then(|answer| match answer {
            Resolution::Done => Ok((0, 0)),
            Resolution::Opened(file) => Ok((self.give(&file, None)?.into(), 0)),
            Resolution::Replaced(number, file) => {
                self.give(&file, Some(number))?;
                Ok((0, 0))
            }
            Resolution::Proceed => Ok((0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32)),
        });
        let (val, flags) = *outcome.as_ref().unwrap_or(&(0, 0));
        let errno = |cause: io::Error| cause.raw_os_error().unwrap_or(libc::EPERM);
        let response = libc::seccomp_notif_resp {
            id: self.id,
            val,
            error: -outcome.err().map_or(0, errno),
            flags,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: this request only reads that structure. It fails if the caller has died.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), request, &response) };
    }

    /// Opens `file` in the caller too, under `number` or else a free one, and returns that.
    fn give(&self, file: &OwnedFd, number: Option<i32>) -> nix::Result<i32> {
        let gift = libc::seccomp_notif_addfd {
            id: self.id,
            flags: number.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0) as u32,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: this request only reads that structure.
        Errno::result(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, &gift) })
    }
}
