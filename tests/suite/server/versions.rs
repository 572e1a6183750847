//! Each version of the database. `version-1.json` is what the first release made of its own.

use serde_json::{Value, json};

use super::guards::sign_in;
use super::{Server, refused, restore, restore_version_1};
use crate::support::{Folder, column, in_checkout};

/// Whether `found` has all that `wanted` has. It may have more keys.
fn holds(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, inner)| holds(&found[key], inner)),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| holds(a, b))
        }
        _ => found == wanted,
    }
}

#[test]
fn a_version_1_database_is_copied_upgraded_and_finished_as_the_first_release_did() {
    let folder = Folder::new();
    let old = restore_version_1(&folder);
    let record = |id: u32| {
        let sql = "SELECT record FROM replays WHERE id = ?";
        let text: String = old.query_row(sql, [id], |row| row.get(0)).unwrap();
        (id, text.parse::<Value>().unwrap())
    };
    let replays = [1, 28].map(record);
    drop(old);

    let server = Server::start(&folder, &[]);
    let add = json!({"cmd": "ADD", "syn": 1, "name": "late", "data": "", "token": "first-token"});
    refused(
        &server.ask(add),
        "submissions closed at 2020-05-01 09:00+10:00",
    );
    assert!(folder.read("log").contains(r#"could not add "late""#));
    let delete = json!({"cmd": "DEL", "syn": 1, "name": "=up", "token": "first-token"});
    refused(&server.ask(delete), "submissions closed");
    assert!(!server.get("").contains("How to enter"));

    server.finished();
    let released = std::fs::read_to_string(in_checkout("tests/server/version-1.json")).unwrap();
    for (path, wanted) in released.parse::<Value>().unwrap().as_object().unwrap() {
        let found = server.json(path);
        assert!(holds(&found, wanted), "{path}: {found}");
    }
    for (id, mut record) in replays {
        record["players"] = json!([0, 1]);
        assert_eq!(server.json(&format!("replay.json?id={id}"))["game"], record);
    }
    let names = &server.json("replay.json?id=1")["names"];
    assert_eq!(*names, json!(["seeker", "=up"]));
    let page = server.get("replay.html?id=1");
    assert!(page.starts_with("<!doctype html>"));
    assert_eq!(folder.run("melburnia marks").json()["final"], true);

    let number = |file: &str, sql: &str| -> u32 {
        let database = rusqlite::Connection::open(folder.join("melburnia-data").join(file));
        database
            .unwrap()
            .query_row(sql, [], |row| row.get(0))
            .unwrap()
    };
    assert_eq!(number("melburnia.db.version-1", "PRAGMA user_version"), 1);
    let first_new = "SELECT min(id) FROM replays WHERE id > 28";
    assert_eq!(number("melburnia.db", first_new), 425);
}

#[test]
fn a_version_2_database_is_served_and_exported() {
    let folder = Folder::new();
    restore(&folder, "version-2.sql", "contest-data/contest.db");
    let before = folder.run("export --out before");
    assert_eq!(before.json()["final"], true);
    let standings = folder.read("before/standings.csv");
    insta::assert_snapshot!(standings.strip_prefix('\u{feff}').unwrap());

    // A second round shows that its uploads still play.
    let server = Server::of_bids(
        &folder,
        json!({"rounds": 2, "variants": [{"coins": 4}]}),
        &[],
    );
    let board = server.finished();
    assert_eq!(json!([board["final"], board["played"]]), json!([true, 72]));
    assert_eq!(board["standings"][0]["forfeits"], 0);
    let own = server.http("GET /api/team\nAuthorization: Bearer first-token", "");
    own.is(200, r#""team":"Owls""#).is(200, "practice output");
    let (cookie, key) = sign_in(&server, "token=first-token");
    server
        .http(&format!("GET /team.html\n{cookie}"), "")
        .is(200, "Submissions closed at");
    server
        .http(&format!("POST /upload?key={key}\n{cookie}"), "")
        .is(409, "closed");
}

#[test]
fn a_version_3_database_keeps_what_staff_have_done() {
    let folder = Folder::new();
    restore(&folder, "version-3.sql", "contest-data/contest.db");
    folder.xadmin(&["export"]).succeeds();
    let standings = folder.read("export/standings.csv");
    assert!(standings.contains("Owls,Owls,1,low,0.9028,7.111,329.0,13,3,2,0,2,0,no"));

    let server = Server::of_bids(&folder, json!({"variants": [{"coins": 4}]}), &[]);
    let board = server.finished();
    assert_eq!(
        column(&board["standings"], "team"),
        json!(["Owls", "2", "Foxes"])
    );
    let staff = server.http("GET /api/staff\nAuthorization: Bearer staff-token", "");
    staff
        .is(200, "an offensive name")
        .is(200, "2099-06-01")
        .is(200, "left the course");
}
