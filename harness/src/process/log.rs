//! What a child prints. It is always read, so that the child never blocks; only the end is kept.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};

/// How much of the end is kept. It is enough to hold the cause that comes before a long stack.
const KEPT_BYTES: usize = 32 << 10;
const SHOWN_BYTES: usize = 2000;
/// A pipe's capacity, so that one read empties it.
const READ_BYTES: u64 = 64 << 10;

/// The pipe on which a child prints, with the end of what it has printed.
pub struct Log {
    pipe: Option<PipeReader>,
    tail: Vec<u8>,
    /// How many bytes have been read since [`Log::take_new`] last gave any.
    new_bytes: usize,
    /// Whether to copy everything to our own standard error.
    pub echo: bool,
}

impl Log {
    pub fn new(pipe: PipeReader) -> io::Result<Log> {
        fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Log {
            pipe: Some(pipe),
            tail: Vec::new(),
            new_bytes: 0,
            echo: false,
        })
    }

    /// Returns what to wait on, until the child has closed it.
    pub fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads what is waiting, without blocking.
    pub fn drain(&mut self) {
        let Some(pipe) = &self.pipe else { return };
        let mut fresh = Vec::new();
        if pipe.take(READ_BYTES).read_to_end(&mut fresh).is_ok() && fresh.is_empty() {
            self.pipe = None;
        }
        if self.echo {
            let text = crate::text::printable_lines(&String::from_utf8_lossy(&fresh));
            let _ = io::stderr().write_all(text.as_bytes());
        }
        self.new_bytes += fresh.len();
        let from = fresh.len().saturating_sub(KEPT_BYTES);
        self.tail.extend(&fresh[from..]);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
    }

    /// Returns the end of what was printed since the last `clear`, after the cause if that came
    /// earlier.
    pub fn tail(&mut self) -> String {
        self.drain();
        let whole = String::from_utf8_lossy(&self.tail);
        let from = whole.ceil_char_boundary(whole.len().saturating_sub(SHOWN_BYTES));
        let end = whole[from..].trim_end();
        match cause_line(&whole).filter(|cause| !end.contains(cause)) {
            Some(cause) => format!("{}\n…{end}", crate::text::clip(cause, 300)),
            None if from > 0 => format!("…{end}"),
            None => end.to_owned(),
        }
    }

    /// Returns the end of what has been read since this was last asked, if anything has. It makes
    /// no system call: what a child prints before its reply is read along with that reply.
    pub fn take_new(&mut self) -> Option<String> {
        let new_bytes = std::mem::take(&mut self.new_bytes);
        let kept = new_bytes.min(SHOWN_BYTES);
        let text = String::from_utf8_lossy(&self.tail[self.tail.len() - kept..]);
        if kept < new_bytes {
            let whole = text.trim_start_matches(char::REPLACEMENT_CHARACTER);
            return Some(format!("…{whole}"));
        }
        (kept > 0).then(|| text.into_owned())
    }

    pub fn clear(&mut self) {
        self.drain();
        self.new_bytes = 0;
        self.tail.clear();
    }
}

/// Returns the line in which a program that failed says why: its last complaint that is not part of
/// a stack.
pub fn cause_line(log: &str) -> Option<&str> {
    const COMPLAINTS: &str = "error,exception,panic:,fatal,denied,not permitted,cannot,can't,\
                              could not,unable,no such,not found,failed";
    log.lines().map(str::trim_end).rfind(|line| {
        let is_frame =
            line.starts_with(|letter: char| letter.is_whitespace() || letter.is_ascii_digit());
        let line = line.to_ascii_lowercase();
        let complains = COMPLAINTS.split(',').any(|words| line.contains(words));
        // C++ indents its exception's message.
        line.starts_with("  what():") || complains && !is_frame && !line.contains("warning")
    })
}
