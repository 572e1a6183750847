//! The other end of the submission protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use serde_json::Value;

use super::framing::END;
use crate::error::{Blame, Error, Result};
use crate::text;

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
/// How long to wait for an answer. It allows for a wait in the queue, and then the trial of a slow player.
const ANSWER_LIMIT: Duration = Duration::from_secs(900);
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// The server's one line, parsed.
#[derive(Debug)]
pub enum ServerReply {
    /// It holds what follows `SUCCESS`, if anything does.
    Success(Option<Value>),
    Refused(String),
}

pub fn ask(host: &str, port: u16, request: &Value) -> Result<ServerReply> {
    let server = format!("{host} port {port}");
    let addresses = (host, port).to_socket_addrs();
    let mut connection = Err(std::io::Error::other("it has no address"));
    for address in addresses.blame_input(format_args!("cannot find {host}"))? {
        connection = connection.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_LIMIT));
    }
    let stream = connection.blame_machine(format_args!("cannot reach {server}"))?;
    let line = exchange(&stream, request).blame_machine(format_args!("no answer from {server}"))?;
    parse(line.trim_end()).ok_or_else(|| {
        let line = text::clip(line.trim_end(), 80);
        Error::machine(format!(
            "{server} is not a submission server: it answered {line:?}"
        ))
    })
}

fn exchange(mut stream: &TcpStream, request: &Value) -> std::io::Result<String> {
    stream.set_write_timeout(Some(ANSWER_LIMIT))?;
    stream.set_read_timeout(Some(ANSWER_LIMIT))?;
    let sent = stream.write_all(&[request.to_string().as_bytes(), END].concat());
    // A server that refuses a request may stop reading it, and its answer says why.
    let mut line = String::new();
    if BufReader::new(stream.take(MAX_ANSWER_BYTES)).read_line(&mut line)? == 0 {
        sent?;
        return Err(std::io::Error::other("it closed the connection"));
    }
    Ok(line)
}

fn parse(line: &str) -> Option<ServerReply> {
    if let Some(cause) = line.strip_prefix("ERR:") {
        return Some(ServerReply::Refused(cause.trim().to_owned()));
    }
    match line.strip_prefix("SUCCESS")? {
        "" => Some(ServerReply::Success(None)),
        result => Some(ServerReply::Success(Some(
            serde_json::from_str(result).ok()?,
        ))),
    }
}
