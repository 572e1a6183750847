//! Melburnia's protocol over TCP, and `xadmin melburnia submit`.

use std::io::Write;
use std::net::Shutdown;

use serde_json::{Value, json};

use super::{Server, answer, player, refused};
use crate::support::{Folder, eventually};

#[test]
fn every_bad_request_is_answered_with_its_cause() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    let deep = format!(r#"{{"cmd": {}EOM"#, "[".repeat(100_000));
    let cases: [(&[u8], &str); 14] = [
        (b"EOM", "not a JSON object"),
        (b"[1]EOM", "not a JSON object"),
        (b"{'cmd': 'PING'}EOM", "not valid JSON"),
        (b"{\"cmd\": \"\xff\"}EOM", "not valid JSON"),
        (deep.as_bytes(), "not valid JSON"),
        (b"{}EOM", r#""cmd" is missing"#),
        (br#"{"cmd": "add"}EOM"#, r#"DEL or TEST, not "add""#),
        (br#"{"cmd": "DEL", "syn": -1}EOM"#, "number, not -1"),
        (br#"{"cmd": "DEL", "syn": 1.5}EOM"#, "number, not 1.5"),
        (br#"{"cmd": "DEL", "syn": 1, "name": " "}EOM"#, "printable"),
        (
            br#"{"cmd": "DEL", "syn": 1, "name": "\u200b"}EOM"#,
            "printable",
        ),
        (
            br#"{"cmd": "DEL", "syn": 1, "name": "\n!"}EOM"#,
            "printable",
        ),
        (br#"{"cmd": "ADD", "syn": 1, "name": "a"}EOM"#, "\"data\""),
        (
            br#"{"cmd": "TEST", "data": "", "data2": "", "vt1": "max"}EOM"#,
            r#""vt1": "max" … condition"#,
        ),
    ];
    for (request, words) in cases {
        refused(&server.send(request), words);
    }
    let mut stream = server.connect();
    stream.write_all(br#"{"cmd": "PING"}"#).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    refused(&answer(stream), "followed by EOM");
    assert_eq!(server.ask(json!({"cmd": "PING"})), "SUCCESS");
}

#[test]
fn a_player_is_tried_and_belongs_to_its_syndicate() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--max-players", "1"]);
    refused(&server.add(1, "a", "\n\ndef (:"), "line 3");
    refused(&server.add(1, "a", "x = 1"), "no class called Player");
    refused(&server.add(1, "a", &player("2000")), "illegal");
    let only_for_max = player("1 / (victory[0] != 'Max')");
    refused(
        &server.add(1, "a", &only_for_max),
        "Max … ZeroDivisionError … player.py, line 3",
    );

    let source = player("1") + "# \"}EOM\n";
    assert_eq!(server.add(1, "Zoë", &source), "SUCCESS");
    refused(&server.add(1, "Zoë", &source), r#"called "Zo\u00eb""#);
    refused(&server.add(1, "b", &source), "the limit is 1 player");
    refused(&server.delete(2, "Zoë"), "syndicate 2 has no player");
    let delete = json!({"cmd": "DEL", "syn": "01", "name": "Zoë", "data": 7});
    assert_eq!(server.ask(delete), "SUCCESS");
    assert_eq!(server.add(1, "Zoë", &source), "SUCCESS");
}

#[test]
fn test_reports_the_game_or_the_forfeit() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--rules", "2018"]);
    let named = player("2") + "    def __repr__(self): return 'é😀\\n'\n";
    let line = server.ask(json!({
        "cmd": "TEST", "data": named, "data2": player("-1"),
        "vt1": "SumNeg", "vt2": "SumPos", "same_col": true,
    }));
    let game: Value = serde_json::from_str(line.strip_prefix("SUCCESS ").expect(&line)).unwrap();
    let column = game[2][2].as_str().unwrap();
    assert_eq!(game[0].as_object().unwrap().len(), 5);
    assert_eq!(
        game[0][column],
        json!([vec![0.0], [2.0, -1.0].repeat(10)].concat())
    );
    assert_eq!(game[1], json!(["é😀\n", "SumNeg", column]));
    assert_eq!([&game[3], &game[4]], [&json!(2), &json!("gg")]);

    let forfeit = server.test(&player("1"), &player("print('hello') or nope"));
    refused(&forfeit, "player 2 … error … turn 1");
    refused(&forfeit, "it printed: hello");
    let missing = server.test(&player("__import__('absent')"), &player("1"));
    refused(&missing, "can import only what is installed");
    assert!(!missing.contains("--python"), "{missing}");
    let shy = player("1") + "    def __str__(self): return nope\n";
    refused(
        &server.test(&shy, &shy),
        "str() of player 1 failed: NameError",
    );
    let database = folder.join("melburnia-data/melburnia.db");
    let reader = player(&format!("len(open({database:?}, 'rb').read(1))"));
    refused(&server.test(&reader, &player("1")), "PermissionError");
}

#[test]
fn a_request_that_is_too_big_or_too_slow_still_gets_its_answer() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["--max-request-kb", "1"]);
    let ping = |bytes: usize| format!("{:>bytes$}", r#"{"cmd": "PING"}EOM"#);
    assert_eq!(server.send(ping(1024)), "SUCCESS");
    refused(&server.send(ping(1025)), "limit of 1 KB");
    refused(&server.add(1, "a", &"#".repeat(8 << 20)), "limit of 1 KB");
    drop(server);

    let server = Server::start(&folder, &["--idle-seconds", "0.2"]);
    refused(&server.send(""), "stopped for 200ms");
}

#[test]
fn a_connection_past_the_limit_is_told_so() {
    let flags = ["--max-connections", "2", "--idle-seconds", "600"];
    let folder = Folder::new();
    let server = Server::start(&folder, &flags);
    let stalled = [server.connect(), server.connect()];
    refused(
        &server.ask(json!({"cmd": "PING"})),
        "limit of 2 connections",
    );
    drop(stalled);
    eventually("there is room", || {
        server.ask(json!({"cmd": "PING"})) == "SUCCESS"
    });
}

#[test]
fn submit_speaks_for_a_syndicate_on_the_roster() {
    let folder = Folder::new();
    let roster = folder.run("melburnia roster 2").stdout;
    let token = |line: usize| &roster.lines().nth(line).unwrap()[2..];
    folder.write("roster.csv", &roster);
    folder.write(
        "a.py",
        format!("\u{feff}{}", player("1").replace('\n', "\r\n")),
    );
    drop(Server::start(&folder, &["--roster", "roster.csv"]));

    // The roster outlasts its flag.
    let server = Server::start(&folder, &[]);
    let submit = |words: &str, token: &str| {
        let line = format!(
            "melburnia submit {words} --port {} --token={token}",
            server.port
        );
        folder.run(&line)
    };
    refused(
        &server.add(1, "a", &player("1")),
        "needs your syndicate's token",
    );
    refused(&server.test("", ""), "needs your syndicate's token");
    assert_eq!(submit("ping", "").succeeds().stdout, "SUCCESS\n");
    let add = "add a.py --syndicate 1 --name a";
    let delete = "delete --syndicate 1 --name a";
    submit(add, "guess").exits(1).says("not on the roster");
    submit(add, token(1)).succeeds();
    submit(delete, token(2)).exits(1).says("not syndicate 1's");
    submit(delete, token(1)).succeeds();
    let test = "test a.py a.py --vt1 SumPos --vt2 SumNeg";
    assert_eq!(submit(test, token(2)).json()[3], 1);
    let table = submit(&format!("{test} --output table"), token(2));
    assert!(table.succeeds().stdout.ends_with("Player 1 wins.\n"));

    for file in folder.join("melburnia-data").read_dir().unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(token(1)));
    }
}
