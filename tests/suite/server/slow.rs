//! Players that take as long as the test likes, so that nothing here depends on timing.

use std::io::Write;
use std::net::TcpStream;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::guards::sign_in;
use super::{Server, answer, player};
use crate::support::{Folder, eventually};

const PATIENT: [&str; 4] = ["--call-seconds", "3600", "--allow-read", "shared"];

/// Returns a player that does not move while this file exists.
fn waits_for(folder: &Folder, file: &str) -> String {
    let path = folder.join(file);
    format!(
        "import os, time\n\
         def wait():\n    while os.path.exists({path:?}): time.sleep(0.2)\n    return 0\n{}",
        player("wait()")
    )
}

fn begin_to_add(server: &Server, syndicate: u32, source: &str) -> TcpStream {
    let request = json!({"cmd": "ADD", "syn": syndicate, "name": "late", "data": source});
    let mut stream = server.connect();
    write!(stream, "{request}EOM").unwrap();
    stream
}

#[test]
fn players_that_never_move_hold_up_no_trial_and_no_game_of_others() {
    let folder = Folder::new();
    folder.write("shared/readme", "");
    let sleeper = waits_for(&folder, "shared/hold");
    let server = Server::start(&folder, &PATIENT);
    for syndicate in 1..=3 {
        assert_eq!(server.add(syndicate, "slow", &sleeper), "SUCCESS");
    }
    folder.write("shared/hold", "");
    let _trials = [1, 2, 3].map(|syndicate| begin_to_add(&server, syndicate, &sleeper));
    for syndicate in [4, 5] {
        assert_eq!(server.add(syndicate, "quick", &player("1")), "SUCCESS");
    }
    // The sleepers' games with the last newcomer are due before its second with anyone else.
    eventually("the quick players have met time and again", || {
        let board = server.json("lb.json");
        let mut standings = board["standings"].as_array().unwrap().iter();
        standings.any(|row| row["id"] == 5 && row["played"].as_u64() >= Some(20))
    });
}

#[test]
fn a_browser_is_given_a_page_to_wait_on_while_its_upload_is_tried() {
    let folder = Folder::new();
    let hold = folder.write("shared/hold", "");
    let server = Server::start(&folder, &[&PATIENT[..], &["--no-roster"]].concat());
    let (cookie, key) = sign_in(&server, "team=4");
    let part = "--x\r\nContent-Disposition: form-data; name=";
    let source = waits_for(&folder, "shared/hold");
    let form = format!("{part}name\r\n\r\na\r\n{part}file; filename=a.py\r\n\r\n{source}\r\n--x--");
    let kind = "Content-Type: multipart/form-data; boundary=x";
    let sent = server.http(&format!("POST /upload?key={key}\n{cookie}\n{kind}"), form);
    let waiting = sent.is(303, "").between("location: ", '\r');
    let get = |path: &str| server.http(&format!("GET /{path}\n{cookie}"), "");
    get(&waiting).is(200, "Trying");
    get("team.html").is(200, "is being tried");
    std::fs::remove_file(hold).unwrap();
    eventually("the page moves on", || get(&waiting).status == 303);
    get("team.html").is(200, "passed its trial");
}

#[test]
fn nothing_is_final_while_a_player_that_came_in_time_is_tried() {
    let folder = Folder::new();
    folder.write("shared/hold", "");
    folder.write("roster.csv", "syndicate,token\n1,abcdefgh");
    // The deadline is the one thing here that needs a clock, so a slow start gets a later one.
    for seconds in [2, 8, 32] {
        let deadline = Timestamp::now() + SignedDuration::from_secs(seconds);
        let deadline = [
            "--deadline",
            &deadline.to_string(),
            "--roster",
            "roster.csv",
        ];
        let server = Server::start(&folder, &[&PATIENT[..], &deadline].concat());
        let source = waits_for(&folder, "shared/hold");
        let request =
            json!({"cmd": "ADD", "syn": 1, "name": "a", "data": source, "token": "abcdefgh"});
        let mut stream = server.connect();
        write!(stream, "{request}EOM").unwrap();
        let mut board = Value::Null;
        eventually("the deadline passes", || {
            board = server.json("lb.json");
            board["closed"] == true
        });
        if board["final"] == true {
            assert!(answer(stream).contains("submissions closed"));
            continue;
        }
        let marks = folder.run("melburnia marks");
        assert_eq!(marks.says("trying a player").json()["final"], false);
        std::fs::remove_file(folder.join("shared/hold")).unwrap();
        assert_eq!(answer(stream), "SUCCESS");
        assert_eq!(server.finished()["final"], true);
        return;
    }
    panic!("no request arrived before its deadline");
}
