//! What a child prints. It is always read, so that the child never blocks; only the end is kept.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};

const KEPT_BYTES: usize = 2000;
/// A pipe's capacity, so that one read empties it.
const READ_BYTES: u64 = 64 << 10;

pub struct Log {
    pipe: Option<PipeReader>,
    tail: Vec<u8>,
    cut: bool,
    /// Whether to copy everything to our own standard error.
    pub echo: bool,
}

impl Log {
    pub fn new(pipe: PipeReader) -> io::Result<Log> {
        fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Log {
            pipe: Some(pipe),
            tail: Vec::new(),
            cut: false,
            echo: false,
        })
    }

    /// What to wait on, until the child has closed it.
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
        let from = fresh.len().saturating_sub(KEPT_BYTES);
        self.tail.extend(&fresh[from..]);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
        self.cut |= from + excess > 0;
    }

    /// The end of what was printed since the last `clear`.
    pub fn tail(&mut self) -> String {
        self.drain();
        let mark = if self.cut { "…" } else { "" };
        format!("{mark}{}", String::from_utf8_lossy(&self.tail).trim_end())
    }

    pub fn clear(&mut self) {
        self.drain();
        self.tail.clear();
        self.cut = false;
    }
}
