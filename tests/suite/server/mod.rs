//! The Melburnia server, through its sockets and its commands.

mod league;
mod marks;
mod protocol;
mod start;

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, eventually, in_checkout};

const SERVE: [&str; 6] = ["melburnia", "serve", "--port", "0", "--http-port", "0"];

/// A player that puts this Python expression in every column.
fn player(value: &str) -> String {
    format!(
        "class Player:\n    def take_turn(self, data, victory):\n        \
         return {{k: {value} for k in data}}\n"
    )
}

/// Puts the database that the first release wrote in the default data folder.
fn restore_version_1(folder: &Folder) -> rusqlite::Connection {
    let dump = std::fs::read_to_string(in_checkout("tests/server/version-1.sql")).unwrap();
    let path = folder.write("melburnia-data/melburnia.db", "");
    let database = rusqlite::Connection::open(path).unwrap();
    database.execute_batch(&dump).unwrap();
    database
}

/// Killed on drop.
struct Server {
    process: Child,
    port: String,
    http_port: String,
}

impl Server {
    fn start(folder: &Folder, flags: &[&str]) -> Server {
        let mut command = folder.command(&[&SERVE[..], &["--jobs", "1"], flags].concat());
        std::fs::create_dir_all(folder.join("tmp")).unwrap();
        command
            .env("TMPDIR", folder.join("tmp"))
            .stdin(Stdio::null())
            .stderr(File::create(folder.join("log")).unwrap());
        let mut server = Server {
            process: command.spawn().unwrap(),
            port: String::new(),
            http_port: String::new(),
        };
        eventually("the server listens", || {
            let (ended, log) = (server.process.try_wait().unwrap(), folder.read("log"));
            assert_eq!(ended, None, "{log}");
            let port = |before, after| Some(log.split_once(before)?.1.split_once(after)?.0.into());
            server.http_port = port("http://127.0.0.1:", '/').unwrap_or_default();
            server.port = port("submissions at 127.0.0.1:", '\n').unwrap_or_default();
            !server.port.is_empty()
        });
        server
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap()
    }

    fn send(&self, bytes: impl AsRef<[u8]>) -> String {
        let mut stream = self.connect();
        stream.write_all(bytes.as_ref()).unwrap();
        answer(stream)
    }

    fn ask(&self, request: Value) -> String {
        self.send(format!("{request}EOM"))
    }

    fn add(&self, syndicate: u32, name: &str, source: &str) -> String {
        self.ask(json!({"cmd": "ADD", "syn": syndicate, "name": name, "data": source}))
    }

    fn delete(&self, syndicate: u32, name: &str) -> String {
        self.ask(json!({"cmd": "DEL", "syn": syndicate, "name": name}))
    }

    fn test(&self, first: &str, second: &str) -> String {
        self.ask(
            json!({"cmd": "TEST", "data": first, "data2": second, "vt1": "SumPos", "vt2": "SumNeg"}),
        )
    }

    /// The body of the page.
    fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(format!("127.0.0.1:{}", self.http_port)).unwrap();
        write!(stream, "GET /{path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    fn json(&self, path: &str) -> Value {
        let body = self.get(path);
        serde_json::from_str(&body).expect(&body)
    }

    /// The leaderboard, once every game is played.
    fn finished(&self) -> Value {
        let mut board = Value::Null;
        eventually("the league is finished", || {
            board = self.json("lb.json");
            board["played"] == board["scheduled"]
        });
        board
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Checks that it is one ASCII line, and drops the line break.
fn answer(mut stream: TcpStream) -> String {
    let mut line = String::new();
    stream.read_to_string(&mut line).unwrap();
    assert!(line.is_ascii() && line.lines().count() == 1, "{line:?}");
    line.strip_suffix('\n').unwrap().to_owned()
}

#[track_caller]
fn refused(answer: &str, words: &str) {
    let is_right = answer.starts_with("ERR: ") && answer.contains(words);
    assert!(is_right, "expected ERR with {words:?}, not {answer:?}");
}
