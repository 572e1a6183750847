//! Remote proxies: to the referee, a player at the far end of a TCP connection is like any other.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use super::{Connection, Trouble, describe_garbage};
use crate::error::{Error, Result};
use crate::game::Call;
use crate::loader::{Failure, Player, Response, Roster, Setup, TimeLimit};
use crate::sync::lock;

/// The players of one knockout, oldest first. Each can be handed out once.
pub struct Proxies {
    connections: Mutex<Vec<Option<Connection>>>,
}

impl Proxies {
    pub fn new(connections: Vec<Connection>) -> Proxies {
        Proxies {
            connections: Mutex::new(connections.into_iter().map(Some).collect()),
        }
    }
}

impl Roster for Proxies {
    /// Hands out a connection. The set-up is not used, since the protocol has no message for it.
    fn player(&self, index: usize, _: &Setup) -> Result<Box<dyn Player + '_>> {
        let connection = lock(&self.connections)[index].take();
        let connection =
            connection.ok_or_else(|| Error::machine("a remote player cannot be created twice"))?;
        Ok(Box::new(Proxy {
            connection: Ok(connection),
        }))
    }
}

struct Proxy {
    /// A failure closes the connection, and is the answer to every later call.
    connection: Result<Connection, Failure>,
}

impl Player for Proxy {
    /// Makes a call, and charges the time on the wall: a process on another machine has no fair
    /// clock.
    fn call(&mut self, call: &Call, limit: TimeLimit) -> Response {
        let start = Instant::now();
        let reply = self.exchange(call, limit.enforced);
        Response {
            time: start.elapsed(),
            ..Response::instant(reply)
        }
    }
}

impl Proxy {
    fn exchange(&mut self, call: &Call, limit: Duration) -> Result<Value, Failure> {
        let connection = self.connection.as_mut().map_err(|error| error.clone())?;
        let deadline = Instant::now() + limit;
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
        let failure = blame(trouble, progress, limit);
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
    use std::net::{TcpListener, TcpStream};

    #[test]
    fn a_peer_that_never_reads_cannot_block_a_call() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _deaf = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let mut proxy = Proxy {
            connection: Ok(Connection::new(listener.accept().unwrap().0).unwrap()),
        };
        let more_than_the_buffers = Call::new("others", ["x".repeat(16 << 20)]);
        let reason = "over the limit of 0.05 s, with the call unread";
        assert_eq!(
            proxy.exchange(&more_than_the_buffers, Duration::from_millis(50)),
            Err(Fault::new(FaultKind::Timeout, reason).into())
        );
    }
}
