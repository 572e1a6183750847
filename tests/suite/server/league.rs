//! Melburnia's league and its public pages.

use serde_json::{Value, json};

use super::{Server, player};
use crate::support::{Folder, eventually};

#[test]
fn a_league_is_played_out_shown_without_secrets_and_survives_a_kill() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    // It passes its trial, since the house never plays 777.
    let fragile = player("print('SECRET') or {}['SECRET'] if 777 in data[k] else 0");
    assert_eq!(server.add(1, "<b>x</b>", &fragile), "SUCCESS");
    assert_eq!(server.add(2, "</script>", &player("777")), "SUCCESS");
    drop(server);

    let server = Server::start(&folder, &["--call-seconds", "2.5"]);
    let mut first_seen = Value::Null;
    eventually("there is a fault", || {
        first_seen = server.json("player.json?id=1")["faults"][0]["replay"].clone();
        !first_seen.is_null()
    });
    let first_game = server.json(&format!("replay.json?id={first_seen}"));
    let board = server.finished();
    assert_eq!(board["played"], 3 * 98);
    let keys = ["name", "rank", "score", "wins", "forfeits", "provisional"];
    let row = |at: usize| Value::from_iter(keys.map(|key| board["standings"][at][key].clone()));
    assert_eq!(row(0), json!(["</script>", 1, 1.0, 98, 0, false]));
    assert_eq!(row(1), json!(["<b>x</b>", 2, 0.0, 0, 98, false]));

    let page = server.json("player.json?id=1");
    let fault = &page["faults"][0];
    assert_eq!(
        json!([fault["kind"], fault["line"], fault["times"]]),
        json!(["exception", 3, 98])
    );
    // However many games come after it, a link leads to the same one.
    assert_eq!(fault["replay"], first_seen);
    assert_eq!(
        server.json(&format!("replay.json?id={first_seen}")),
        first_game
    );
    // All zeros never sum to more than zero: two games with the house, and two forfeits.
    let cell = &page["grid"][6][6];
    assert_eq!(
        json!([cell["wins"], cell["losses"], cell["forfeits"]]),
        json!([0, 4, 2])
    );
    for form in ["html", "json"] {
        let replay = format!("replay.{form}?id={}", fault["replay"]);
        for path in [format!("lb.{form}"), format!("player.{form}?id=1"), replay] {
            let page = server.get(&path);
            assert!(page.contains("b>x") || page.contains("b&gt;x"), "{page}");
            assert!(
                !page.contains("SECRET") && !page.contains("KeyError"),
                "{path}"
            );
            assert!(form == "json" || !page.contains("<b>x"), "{path}");
        }
    }

    // Its author, who has the source, can get the cause.
    let record = server.get(&format!("replay.jsonl?id={}", fault["replay"]));
    assert!(!record.contains("SECRET"), "{record}");
    assert!(record.contains(r#""call_seconds":2.5"#), "{record}");
    folder.write("fault.jsonl", record);
    folder.write("mine.py", &fragile);
    let command = "replay fault.jsonl --player me --strategy mine.py --output table";
    let ran = folder.run(command);
    for words in [
        "the fault is reproduced",
        "raised an error at line 3",
        "KeyError: 'SECRET'",
    ] {
        assert!(ran.exits(1).stdout.contains(words), "{}", ran.stdout);
    }
    let viewed = folder.run("view fault.jsonl -o fault.html");
    assert!(!viewed.succeeds().stderr.contains("unfinished"));

    assert_eq!(server.delete(2, "</script>"), "SUCCESS");
    let board = server.json("lb.json");
    assert_eq!(
        json!([board["played"], board["standings"][0]["losses"]]),
        json!([98, 0])
    );
    assert!(server.get("player.html?id=2").contains("no such page"));

    // The fault and the games stay when the rival has left.
    let page = server.json("player.json?id=1");
    assert_eq!(page["faults"][0]["replay"], fault["replay"]);
    let rows = page["grid"].as_array().unwrap().iter();
    let cells = rows.flat_map(|row| row.as_array().unwrap());
    let linked: Vec<_> = cells.filter(|cell| !cell["replay"].is_null()).collect();
    assert!(!linked.is_empty());
    for cell in linked {
        let replay = server.json(&format!("replay.json?id={}", cell["replay"]));
        assert!(replay["game"]["moves"].is_array(), "{cell}");
    }
}

#[test]
fn the_first_page_says_how_to_enter_and_takes_no_uploads_without_a_roster() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    assert!(server.get("").contains(&format!("to port {}", server.port)));
    let upload = "PUT /api/players?team=4&name=a&file=a.py\nAuthorization: Bearer abcdefgh";
    server.api(upload, player("1")).is(403, "no roster");
    drop(server);

    folder.write("roster.csv", "syndicate,token\n4,abcdefgh");
    let server = Server::start(&folder, &["--roster", "roster.csv"]);
    assert!(server.get("").contains("under the key <code>token"));
    server
        .api(&upload.replace("a.py", "a.zip"), "PK")
        .is(422, "one Python file");
    server.api(upload, player("1")).is(200, r#""team":"4""#);
    assert_eq!(server.json("lb.json")["standings"][0]["syndicate"], 4);
}

#[test]
fn losing_the_scratch_folder_costs_no_player_anything() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    for scratch in folder.join("tmp").read_dir().unwrap() {
        std::fs::remove_dir_all(scratch.unwrap().path()).unwrap();
    }
    assert!(
        server
            .test(&player("1"), &player("1"))
            .starts_with("SUCCESS [")
    );
    assert!(folder.read("log").contains("starting new launchers"));
}
