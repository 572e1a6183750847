//! What becomes of a team's uploads, faults and games over a term.

use serde_json::json;

use super::guards::{FORM, sign_in};
use super::{Answer, Server, bidder};
use crate::support::{Folder, column, eventually};

fn upload(server: &Server, team: &str, source: &str) -> Answer {
    server.api(
        &format!("PUT /api/players?team={team}&name=p&file=a.py"),
        source,
    )
}

#[test]
fn a_new_version_takes_the_place_of_the_old_only_if_it_passes() {
    let folder = Folder::new();
    let server = Server::of_bids(&folder, json!({}), &["--max-players", "1"]);
    let (cookie, key) = sign_in(&server, "team=a");
    let page = || server.http(&format!("GET /team.html\n{cookie}"), "");
    assert_eq!(upload(&server, "a", &bidder("0")).json()["id"], 1);
    // A second click changes nothing.
    assert_eq!(upload(&server, "a", &bidder("0")).json()["id"], 1);

    upload(&server, "a", &bidder("1 // 0")).is(422, "ZeroDivisionError");
    assert_eq!(
        column(&server.json("lb.json")["standings"], "id"),
        json!([1])
    );
    page().is(200, "version … stays in");

    assert_eq!(upload(&server, "a", &bidder("1")).json()["id"], 2);
    assert_eq!(
        column(&server.json("lb.json")["standings"], "id"),
        json!([2])
    );
    page().is(200, "newer version");

    server
        .http(
            &format!("POST /withdraw?key={key}\n{FORM}\n{cookie}"),
            "name=p",
        )
        .is(303, "");
    assert!(
        !page()
            .is(200, "since withdrawn")
            .body
            .contains("passed its trial")
    );
}

#[test]
fn an_upload_a_sign_in_and_a_form_outlast_a_restart_in_mid_trial() {
    let folder = Folder::new();
    folder.write("shared/readme", "");
    let flags = ["--allow-read", "shared"];
    let config = json!({"limits": {"load_seconds": 600}});
    let server = Server::of_bids(&folder, config.clone(), &flags);
    let (cookie, key) = sign_in(&server, "team=a");
    let go = folder.join("shared/go");
    let waits = format!(
        "import os, time\nwhile not os.path.exists({go:?}): time.sleep(0.02)\n{}",
        bidder("0")
    );
    let form = format!(
        "--x\r\nContent-Disposition: form-data; name=name\r\n\r\np\r\n\
         --x\r\nContent-Disposition: form-data; name=file; filename=a.py\r\n\r\n{waits}\r\n--x--\r\n"
    );
    let head =
        format!("POST /upload?key={key}\n{cookie}\nContent-Type: multipart/form-data; boundary=x");
    let attempt = server.http(&head, form).between("attempt.html?id=", '\r');
    drop(server);

    let server = Server::of_bids(&folder, config, &flags);
    let ask = || server.http(&format!("GET /api/attempts?team=a&id={attempt}"), "");
    ask().is(202, "attempt");
    server
        .http(&format!("GET /team.html\n{cookie}"), "")
        .is(200, "is being tried");
    folder.write("shared/go", "");
    eventually("the trial is over", || ask().status != 202);
    assert_eq!(ask().json()["id"], 1);
    server
        .http(
            &format!("POST /withdraw?key={key}\n{FORM}\n{cookie}"),
            "name=p",
        )
        .is(303, "");
    assert_eq!(server.json("lb.json")["standings"], json!([]));
    server.http("GET /sign-in", "").is(303, "");
}

#[test]
fn a_teams_faults_and_games_outlive_a_rival_and_are_its_own_to_watch() {
    let folder = Folder::new();
    folder.write("shared/readme", "");
    let server = Server::of_bids(
        &folder,
        json!({"options": {"table_size": 2}}),
        &["--allow-read", "shared"],
    );
    upload(&server, "a", &super::contest::fragile(&folder)).is(200, "id");
    server.finished();
    folder.write("shared/armed", "");
    upload(&server, "b", &bidder("0")).is(200, "id");
    server.finished();
    let faults = || server.json("api/team?team=a")["players"][0]["faults"].clone();
    let before = faults();

    let games = server.json("games.json?id=1&team=a");
    let against = &games["rivals"][1];
    assert_eq!(
        json!([against["id"], against["games"][0]["result"]]),
        json!([2, "lost"])
    );
    assert_eq!(
        server.json("games.json?id=2&team=b")["rivals"][1]["games"][0]["result"],
        "won"
    );
    let replay = format!("GET /replay.html?id={}", against["games"][0]["replay"]);
    assert!(
        !server
            .http(&format!("{replay}&team=b"), "")
            .is(200, "")
            .body
            .contains("SECRET")
    );
    server.http(&replay, "").is(404, "");
    server.http(&format!("{replay}&team=c"), "").is(404, "");
    server.http("GET /games.json?id=1&team=b", "").is(403, "");

    server
        .http("DELETE /api/players?team=b&name=p", "")
        .is(200, "");
    assert_eq!(faults(), before);
    server
        .http(
            &format!("GET /replay.html?team=a&id={}", before[0]["replay"]),
            "",
        )
        .is(200, "SECRET");
    server
        .http(&format!("{replay}&team=a"), "")
        .is(200, "SECRET");
}

#[test]
fn an_upload_is_not_renamed_to_an_entry_that_is_a_pattern() {
    let folder = Folder::new();
    let server = Server::of_bids(&folder, json!({}), &["--entry", "*.py"]);
    upload(&server, "a", &bidder("0")).is(200, "id");
    folder.run("export").succeeds();
    assert_eq!(folder.read("export/class/a/a.py"), bidder("0"));
}
