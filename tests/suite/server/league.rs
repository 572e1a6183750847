use serde_json::{Value, json};

use super::{Server, player, refused, restore_version_1};
use crate::support::Folder;

#[test]
fn a_league_is_played_out_shown_without_secrets_and_survives_a_kill() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    // It passes its trial, since the house never plays 777.
    let fragile = player("print('SECRET') or {}['SECRET'] if 777 in data[k] else 0");
    assert_eq!(server.add(1, "<b>x</b>", &fragile), "SUCCESS");
    assert_eq!(server.add(2, "</script>", &player("777")), "SUCCESS");
    drop(server);

    let server = Server::start(&folder, &[]);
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
    folder.write("fault.jsonl", record);
    folder.write("mine.py", &fragile);
    let command = "replay fault.jsonl --player me --strategy mine.py --output table";
    let ran = folder.xadmin(&Vec::from_iter(command.split(' ')));
    for words in [
        "the fault is reproduced",
        "raised an error at line 3",
        "KeyError: 'SECRET'",
    ] {
        assert!(ran.exits(1).stdout.contains(words), "{}", ran.stdout);
    }
    let viewed = folder.xadmin(&["view", "fault.jsonl", "-o", "fault.html"]);
    assert!(!viewed.succeeds().stderr.contains("unfinished"));

    assert_eq!(server.delete(1, "<b>x</b>"), "SUCCESS");
    let board = server.json("lb.json");
    assert_eq!(
        json!([board["played"], board["standings"][0]["wins"]]),
        json!([98, 0])
    );
    assert!(server.get("player.html?id=1").contains("no such page"));
}

#[test]
fn a_version_1_database_is_served_and_finished_after_its_deadline() {
    let folder = Folder::new();
    restore_version_1(&folder);
    let server = Server::start(&folder, &[]);
    let add = json!({"cmd": "ADD", "syn": 1, "name": "late", "data": "", "token": "first-token"});
    refused(
        &server.ask(add),
        "submissions closed at 2020-05-01 09:00+10:00",
    );
    assert!(folder.read("log").contains(r#"could not add "late""#));
    let delete = json!({"cmd": "DEL", "syn": 1, "name": "=up", "token": "first-token"});
    refused(&server.ask(delete), "submissions closed");

    let board = server.finished();
    assert_eq!(json!([board["final"], board["played"]]), json!([true, 294]));
    assert_eq!(board["standings"][0]["name"], "=up");
    assert_eq!(
        server.json("replay.json?id=1")["names"],
        json!(["seeker", "=up"])
    );
    assert!(
        server
            .get("replay.html?id=1")
            .starts_with("<!doctype html>")
    );
    let marks = folder.xadmin(&["melburnia", "marks"]).json();
    assert_eq!(marks["final"], true);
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
