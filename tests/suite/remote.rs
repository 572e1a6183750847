//! `xadmin tsuro server` and `clients`, each against the other and against plain sockets.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::process::Command;
use std::thread;
use std::time::Duration;

use nix::sys::socket::{self, Backlog};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, Running, XADMIN, eventually, players, run, with};

/// All that the oldest player has to say if everyone else fails the introductions.
const LONE_WINNER: &str = "\"void\"\"void\" [\n  [2, 0],\n  \"C\", 1, 0\n]\"void\"";

const RANDOM: &str = "
import random
from xadmin import tsuro

class Player:
    def playing_as(self, colour):
        self.colour = colour

    def initial(self, board, *hand):
        return ((hand[0], 0), *random.choice(tsuro.Board(board).starts()))

    def take_turn(self, board, *hand):
        return random.choice(tsuro.Board(board).legal_moves(self.colour, hand))
";

/// `xadmin tsuro …` in the background. It is killed if the test fails.
struct Peer<'a> {
    folder: &'a Folder,
    role: &'static str,
    process: Running,
}

impl<'a> Peer<'a> {
    fn start(folder: &'a Folder, role: &'static str, config: &Value, flags: &[&str]) -> Self {
        let input = folder.write(&format!("{role}.json"), config.to_string());
        let output = |kind| File::create(folder.join(&format!("{role}.{kind}"))).unwrap();
        let mut command = folder.command(&[&["tsuro", role], flags].concat());
        command.stdin(File::open(input).unwrap());
        command.stdout(output("out")).stderr(output("err"));
        Peer {
            folder,
            role,
            process: Running(command.spawn().unwrap()),
        }
    }

    fn read(&self, kind: &str) -> String {
        self.folder.read(&format!("{}.{kind}", self.role))
    }

    fn await_words(&self, words: &str) {
        eventually(words, || self.read("err").contains(words));
    }

    fn finish(mut self) -> Ran {
        eventually("it exits", || self.process.0.try_wait().unwrap().is_some());
        Ran {
            status: self.process.wait().unwrap_or(-1),
            stdout: self.read("out"),
            stderr: self.read("err"),
        }
    }
}

/// Starts a server, and returns it with its port.
fn server<'a>(folder: &'a Folder, config: &Value, flags: &[&str]) -> (Peer<'a>, String) {
    let server = Peer::start(folder, "server", config, &[&["0"], flags].concat());
    server.await_words(", for up to");
    let said = server.read("err");
    let (_, rest) = said.split_once("listening on 127.0.0.1:").unwrap();
    (server, rest.split(' ').next().unwrap().to_owned())
}

fn clients<'a>(folder: &'a Folder, config: &Value, port: &str) -> Peer<'a> {
    Peer::start(folder, "clients", config, &["127.0.0.1", port])
}

fn connect(port: &str, says: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.write_all(says.as_ref()).unwrap();
    stream
}

/// Reads everything up to the peer's closing.
fn hear(mut stream: &TcpStream) -> String {
    let mut heard = String::new();
    let patience = Duration::from_secs(120);
    stream.set_read_timeout(Some(patience)).unwrap();
    stream.read_to_string(&mut heard).unwrap();
    heard
}

fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    (listener, port)
}

/// Returns a configuration whose limit a busy machine will not reach.
fn patient(strategies: &[&str]) -> Value {
    json!({"limits": {"call_seconds": 100}, "players": players(strategies)})
}

fn names(names: &str, call_seconds: f64) -> Value {
    let players: Vec<_> = names.split(' ').map(|name| json!({"name": name})).collect();
    json!({"limits": {"call_seconds": call_seconds}, "players": players})
}

#[test]
fn every_game_is_the_one_that_is_played_locally() {
    let mixed = ["mine.py", "second-s", "random", "third-s"].repeat(3);
    for (format, strategies) in [("knockout", &mixed[..]), ("single", &mixed[..4])] {
        let folder = Folder::new();
        folder.write("mine.py", RANDOM);
        let config = with(patient(strategies), json!({"format": format, "seed": 7}));
        let (server, port) = server(&folder, &config, &["--record", "remote.jsonl"]);
        clients(&folder, &config, &port).finish().succeeds();

        let local = folder.play(&config, &["--record", "local.jsonl"]);
        assert_eq!(server.finish().json(), local.json());
        let games = |record| folder.read(record).split_once('\n').unwrap().1.to_owned();
        assert_eq!(games("remote.jsonl"), games("local.jsonl"));
    }
}

