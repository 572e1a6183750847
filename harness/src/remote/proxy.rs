//! Remote proxies: to the referee, a player at the far end of a TCP connection is like any other.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use serde_json::Value;
use xadmin_rules::{Fault, FaultKind};

use crate::error::{Error, Result};
use crate::game::Call;
use crate::loader::{Failure, Player, Roster, Setup};
use crate::process::{Garbage, Inbox};
use crate::sync::lock;

/// Many times the largest pretty-printed board, yet cheap to parse again after every packet.
pub const MAX_MESSAGE_BYTES: usize = 128 << 10;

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
                Err(_) => wait_for(&self.stream, PollFlags::POLLOUT, Some(deadline))
                    .map_err(Trouble::Machine)?,
            }
        }
        Ok(())
    }

    pub fn receive(&mut self, deadline: Option<Instant>) -> Result<Value, Trouble> {
        let (mut packet, mut late) = ([0; 16 << 10], false);
        loop {
            let taken = self.inbox.take(MAX_MESSAGE_BYTES);
            if let Some(value) = taken.map_err(Trouble::Garbage)? {
                return Ok(value);
            }
            if late {
                return Err(Trouble::Late);
            }
            wait_for(&self.stream, PollFlags::POLLIN, deadline).map_err(Trouble::Machine)?;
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
    /// Closing with even a newline unread would reach the peer as a reset, not as an end.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Returns when the socket is ready, at the deadline, or after a signal.
pub fn wait_for(socket: &impl AsFd, events: PollFlags, deadline: Option<Instant>) -> Result<()> {
    let timeout = deadline.map_or(PollTimeout::NONE, |deadline| {
        let left = deadline.saturating_duration_since(Instant::now());
        PollTimeout::try_from(left.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX)
    });
    match poll(&mut [PollFd::new(socket.as_fd(), events)], timeout) {
        Ok(_) | Err(Errno::EINTR) => Ok(()),
        Err(cause) => Err(Error::machine(format!("cannot wait on a socket: {cause}"))),
    }
}

/// What follows "its reply" or "a call".
pub fn describe_garbage(garbage: &Garbage) -> String {
    match garbage {
        Garbage::NotJson { start, cause } => format!("`{start}` is not JSON: {cause}"),
        Garbage::TooLong { limit } => format!("is over the limit of {} KB", limit >> 10),
    }
}

/// The players of one knockout, oldest first. Each can be handed out once.
pub struct Proxies {
    connections: Mutex<Vec<Option<Connection>>>,
    limit: Duration,
}

impl Proxies {
    pub fn new(connections: Vec<Connection>, limit: Duration) -> Proxies {
        Proxies {
            connections: Mutex::new(connections.into_iter().map(Some).collect()),
            limit,
        }
    }
}

impl Roster for Proxies {
    /// The protocol has no message for the set-up.
    fn player(&self, index: usize, _: &Setup) -> Result<Box<dyn Player + '_>> {
        let connection = lock(&self.connections)[index].take();
        let connection =
            connection.ok_or_else(|| Error::machine("a remote player cannot be created twice"))?;
        Ok(Box::new(Proxy {
            connection: Ok(connection),
            limit: self.limit,
        }))
    }
}

struct Proxy {
    /// A failure closes the connection, and is the answer to every later call.
    connection: Result<Connection, Failure>,
    limit: Duration,
}

impl Player for Proxy {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        let connection = self.connection.as_mut().map_err(|it| it.clone())?;
        let deadline = Instant::now() + self.limit;
        let sent = connection.send(call.text(), deadline);
        let was_sent = sent.is_ok();
        let trouble = match sent.and_then(|()| connection.receive(Some(deadline))) {
            Ok(reply) => return Ok(reply),
            Err(trouble) => trouble,
        };
        let progress = match (was_sent, connection.is_mid_value()) {
            (false, _) => "the call unread",
            (true, false) => "no reply",
            (true, true) => "its reply unfinished",
        };
        let failure = blame(trouble, progress, self.limit);
        self.connection = Err(failure.clone());
        Err(failure)
    }
}

fn blame(trouble: Trouble, progress: &str, limit: Duration) -> Failure {
    let seconds = limit.as_secs_f64();
    let (kind, reason) = match trouble {
        Trouble::Machine(error) => return error.into(),
        Trouble::Closed => (
            FaultKind::Crash,
            format!("its connection closed, with {progress}"),
        ),
        Trouble::Late => (
            FaultKind::Timeout,
            format!("over the limit of {seconds} s, with {progress}"),
        ),
        Trouble::Garbage(garbage) => (
            FaultKind::Malformed,
            format!("the reply {}", describe_garbage(&garbage)),
        ),
    };
    Fault::new(kind, reason).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::TcpListener;

    #[test]
    fn a_peer_that_never_reads_cannot_block_a_call() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _deaf = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let mut proxy = Proxy {
            connection: Ok(Connection::new(listener.accept().unwrap().0).unwrap()),
            limit: Duration::from_millis(50),
        };
        let more_than_the_buffers = Call::new("others", ["x".repeat(16 << 20)]);
        let reason = "over the limit of 0.05 s, with the call unread";
        assert_eq!(
            proxy.call(&more_than_the_buffers),
            Err(Fault::new(FaultKind::Timeout, reason).into())
        );
    }
}
