//! The observer's server, for `--watch` and `view --serve`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{self, ChildStderr, Stdio};

use nix::sys::signal::Signal;
use serde_json::Value;

use super::{league, recorded, view};
use crate::support::{Running, eventually, without_times};

pub struct Served {
    process: Running,
    stderr: BufReader<ChildStderr>,
    address: String,
}

impl Served {
    pub fn start(mut command: process::Command) -> Served {
        let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut served = Served {
            stderr: BufReader::new(child.stderr.take().unwrap()),
            process: Running(child),
            address: String::new(),
        };
        served.address = served.line_after("watch at http://").replace('/', "");
        served
    }

    pub fn line_after(&mut self, start: &str) -> String {
        let mut lines = (&mut self.stderr).lines().map(Result::unwrap);
        lines
            .find_map(|line| Some(line.strip_prefix(start)?.to_owned()))
            .unwrap()
    }

    fn get(&self, path: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    pub fn json(&self, path: &str) -> Value {
        let answer = self.get(path, &self.address);
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

#[test]
fn a_server_gives_what_the_page_would_hold_and_only_to_loopback_names() {
    let (folder, _) = recorded(&league(6));
    let written = view(&folder, &["--games", "5"]);
    for arguments in [
        &["run", "config.json", "--watch", "--linger", "600"][..],
        &["view", "t.jsonl", "--serve"],
    ] {
        let mut served = Served::start(folder.command(arguments));
        assert!(served.address.starts_with("127.0.0.1:"));
        served.line_after("the page is served");
        let overview = served.json("/overview.json");
        assert_eq!(overview["league"], written["overview"]["league"]);
        assert!(
            served
                .json(&format!("/overview.json?after={}", overview["events"]))
                .is_null()
        );
        let untimed = |playbacks: &serde_json::Value| without_times(&playbacks.to_string());
        assert_eq!(
            untimed(&served.json("/game.json?number=5")),
            untimed(&written["playbacks"])
        );
        assert!(served.json("/game.json?number=7").is_null());
        let listed = served.json("/games.json?player=0&player=2");
        assert_eq!(listed.as_array().unwrap().len(), 2);

        assert!(served.get("/", "localhost:9").starts_with("HTTP/1.1 200"));
        assert!(
            served
                .get("/game.json?number=x", "localhost")
                .starts_with("HTTP/1.1 404")
        );
        for host in ["example.test", "localhost.example.test:80", "127.0.0.1:x"] {
            assert!(served.get("/", host).starts_with("HTTP/1.1 403"), "{host}");
        }
        served.process.signal(Signal::SIGINT);
        eventually("it stops", || {
            served.process.0.try_wait().unwrap().is_some()
        });
        assert_eq!(served.process.wait(), Some(0));
    }
}

#[test]
fn a_served_record_is_followed_until_it_is_damaged() {
    let (folder, _) = recorded(&league(6));
    let record = folder.read("t.jsonl");
    let ends: Vec<_> = record
        .match_indices('\n')
        .map(|(place, _)| place + 1)
        .collect();
    let mut file = std::fs::File::create(folder.join("t.jsonl")).unwrap();
    write!(file, "{}", &record[..ends[2] + 30]).unwrap();
    let mut served = Served::start(folder.command(&["view", "t.jsonl", "--serve"]));
    assert_eq!(served.json("/overview.json")["played"], 2);
    assert!(served.json("/overview.json?after=2").is_null());

    write!(file, "{}", &record[ends[2] + 30..ends[5]]).unwrap();
    assert_eq!(served.json("/overview.json?after=2")["played"], 5);
    assert!(!served.json("/game.json?number=3").is_null());
    assert_eq!(served.json("/games.json?before=4")[0]["number"], 3);

    writeln!(file, "damage").unwrap();
    assert_eq!(served.json("/overview.json?after=5")["stopped"], true);
    let mut note = String::new();
    while !note.contains("no further") {
        note = served.line_after("");
    }
    assert!(note.contains("t.jsonl:7: the record is damaged"), "{note}");
}

#[test]
fn a_watched_run_in_a_script_ends_with_the_same_result() {
    let (folder, result) = recorded(&league(3));
    assert_eq!(
        folder
            .play(&league(3), &["--watch"])
            .says("watch at")
            .json(),
        result
    );

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let ran = folder.play(&league(3), &["--watch", "--watch-port", &port]);
    ran.exits(2).says(&format!("cannot listen on port {port}"));
}
