//! Where players connect before a tournament.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use crate::error::{Blame, Error, Result};
use crate::process::os::{self, Ready};
use crate::record::Entrant;
use crate::report;

/// A port that players connect to, in the order of their entry.
pub struct Lobby {
    listener: TcpListener,
    pub address: SocketAddr,
}

/// A note to give once the first player has waited a while for the rest.
pub struct WaitWarning {
    pub after: Duration,
    pub text: &'static str,
}

impl Lobby {
    pub fn open(address: SocketAddr) -> Result<Lobby> {
        let open = || {
            let listener = TcpListener::bind(address)?;
            // A connection that overflows the queue loses its place in the order.
            os::lengthen_queue(&listener)?;
            listener.set_nonblocking(true)?;
            let address = listener.local_addr()?;
            Ok(Lobby { listener, address })
        };
        open().map_err(|cause: io::Error| {
            let advice = match cause.kind() {
                ErrorKind::AddrInUse => "; name another port, or 0 for any free one",
                _ => "",
            };
            Error::input(format!("cannot listen on {address}: {cause}{advice}"))
        })
    }

    /// Returns one connection for each of the first players, until all have one or `wait` is over.
    /// From then until the process ends, newcomers are turned away.
    pub fn admit(
        self,
        players: &[Entrant],
        wait: Duration,
        warning: WaitWarning,
    ) -> Result<Vec<Connection>> {
        let deadline = Instant::now() + wait;
        let mut alarm = None;
        let mut connections = Vec::new();
        for (player, number) in players.iter().zip(1..) {
            let mut arrival = self.accept(Some(alarm.unwrap_or(deadline)))?;
            if arrival.is_none() && alarm.take().is_some() {
                report::note(warning.text);
                arrival = self.accept(Some(deadline))?;
            }
            let Some((connection, peer)) = arrival else {
                break;
            };
            if connections.is_empty() {
                alarm = Some(Instant::now() + warning.after).filter(|&time| time < deadline);
            }
            connections.push(connection);
            report::tell(&format!(
                "connected: {:?} from {peer} ({number} of {})",
                player.name,
                players.len()
            ));
        }
        thread::Builder::new()
            .spawn(move || self.turn_away())
            .blame_machine("cannot start a thread")?;
        Ok(connections)
    }

    /// Closes late connections. Only the first is noted, so that nobody can fill standard error.
    fn turn_away(self) {
        if let Ok(Some((_connection, peer))) = self.accept(None) {
            report::note(&format!(
                "{peer} connected after the start; it and any later connections are closed"
            ));
        }
        while self.accept(None).is_ok() {}
    }

    fn accept(&self, deadline: Option<Instant>) -> Result<Option<(Connection, SocketAddr)>> {
        loop {
            let accepted = self.listener.accept();
            match accepted.and_then(|(stream, peer)| Ok((Connection::new(stream)?, peer))) {
                Ok(arrival) => return Ok(Some(arrival)),
                Err(cause) if os::is_exhaustion(&cause) => {
                    return Err(cause).blame_machine("cannot accept a connection");
                }
                // Nobody is waiting, or somebody's connection failed before it was accepted.
                Err(_) if deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                    return Ok(None);
                }
                Err(_) => os::wait_for(&self.listener, Ready::ToRead, deadline)?,
            }
        }
    }
}
