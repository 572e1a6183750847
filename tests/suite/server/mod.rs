//! The contest server, through its sockets and its commands.

mod contest;
mod course;
mod guards;
mod league;
mod marks;
mod protocol;
mod rules;
mod slow;
mod staff;
mod start;
mod uploads;
mod versions;

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, Running, eventually, has_facts, in_checkout, run};

const SERVE: [&str; 6] = ["melburnia", "serve", "--port", "0", "--http-port", "0"];

/// A player that puts this Python expression in every column.
fn player(value: &str) -> String {
    format!(
        "class Player:\n    def take_turn(self, data, victory):\n        \
         return {{k: {value} for k in data}}\n"
    )
}

/// A player of `bids` that bids this Python expression.
fn bidder(bid: &str) -> String {
    format!("class Player:\n    def take_turn(self, view, legal):\n        return {bid}\n")
}

/// Puts the database that the first release wrote in the default data folder.
fn restore_version_1(folder: &Folder) -> rusqlite::Connection {
    restore(folder, "version-1.sql", "melburnia-data/melburnia.db")
}

fn restore(folder: &Folder, dump: &str, file: &str) -> rusqlite::Connection {
    let dump = std::fs::read_to_string(in_checkout("tests/server").join(dump)).unwrap();
    let database = rusqlite::Connection::open(folder.write(file, "")).unwrap();
    database.execute_batch(&dump).unwrap();
    database
}

/// A contest's server, which is killed when it is dropped.
struct Server {
    process: Running,
    port: String,
    http_port: String,
}

impl Server {
    fn start(folder: &Folder, flags: &[&str]) -> Server {
        Server::launch(folder, &[&SERVE[..], flags].concat())
    }

    /// Starts a contest of the test game `bids`, for three, with these keys in its configuration.
    fn of_bids(folder: &Folder, mut config: Value, flags: &[&str]) -> Server {
        config["game"] = json!(in_checkout("tests/games/bids/game.py"));
        folder.write("contest.json", config.to_string());
        let serve = ["serve", "contest.json", "--http-port", "0"];
        Server::launch(folder, &[&serve, flags].concat())
    }

    fn launch(folder: &Folder, arguments: &[&str]) -> Server {
        let mut command = folder.command(&[arguments, &["--jobs", "1"]].concat());
        std::fs::create_dir_all(folder.join("tmp")).unwrap();
        command
            .env("TMPDIR", folder.join("tmp"))
            .stdin(Stdio::null())
            .stderr(File::create(folder.join("log")).unwrap());
        let mut server = Server {
            process: Running(command.spawn().unwrap()),
            port: String::new(),
            http_port: String::new(),
        };
        eventually("the server listens", || {
            let ended = server.process.0.try_wait().unwrap();
            let log = folder.read("log");
            assert_eq!(ended, None, "{log}");
            let port = |before, after| Some(log.split_once(before)?.1.split_once(after)?.0.into());
            server.http_port = port("http://127.0.0.1:", '/').unwrap_or_default();
            server.port = port("submissions at 127.0.0.1:", '\n').unwrap_or_default();
            !server.port.is_empty() || !server.http_port.is_empty() && arguments[0] == "serve"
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

    /// Makes a request. `head` is the method and the path, and then any headers, a line each.
    fn http(&self, head: &str, body: impl AsRef<[u8]>) -> Answer {
        let mut stream = TcpStream::connect(format!("127.0.0.1:{}", self.http_port)).unwrap();
        let mut lines: Vec<_> = head.lines().map(String::from).collect();
        let body = body.as_ref();
        lines[0] += " HTTP/1.0";
        for (name, value) in [
            ("Host", "localhost"),
            ("Content-Length", &body.len().to_string()),
        ] {
            lines.extend((!head.contains(name)).then(|| format!("{name}: {value}")));
        }
        let head = lines.join("\r\n") + "\r\n\r\n";
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let at = response
            .windows(4)
            .position(|bytes| bytes == b"\r\n\r\n")
            .unwrap();
        let bytes = response.split_off(at + 4);
        let head = String::from_utf8(response).unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            body: String::from_utf8_lossy(&bytes).into_owned(),
            head,
            bytes,
        }
    }

    /// Returns the body of a page.
    fn get(&self, path: &str) -> String {
        self.http(&format!("GET /{path}"), "").body
    }

    /// Makes a request of the API, and returns its last word after any wait.
    fn api(&self, head: &str, body: impl AsRef<[u8]>) -> Answer {
        let mut answer = self.http(head, body);
        let (asked, headers) = head.split_once('\n').unwrap_or((head, ""));
        let query = asked.split_once('?').unwrap_or_default().1;
        eventually("the attempt is over", || {
            if answer.status == 202 {
                let id = answer.json()["attempt"].as_str().unwrap().to_owned();
                answer = self.http(&format!("GET /api/attempts?id={id}&{query}\n{headers}"), "");
            }
            answer.status != 202
        });
        answer
    }

    /// Runs `xadmin submit WORDS`.
    fn submit(&self, folder: &Folder, words: &str) -> Ran {
        let line = format!("submit --url http://127.0.0.1:{} {words}", self.http_port);
        let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
        // Nothing for loopback may go to a proxy. This one is the server itself, which is none.
        command.env(
            "https_proxy",
            format!("http://127.0.0.1:{}", self.http_port),
        );
        command.env_remove("NO_PROXY").env_remove("no_proxy");
        run(command, "")
    }

    fn json(&self, path: &str) -> Value {
        let body = self.get(path);
        serde_json::from_str(&body).expect(&body)
    }

    /// Returns the leaderboard, once every game is played.
    fn finished(&self) -> Value {
        let mut board = Value::Null;
        eventually("the league is finished", || {
            board = self.json("lb.json");
            board["played"] == board["scheduled"]
        });
        board
    }
}

struct Answer {
    status: u16,
    head: String,
    body: String,
    bytes: Vec<u8>,
}

impl Answer {
    #[track_caller]
    fn is(&self, status: u16, words: &str) -> &Answer {
        let is_right = self.status == status && has_facts(&self.body, words);
        assert!(is_right, "{} {}", self.status, self.body);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }

    /// The text between these two, in the head or the body.
    fn between(&self, before: &str, after: char) -> String {
        let whole = format!("{}{}", self.head, self.body);
        let (_, rest) = whole.split_once(before).expect(&whole);
        rest.split(after).next().unwrap().to_owned()
    }
}

/// Reads an answer, which must be one line of ASCII, and drops its line break.
fn answer(mut stream: TcpStream) -> String {
    let mut line = String::new();
    stream.read_to_string(&mut line).unwrap();
    assert!(line.is_ascii() && line.lines().count() == 1, "{line:?}");
    line.strip_suffix('\n').unwrap().to_owned()
}

#[track_caller]
fn refused(answer: &str, words: &str) {
    let is_right = answer.starts_with("ERR: ") && has_facts(answer, words);
    assert!(is_right, "expected ERR with {words:?}, not {answer:?}");
}