#[test]
fn calls_are_lines_and_replies_may_have_any_layout() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &names("zoë gone text", 100.0), &[]);
    let mut honest = connect(&port, "");
    drop(connect(&port, ""));
    let _text = connect(&port, "GET / HTTP/1.1\r\n");
    honest.set_nodelay(true).unwrap();
    for byte in LONE_WINNER.bytes() {
        honest.write_all(&[byte]).unwrap();
    }
    assert_eq!(
        hear(&honest),
        "[\"playing-as\",[\"white\"]]\n[\"others\",[\"black\",\"red\"]]\n\
         [\"initial\",[[],0,1,2]]\n[\"end-of-tournament\",[true]]\n"
    );
    let ran = server.finish();
    ran.says("its connection closed")
        .says("`GET / HTTP/1.1` … not JSON");
    assert_eq!(
        ran.json(),
        json!({"winners": [["zoë"]], "cheaters": ["gone", "text"]})
    );
}

#[test]
fn silent_and_slow_clients_run_out_of_time() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &names("honest slow silent", 0.3), &[]);
    let _honest = connect(&port, LONE_WINNER);
    let mut slow = connect(&port, "\"");
    let _silent = connect(&port, "");
    // Each byte comes well within the limit, so only one deadline for the whole call stops it.
    while slow.write_all(b"v").is_ok() {
        thread::sleep(Duration::from_millis(30));
    }
    let ran = server.finish();
    ran.says("0.3 s … unfinished").says("0.3 s … no reply");
    assert_eq!(
        ran.json(),
        json!({"winners": [["honest"]], "cheaters": ["silent", "slow"]})
    );
}

#[test]
fn floods_and_rubbish_are_malformed() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &names("honest a b c d", 100.0), &[]);
    let _honest = connect(&port, LONE_WINNER);
    thread::scope(|scope| {
        for flood in [&b" "[..], b"[", b"\xff\x1b[2J", b"{}"] {
            let mut stream = connect(&port, "");
            scope.spawn(move || while stream.write_all(&flood.repeat(4096)).is_ok() {});
        }
    });
    let ran = server.finish();
    ran.says("128 KB");
    assert_eq!(ran.stderr.matches("gave a malformed reply").count(), 4);
    assert!(!ran.stderr.contains('\x1b'));
    assert_eq!(ran.json()["winners"], json!([["honest"]]));
}

#[test]
fn a_rounds_tables_play_together_and_latecomers_are_turned_away() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &patient(&[""; 100]), &[]);
    let seated: Vec<_> = (0..100).map(|_| connect(&port, "")).collect();
    // No table can have finished, yet each has made its first call.
    for oldest in seated.iter().step_by(5) {
        let mut call = String::new();
        BufReader::new(oldest).read_line(&mut call).unwrap();
        assert_eq!(call, "[\"playing-as\",[\"white\"]]\n");
    }
    assert_eq!(hear(&connect(&port, "")), "");
    drop(seated);
    let ran = server.finish();
    ran.says("connected after the start");
    assert!(!ran.stderr.contains("ran out of time"));
    assert_eq!(ran.json()["winners"], json!([]));
}

#[test]
fn those_who_never_connect_are_left_out() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &names("a b c d", 100.0), &["--wait", "5"]);
    let _present = [connect(&port, "\"void\""), connect(&port, "\"void\"")];
    let ran = server.finish();
    ran.says("only 2 of 4 players connected")
        .says("\"c\", \"d\"");
    assert_eq!(ran.json(), json!({"winners": [["a", "b"]]}));
}

#[test]
fn what_cannot_be_played_is_refused() {
    let folder = Folder::new();
    let (_taken, port) = listen();
    let three = players(&["first-s"; 3]);
    let refuses = |role, config: &Value, flags: &[&str], words| {
        let ran = Peer::start(&folder, role, config, flags).finish();
        assert_eq!(ran.exits(2).says(words).stdout, "");
    };
    for (role, flags) in [("server", &["0"][..]), ("clients", &["127.0.0.1", &port])] {
        let league = json!({"format": "league", "players": three});
        refuses(role, &league, flags, "league … TCP");
        let melburnia = json!({"game": "melburnia", "players": three});
        refuses(role, &melburnia, flags, "only tsuro");
        refuses(role, &names("a a", 3.0), flags, "used twice");
    }
    refuses("server", &three, &[&port], "name another port");
    refuses("server", &three, &["0", "--wait", "0"], "nobody connected");
    refuses("server", &three, &["0", "--wait", "nan"], "from 0 to 86400");
    refuses("clients", &three, &["127.0.0.1:1", &port], "HOST PORT");
}

