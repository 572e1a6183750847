//! The submission port: a thread for each client, and an answer for every one of them.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::framing::{Framer, ascii_line};
use super::responder;
use crate::error::Result;
use crate::server::Server;
use crate::sync::{lock, spawn};

/// A whole request may take this many times the idle limit, however steadily it trickles.
const IDLE_LIMITS_PER_REQUEST: u32 = 6;
/// How long a request that stops at an `EOM` inside a string is given to go on.
const WAIT_AFTER_QUOTED_END: Duration = Duration::from_secs(3);
/// How long an answered client may go on sending.
const LINGER: Duration = Duration::from_secs(10);
/// How many answered clients are waited for at once.
pub const MAX_LINGERING: usize = 256;
const PAUSE: Duration = Duration::from_millis(10);
const PACKET_BYTES: usize = 16 * 1024;
const PACKETS_PER_SWEEP: usize = 64;

/// What the clients of the submission port may take.
#[derive(Clone, Copy, Debug)]
pub struct ClientLimits {
    pub request_kb: usize,
    pub idle: Duration,
    pub connections: usize,
}

struct Port {
    server: Arc<Server>,
    limits: ClientLimits,
    /// The address of each client that is being served.
    peers: Mutex<Vec<IpAddr>>,
    answered: Sender<Arc<TcpStream>>,
}

/// Serves clients for ever. It returns only if it cannot start.
pub fn listen(listener: &TcpListener, server: Arc<Server>, limits: ClientLimits) -> Result<()> {
    let (answered, to_close) = mpsc::channel();
    spawn("closer", move || close(&to_close))?;
    let port = Arc::new(Port {
        server,
        limits,
        peers: Mutex::default(),
        answered,
    });
    loop {
        match listener.accept() {
            Ok((stream, peer)) => port.welcome(Arc::new(stream), peer.ip().to_canonical()),
            Err(_) => thread::sleep(PAUSE),
        }
    }
}

impl Port {
    fn welcome(self: &Arc<Port>, stream: Arc<TcpStream>, peer: IpAddr) {
        if let Err(refusal) = self.admit(peer) {
            return self.send(stream, Err(refusal));
        }
        let port = self.clone();
        let client = stream.clone();
        let serve = move || {
            let answer = catch_unwind(AssertUnwindSafe(|| {
                responder::answer(&port.server, &receive(&client, port.limits)?, peer)
            }));
            port.release(peer);
            let answer =
                answer.unwrap_or_else(|_| Err("the server failed; tell the lecturer".into()));
            port.send(client, answer);
        };
        if spawn("client", serve).is_err() {
            self.release(peer);
            self.send(stream, Err("the server is busy; try again soon".into()));
        }
    }

    fn admit(&self, peer: IpAddr) -> Result<(), String> {
        let mut peers = lock(&self.peers);
        let limit = self.limits.connections;
        // Loopback may be a proxy, with the whole class behind it.
        let own = peers
            .iter()
            .filter(|&&other| other == peer && !peer.is_loopback());
        if peers.len() >= limit {
            return Err(format!(
                "the server is busy: it has reached its limit of {limit} connections; try again soon"
            ));
        } else if own.count() >= limit.div_ceil(2) {
            return Err("your address has too many connections open; close some".into());
        }
        peers.push(peer);
        Ok(())
    }

    fn release(&self, peer: IpAddr) {
        let mut peers = lock(&self.peers);
        if let Some(at) = peers.iter().position(|&other| other == peer) {
            peers.swap_remove(at);
        }
    }

    /// Answers a client. A refusal is short enough for an empty socket buffer, so it never holds up the listener.
    fn send(&self, stream: Arc<TcpStream>, answer: Result<String, String>) {
        let line = ascii_line(&answer.unwrap_or_else(|cause| format!("ERR: {cause}")));
        let sent = stream
            .set_write_timeout(Some(self.limits.idle))
            .and_then(|()| (&*stream).write_all(line.as_bytes()))
            .and_then(|()| stream.shutdown(Shutdown::Write))
            .and_then(|()| stream.set_nonblocking(true));
        if sent.is_ok() {
            let _ = self.answered.send(stream);
        }
    }
}

fn receive(mut stream: &TcpStream, limits: ClientLimits) -> Result<Vec<u8>, String> {
    let started = Instant::now();
    let allowed = limits.idle * IDLE_LIMITS_PER_REQUEST;
    let mut framer = Framer::default();
    let mut packet = [0; PACKET_BYTES];
    let mut room = limits.request_kb * 1024;
    while room > 0 {
        if started.elapsed() > allowed {
            return Err(format!("the request took more than {allowed:?} to arrive"));
        }
        let (patience, advice) = if framer.seems_finished() {
            let advice = "its EOM is inside a JSON string, so a closing quote is missing";
            (limits.idle.min(WAIT_AFTER_QUOTED_END), advice)
        } else {
            (limits.idle, "send one JSON object followed by EOM")
        };
        let read = stream
            .set_read_timeout(Some(patience))
            .and_then(|()| stream.read(&mut packet[..room.min(PACKET_BYTES)]));
        let length = match read {
            Ok(0) => return Err(format!("the request ended too soon; {advice}")),
            Ok(length) => length,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
            Err(_) => return Err(format!("the request stopped for {patience:?}; {advice}")),
        };
        if let Some(request) = framer.feed(&packet[..length]) {
            return Ok(request.to_vec());
        }
        room -= length;
    }
    let limit = limits.request_kb;
    Err(format!("the request is over the limit of {limit} KB"))
}

/// Closes the sockets that have been answered. Closing one with unread input would reset it, and
/// the client would lose its answer. So each stays open,
/// and its input is thrown away, until the client closes or has had long enough.
fn close(answered: &Receiver<Arc<TcpStream>>) {
    let mut open = VecDeque::new();
    while let Ok(first) = answered.recv() {
        open.push_back((first, Instant::now()));
        while !open.is_empty() {
            open.extend(answered.try_iter().map(|stream| (stream, Instant::now())));
            open.retain(|(stream, since)| is_still_open(stream) && since.elapsed() < LINGER);
            open.drain(..open.len().saturating_sub(MAX_LINGERING));
            thread::sleep(PAUSE);
        }
    }
}

fn is_still_open(mut stream: &TcpStream) -> bool {
    let mut packet = [0; PACKET_BYTES];
    for _ in 0..PACKETS_PER_SWEEP {
        match stream.read(&mut packet) {
            Ok(0) => return false,
            Ok(_) => {}
            Err(cause) => return cause.kind() == ErrorKind::WouldBlock,
        }
    }
    true
}
