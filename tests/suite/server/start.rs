//! Starting and stopping a server, and the starts that are refused.

use nix::sys::signal::Signal;
use serde_json::json;

use super::{SERVE, Server, restore_version_1};
use crate::support::{Folder, Ran};

fn serve(folder: &Folder, flags: &[&str]) -> Ran {
    folder.xadmin(&[&SERVE[..], flags].concat())
}

fn stop(server: &mut Server) {
    assert_eq!(server.process.stop(Signal::SIGTERM), Some(130));
}

#[test]
fn a_start_that_would_do_harm_is_refused() {
    let folder = Folder::new();
    let public = serve(&folder, &["--bind", "0.0.0.0"]);
    public.exits(2).says("--roster FILE").says("--no-roster");
    serve(&folder, &["--python", "absent"])
        .exits(3)
        .says("was not found");

    // Neither failure has fixed the rules.
    let server = Server::start(&folder, &["--rules", "2018"]);
    serve(&folder, &[]).exits(2).says("another server");
    drop(server);
    serve(&folder, &["--rules", "handout"])
        .exits(2)
        .says("under the 2018 rules");
}

#[test]
fn a_deadline_cannot_be_moved_to_before_a_submission() {
    let folder = Folder::new();
    restore_version_1(&folder);
    let early = serve(&folder, &["--deadline", "2019-01-01T00:00Z"]);
    early.exits(2).says("added or deleted later");
    let server = Server::start(&folder, &["--no-deadline", "--no-roster"]);
    assert_eq!(server.delete(1, "=up"), "SUCCESS");
}

#[test]
fn a_database_that_is_not_ours_to_read_is_left_alone() {
    let folder = Folder::new();
    folder.run("melburnia marks").exits(2).says("--data");
    let database = restore_version_1(&folder);
    database.pragma_update(None, "user_version", 999).unwrap();
    serve(&folder, &[]).exits(2).says("a later release");
    database.pragma_update(None, "application_id", 0).unwrap();
    serve(&folder, &[]).exits(2).says("another program");

    folder.write("other/melburnia.db", "notes");
    serve(&folder, &["--data", "other"])
        .exits(2)
        .says("not a database");
    assert_eq!(folder.read("other/melburnia.db"), "notes");
}

#[test]
fn after_a_clean_stop_the_one_file_holds_everything() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &["--data", "term"]);
    assert_eq!(server.add(4, "kept", &super::player("1")), "SUCCESS");
    stop(&mut server);
    assert!(!folder.read("log").contains("warning"));

    folder.write(
        "copy/melburnia.db",
        std::fs::read(folder.join("term/melburnia.db")).unwrap(),
    );
    folder.run("melburnia marks --data copy").succeeds();
    assert!(folder.read("marks/marks.csv").contains("kept"));
}

#[test]
fn a_stop_while_another_process_reads_says_so_and_leaves_a_whole_copy() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &["--data", "term"]);
    let reader = rusqlite::Connection::open(folder.join("term/melburnia.db")).unwrap();
    reader
        .execute_batch("BEGIN; SELECT * FROM players")
        .unwrap();
    assert_eq!(server.add(4, "kept", &super::player("1")), "SUCCESS");
    stop(&mut server);
    assert!(folder.read("log").contains("alone lacks recent changes"));

    let whole = std::fs::read(folder.join("term/melburnia.db.complete")).unwrap();
    folder.write("copy/melburnia.db", whole);
    let exported = folder.run("export --data copy").json();
    assert_eq!(exported["teams"][0]["player"], "kept");
    assert_eq!(folder.read("export/class/4/player.py"), super::player("1"));
}

#[test]
fn a_configuration_that_is_no_contest_or_not_this_one_is_refused() {
    let folder = Folder::new();
    drop(Server::of_bids(&folder, json!({}), &[]));
    folder.write("broken.py", "import absent");
    let usual: serde_json::Value = folder.read("contest.json").parse().unwrap();
    let house = json!([{"name": "h", "strategy": "broken.py"}]);
    for (key, value, words) in [
        ("game", json!("tsuro"), "is one of bids"),
        ("options", json!({"table_size": 2}), "has 3 at a table"),
        (
            "variants",
            json!([{"coins": 1}]),
            "other options or variants",
        ),
        ("format", json!("knockout"), "contest … league"),
        ("max_games", json!(5), "whole rounds"),
        ("players", house, r#"house player "h" … load"#),
    ] {
        let mut config = usual.clone();
        config[key] = value;
        folder.write("other.json", config.to_string());
        let ran = folder.run("serve other.json --http-port 0");
        ran.exits(2).says(words);
    }
    let public = folder.run("serve contest.json --bind 0.0.0.0");
    public.exits(2).says("`xadmin roster`");
}
