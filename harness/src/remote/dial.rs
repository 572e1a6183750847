//! Reaching a server that may not be up yet.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use crate::error::{Error, Result};
use crate::process::os;
use crate::report;

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(100);

pub fn connect(server: SocketAddr) -> io::Result<Connection> {
    let stream = TcpStream::connect_timeout(&server, HANDSHAKE_LIMIT)?;
    // The default port is one that Linux gives to clients, so a retry can connect to itself.
    if stream.local_addr()? == server {
        os::reset(stream)?;
        return Err(ErrorKind::ConnectionRefused.into());
    }
    Connection::new(stream)
}

/// Tries a server's addresses until `wait` is over. Also returns the one that answered.
pub fn connect_when_up(
    addresses: &[SocketAddr],
    wait: Duration,
) -> Result<(Connection, SocketAddr)> {
    let deadline = Instant::now() + wait;
    let mut noted = false;
    loop {
        let mut causes = Vec::new();
        for &address in addresses {
            match connect(address) {
                Ok(connection) => return Ok((connection, address)),
                Err(cause) => causes.push(format!("{address}: {cause}")),
            }
        }
        let causes = causes.join("; ");
        let seconds = wait.as_secs_f64();
        if Instant::now() >= deadline {
            return Err(Error::input(format!(
                "no server answered within {seconds} s at {causes}"
            )));
        }
        if !std::mem::replace(&mut noted, true) {
            report::note(&format!(
                "no server yet at {causes}; trying for {seconds} s"
            ));
        }
        thread::sleep(BETWEEN_TRIES);
    }
}