#[test]
fn too_few_open_files_is_said_before_listening() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -n 100; exec \"$0\" tsuro server 0", XADMIN]);
    run(shell, players(&[""; 200]).to_string())
        .exits(3)
        .says("hard limit is 100");
}

#[test]
fn clients_wait_for_a_server_that_is_not_up_yet() {
    // Bound but not listening: the port stays ours, and refuses connections.
    let held = tokio::net::TcpSocket::new_v4().unwrap();
    held.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = TcpListener::from(held.as_fd().try_clone_to_owned().unwrap());
    listener.set_nonblocking(false).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let folder = Folder::new();
    let config = patient(&["first-s"]);
    let impatient = ["127.0.0.1", &port, "--wait", "0"];
    let ran = Peer::start(&folder, "clients", &config, &impatient).finish();
    ran.exits(2).says("no server answered");

    let clients = clients(&folder, &config, &port);
    clients.await_words("no server yet");
    socket::listen(&listener, Backlog::MAXCONN).unwrap();
    drop(listener.accept().unwrap());
    clients.finish().succeeds().says("before any call");
}

#[test]
fn clients_read_any_layout_and_pass_on_only_the_five_calls() {
    let bad_calls = [
        (r#"{"create": {"seed": 1}}"#, "[name, [arguments]]"),
        (r#"["describe", []]"#, "no call \"describe\""),
        (r#"["take_turn", []]"#, "did you mean \"take-turn\"?"),
        (r#"["take-turn", [[], 1]]"#, "take-turn … arguments"),
        (r#"["playing-as", ["pink"]]"#, "pink"),
        ("hello", "`hello` … not JSON"),
    ];
    let folder = Folder::new();
    let (listener, port) = listen();
    folder.write("mine.py", RANDOM);
    let mut strategies = vec!["mine.py"; bad_calls.len()];
    strategies.push("first-s");
    let clients = clients(&folder, &patient(&strategies), &port);
    for (call, _) in bad_calls {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(call.as_bytes()).unwrap();
        assert_eq!(hear(&stream), "");
    }
    let (mut stream, _) = listener.accept().unwrap();
    let initial = json!(["initial", [[], 0, 1, 2]]);
    let calls = format!("[\"playing-as\",[\"red\"]][\"others\",[\"blue\"]] {initial:#}");
    for byte in calls.bytes() {
        stream.write_all(&[byte]).unwrap();
    }
    stream.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(hear(&stream), "\"void\"\n\"void\"\n[[2,0],\"C\",1,0]\n");

    let ran = clients.finish();
    ran.exits(2).says("6 connections");
    for (_, words) in bad_calls {
        ran.says(words);
    }
}

#[test]
fn a_faulty_strategy_loses_only_its_own_connection() {
    let folder = Folder::new();
    folder.write("broken.py", "def (");
    let nosy = "class Player:\n    def initial(self, *_):\n        open('{}').read()\n";
    let secret = folder.join("clients.json");
    folder.write("nosy.py", nosy.replace("{}", secret.to_str().unwrap()));
    let config = patient(&["broken.py", "nosy.py", "second-s"]);
    let (server, port) = server(&folder, &config, &[]);
    clients(&folder, &config, &port)
        .finish()
        .succeeds()
        .says("withdrawn: \"a\" … playing-as … load")
        .says("withdrawn: \"b\" … initial … error")
        .says("PermissionError");
    assert_eq!(
        server.finish().json(),
        json!({"winners": [["c"]], "cheaters": ["a", "b"]})
    );
}

#[test]
fn a_wait_that_the_courses_clients_would_not_bear_gets_a_warning() {
    let folder = Folder::new();
    let (server, port) = server(&folder, &names("a b", 100.0), &["--wait", "600"]);
    let _first = connect(&port, "\"void\"");
    server.await_words("10 s of silence");
    let _second = connect(&port, "\"void\"");
    assert_eq!(server.finish().json(), json!({"winners": [["a", "b"]]}));
}
