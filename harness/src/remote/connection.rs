//! JSON values over a TCP connection, with a deadline on each send and each receive.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Instant;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::process::os::{Ready, wait_for};
use crate::process::{Garbage, Inbox};

/// Many times the largest pretty-printed board, yet cheap to parse again after every packet.
const MAX_MESSAGE_BYTES: usize = 128 << 10;

/// JSON values in both directions.
pub struct Connection {
    stream: TcpStream,
    inbox: Inbox,
}

/// Why a value could not be sent or received.
#[derive(Debug)]
pub enum Trouble {
    /// Closed, reset or unreachable.
    Closed,
    /// The deadline passed.
    Late,
    Garbage(Garbage),
    Machine(Error),
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Connection> {
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        Ok(Connection {
            stream,
            inbox: Inbox::default(),
        })
    }

    /// Whether part of a value has arrived.
    pub fn is_mid_value(&self) -> bool {
        !self.inbox.is_empty()
    }

    /// Writes one line.
    pub fn send(&mut self, json: &str, deadline: Instant) -> Result<(), Trouble> {
        let line = format!("{json}\n");
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            match self.stream.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(cause) if !is_transient(&cause) => return Err(Trouble::Closed),
                Err(_) if Instant::now() >= deadline => return Err(Trouble::Late),
                Err(_) => wait_for(&self.stream, Ready::ToWrite, Some(deadline))
                    .map_err(Trouble::Machine)?,
            }
        }
        Ok(())
    }

    pub fn receive(&mut self, deadline: Option<Instant>) -> Result<Value, Trouble> {
        let mut packet = [0; 16 << 10];
        let mut late = false;
        loop {
            let taken = self.inbox.take(MAX_MESSAGE_BYTES);
            if let Some(value) = taken.map_err(Trouble::Garbage)? {
                return Ok(value);
            }
            if late {
                return Err(Trouble::Late);
            }
            wait_for(&self.stream, Ready::ToRead, deadline).map_err(Trouble::Machine)?;
            // A last read follows the deadline, so our own wait for a core costs the peer nothing.
            late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
            match self.stream.read(&mut packet) {
                Ok(length @ 1..) => self.inbox.push(&packet[..length]),
                Err(cause) if is_transient(&cause) => {}
                Ok(0) | Err(_) => return Err(Trouble::Closed),
            }
        }
    }
}

impl Drop for Connection {
    /// Ends the sending side first. Closing with even a newline unread would reach the peer as a
    /// reset, and not as an end.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Says what is wrong with a message, in words that follow "the reply" or "a call".
pub fn describe_garbage(garbage: &Garbage) -> String {
    match garbage {
        Garbage::NotJson { start, cause } => format!("`{start}` is not JSON: {cause}"),
        Garbage::TooLong { limit } => format!("is over the limit of {} KB", limit >> 10),
    }
}
