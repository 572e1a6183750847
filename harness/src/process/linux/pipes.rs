//! The harness's ends of a child's three pipes: calls, replies and log.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::sandbox::nobody::hand_over_pipe;
use crate::process::log::Log;

/// The three pipes of one child, with the bytes that have still to be written to it.
pub struct Pipes {
    calls: Option<PipeWriter>,
    unsent: Vec<u8>,
    close_when_sent: bool,
    replies: Option<PipeReader>,
    pub log: Log,
}

/// What one wait on the child's pipes saw.
pub struct Activity {
    pub replied: bool,
    pub other: bool,
}

impl Pipes {
    /// Returns our ends, and the child's.
    pub fn new() -> io::Result<(Pipes, [OwnedFd; 3])> {
        let (their_calls, calls) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let (log, their_log) = io::pipe()?;
        fcntl(&calls, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        [calls.as_fd(), replies.as_fd(), log.as_fd()]
            .into_iter()
            .for_each(hand_over_pipe);
        let ours = Pipes {
            calls: Some(calls),
            unsent: Vec::new(),
            close_when_sent: false,
            replies: Some(replies),
            log: Log::new(log)?,
        };
        Ok((
            ours,
            [their_calls.into(), their_replies.into(), their_log.into()],
        ))
    }

    /// Queues bytes for [`Pipes::pump`] to write.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
    }

    /// Queues the whole of the child's remaining input.
    pub fn send_last(&mut self, bytes: &[u8]) {
        self.send(bytes);
        self.close_when_sent = true;
    }

    /// Waits up to `patience` for any pipe, then moves what can be moved.
    pub fn pump(
        &mut self,
        patience: Duration,
        other: Option<BorrowedFd>,
        mut on_reply: impl FnMut(&[u8]),
    ) -> io::Result<Activity> {
        self.flush();
        let replies = self.replies.as_ref().map(AsFd::as_fd);
        let calls = self
            .calls
            .as_ref()
            .filter(|_| !self.unsent.is_empty())
            .map(AsFd::as_fd);
        let [replied, logged, other, _] = ready(
            [
                (replies, PollFlags::POLLIN),
                (self.log.fd(), PollFlags::POLLIN),
                (other, PollFlags::POLLIN),
                (calls, PollFlags::POLLOUT),
            ],
            patience,
        )?;
        if logged {
            self.log.drain();
        }
        if let Some(pipe) = self.replies.as_mut().filter(|_| replied) {
            let mut bytes = [0; 8192];
            match pipe.read(&mut bytes)? {
                0 => self.replies = None,
                read => on_reply(&bytes[..read]),
            }
        }
        Ok(Activity { replied, other })
    }

    pub fn can_reply(&self) -> bool {
        self.replies.is_some()
    }

    /// Writes as much as the pipe will take.
    pub fn flush(&mut self) {
        if let Some(pipe) = self.calls.as_mut().filter(|_| !self.unsent.is_empty()) {
            match pipe.write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                // It has stopped reading. Its replies, or their absence, tell the rest.
                Err(_) => self.calls = None,
            }
        }
        if self.close_when_sent && self.unsent.is_empty() {
            self.calls = None;
        }
    }

    pub fn has_read_everything(&self) -> bool {
        let Some(pipe) = &self.calls else { return true };
        let mut unread: libc::c_int = 0;
        // SAFETY: FIONREAD writes one int, and the pipe is open.
        unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &mut unread) };
        unread == 0 && self.unsent.is_empty()
    }
}

/// Says which of the descriptors became ready within `patience`.
fn ready<const N: usize>(
    wanted: [(Option<BorrowedFd>, PollFlags); N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<PollFd> = wanted
        .iter()
        .filter_map(|&(fd, flags)| Some(PollFd::new(fd?, flags)))
        .collect();
    let millis = u16::try_from(patience.as_micros().div_ceil(1000)).unwrap_or(u16::MAX);
    match poll(&mut polled, PollTimeout::from(millis)) {
        Ok(_) | Err(Errno::EINTR) => {}
        Err(cause) => return Err(cause.into()),
    }
    let mut results = polled.iter().map(|fd| fd.any().unwrap_or(true));
    Ok(wanted.map(|(fd, _)| fd.is_some() && results.next() == Some(true)))
}
