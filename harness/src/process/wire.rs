//! A native child's end of its two pipes. They are not its standard input and output, so a
//! library that prints or reads cannot disturb them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;

use serde::de::DeserializeOwned;
use serde_json::json;
use xadmin_game::{Fault, FaultKind};

/// A reply that is an object with this key is a host's report of its strategy's [`Fault`].
pub const FAULT_KEY: &str = "xadmin-fault";

/// The pipe of calls and the pipe of replies, which carry a line of JSON at a time.
pub struct Wire {
    calls: BufReader<File>,
    replies: File,
    outgoing: Vec<u8>,
}

impl Wire {
    pub(super) fn new(calls: OwnedFd, replies: OwnedFd) -> Wire {
        Wire {
            calls: BufReader::new(calls.into()),
            replies: replies.into(),
            outgoing: Vec::new(),
        }
    }

    /// Replaces `line` with the next one. Returns false when the harness has no more to say.
    pub fn read_line(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        let read = self.calls.read_line(line)?;
        line.pop();
        Ok(read > 0)
    }

    pub fn write_line(&mut self, line: &str) -> io::Result<()> {
        self.outgoing.clear();
        self.outgoing.extend(line.as_bytes());
        self.outgoing.push(b'\n');
        self.replies.write_all(&self.outgoing)
    }

    pub fn write_fault(&mut self, kind: FaultKind, reason: &str) -> io::Result<()> {
        let fault = Fault::new(kind, crate::text::clip(reason, 4000));
        self.write_line(&json!({ FAULT_KEY: fault }).to_string())
    }

    pub(super) fn read_json<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Returns the pipes for calls and replies. Nothing is lost: the harness waits to hear that the
    /// orders arrived before it sends more.
    pub(super) fn pipes(&self) -> io::Result<(File, File)> {
        Ok((self.calls.get_ref().try_clone()?, self.replies.try_clone()?))
    }
}
