//! What staff do while the server runs, and that nobody else can.

use std::io::{Cursor, Read};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::guards::{FORM, sign_in};
use super::{Answer, Server, bidder};
use crate::support::{Folder, column, eventually, in_checkout};

const ROSTER: &str =
    "team,token,role\nOwls,Owls-token,\nRats,Rats-token,team\nBats,Bats-token,\n,staff-token,Staff";
const STAFF_CALLS: [&str; 11] = [
    "GET /api/staff?",
    "DELETE /api/holds?team=Rats&name=p",
    "PUT /api/extensions?team=Owls&until=2999-01-01T00:00Z",
    "DELETE /api/extensions?team=Owls",
    "PUT /api/deadline?until=2999-01-01T00:00Z",
    "DELETE /api/deadline?",
    "PUT /api/teams?team=Owls",
    "PUT /api/tokens?team=Owls",
    "PUT /api/exclusions?team=Rats",
    "DELETE /api/exclusions?team=Owls",
    "DELETE /api/players?team=Rats&name=p",
];
const STAFF_PAGES: [&str; 4] = [
    "staff.html?",
    "source?id=2",
    "export.zip?",
    "games.html?id=2",
];
const ACTS: [&str; 10] = [
    "remove",
    "release",
    "extend",
    "end-extension",
    "move-deadline",
    "remove-deadline",
    "add-team",
    "change-token",
    "exclude",
    "readmit",
];

/// A contest that Owls and Rats have entered, as players 1 and 2.
fn contest(folder: &Folder) -> Server {
    folder.write("roster.csv", ROSTER);
    let server = restart(folder);
    upload(&server, "Owls", "p", "1").is(200, "id");
    upload(&server, "Rats", "p", "0").is(200, "id");
    server
}

fn restart(folder: &Folder) -> Server {
    let flags = [
        "--roster",
        "roster.csv",
        "--deadline",
        "2999-05-01T09:00+10:00",
    ];
    Server::of_bids(folder, json!({}), &flags)
}

fn call(server: &Server, who: &str, request: &str) -> Answer {
    server.api(&format!("{request}\nAuthorization: Bearer {who}-token"), "")
}

fn upload(server: &Server, team: &str, name: &str, bid: &str) -> Answer {
    let head =
        format!("PUT /api/players?name={name}&file=a.py\nAuthorization: Bearer {team}-token");
    server.api(&head, bidder(bid))
}

fn summary(server: &Server) -> Value {
    call(server, "staff", "GET /api/staff").is(200, "").json()
}

#[test]
fn no_teams_token_or_cookie_reaches_any_route_or_form_of_the_staff() {
    let folder = Folder::new();
    let server = contest(&folder);
    let (cookie, key) = sign_in(&server, "token=Owls-token");
    let (staff_cookie, staff_key) = sign_in(&server, "token=staff-token");

    // Every route of the table must be one that this test knows, or one for teams or the public.
    let routes = std::fs::read_to_string(in_checkout("harness/src/server/site/routes.rs")).unwrap();
    let (_, for_staff) = routes.split_once("for staff alone").unwrap();
    for route in for_staff.split("\"/").skip(1) {
        let path = route.split('"').next().unwrap();
        let tried = STAFF_CALLS.iter().chain(&STAFF_PAGES);
        let is_tried = tried
            .clone()
            .any(|request| request.contains(&format!("{path}?")));
        assert!(is_tried || path == "act", "{path}");
    }

    for request in STAFF_CALLS {
        call(&server, "Owls", request).is(403, "");
        server.http(request, "").is(401, "");
        // The API takes no cookie, even the staff's.
        for cookie in [&cookie, &staff_cookie] {
            server.http(&format!("{request}\n{cookie}"), "").is(401, "");
        }
    }
    for page in STAFF_PAGES {
        let request = format!("GET /{page}");
        call(&server, "Owls", &request).is(403, "");
        server.http(&format!("{request}\n{cookie}"), "").is(403, "");
        server.http(&request, "").is(401, "");
        server
            .http(&format!("{request}\n{staff_cookie}"), "")
            .is(200, "");
    }
    for act in ACTS {
        let fields = format!("act={act}&team=Rats&name=p&until=2999-01-01+00:00&reason=x");
        let post = |key: &str, headers: &str| {
            server.http(&format!("POST /act?key={key}\n{FORM}\n{headers}"), &fields)
        };
        post(&key, &cookie).is(403, "only for staff");
        post(&staff_key, &cookie).is(403, "");
        post(&key, &staff_cookie).is(403, "another site");
        post(&staff_key, "Authorization: Bearer Owls-token").is(401, "");
    }
    let other = server.http(&format!("GET /team.html?team=Rats\n{cookie}"), "");
    other.is(200, "Team <bdi>Owls");
    call(&server, "Owls", "GET /api/team?team=Rats").is(403, "");
    upload(&server, "staff", "p", "1").is(403, "staff have no players");

    assert_eq!(summary(&server)["acts"], json!([]));
    assert_eq!(
        column(&server.finished()["standings"], "team"),
        json!(["Owls", "Rats"])
    );
}

#[test]
fn an_extension_opens_the_contest_to_one_team_and_it_is_final_only_after_that() {
    let folder = Folder::new();
    let server = contest(&folder);
    assert_eq!(summary(&server)["not_entered"], json!(["Bats"]));
    call(
        &server,
        "staff",
        &format!("PUT /api/deadline?until={}", Timestamp::now()),
    )
    .is(200, "done");
    assert_eq!(server.finished()["final"], true);

    // A `+` that is not escaped arrives as a space.
    call(
        &server,
        "staff",
        "PUT /api/extensions?team=bats&until=2999-01-01T09:00+10:00",
    )
    .is(200, "Bats");
    assert_eq!(server.json("lb.json")["final"], false);
    assert_eq!(folder.xadmin(&["export"]).json()["final"], false);
    let own = call(&server, "Bats", "GET /api/team").json();
    assert_eq!(
        json!([own["closed"], own["deadline"]]),
        json!([false, "2998-12-31T23:00:00Z"])
    );
    upload(&server, "Owls", "late", "1").is(409, "closed");
    call(&server, "Owls", "DELETE /api/players?name=p").is(409, "closed");

    // The same flags undo neither the extension nor the move.
    drop(server);
    let server = restart(&folder);
    upload(&server, "Owls", "late", "1").is(409, "closed");
    upload(&server, "Bats", "p", "1").is(200, "id");
    let soon = Timestamp::now() + SignedDuration::from_millis(200);
    call(
        &server,
        "staff",
        &format!("PUT /api/extensions?team=Bats&until={soon}"),
    )
    .is(200, "");
    eventually("the contest is final", || {
        server.json("lb.json")["final"] == true
    });
    upload(&server, "Bats", "q", "1").is(409, "closed");
    assert_eq!(summary(&server)["late_changes"], json!([]));

    call(&server, "staff", "DELETE /api/extensions?team=Bats").is(200, "");
    let summary = summary(&server);
    assert_eq!(summary["late_changes"][0]["team"], "Bats");
    assert_eq!(summary["acts"].as_array().unwrap().len(), 4);
    call(
        &server,
        "staff",
        "PUT /api/extensions?team=Bats&until=Friday",
    )
    .is(400, "a date, a time");
    call(
        &server,
        "staff",
        "PUT /api/extensions?team=Bets&until=2999-01-01T09:00",
    )
    .is(404, "Bats");
}

#[test]
fn an_entry_is_removed_after_the_deadline_with_a_reason_for_its_team_alone() {
    let folder = Folder::new();
    let server = contest(&folder);
    upload(&server, "Rats", "RUDE", "1").is(200, "id");
    server.finished();
    call(
        &server,
        "staff",
        &format!("PUT /api/deadline?until={}", Timestamp::now()),
    )
    .is(200, "");
    call(
        &server,
        "staff",
        "DELETE /api/players?team=Rats&name=RUDE&reason=its+%3Cname%3E",
    )
    .is(200, "");

    assert_eq!(
        column(&server.finished()["standings"], "name"),
        json!(["p", "p"])
    );
    assert_eq!(
        call(&server, "Rats", "GET /api/team").json()["removed"][0]["reason"],
        "its <name>"
    );
    let (cookie, _) = sign_in(&server, "token=Rats-token");
    server
        .http(&format!("GET /team.html\n{cookie}"), "")
        .is(200, "its &lt;name&gt;");
    call(&server, "staff", "GET /source?id=3").is(200, &bidder("1"));

    let games = call(&server, "Owls", "GET /games.json?id=1").json();
    let gone = games["rivals"].as_array().unwrap().last().unwrap();
    assert_eq!(json!([gone["id"], gone["has_left"]]), json!([3, true]));
    let replay = format!("GET /replay.html?id={}", gone["games"][0]["replay"]);
    assert!(
        !call(&server, "Owls", &replay)
            .is(200, "a removed player")
            .body
            .contains("RUDE")
    );
}

#[test]
fn teams_are_added_given_new_tokens_and_taken_out_of_the_standings() {
    let folder = Folder::new();
    let server = contest(&folder);
    let games = server.finished()["played"].clone();
    let as_holder_of = |server: &Server, token: &Value| {
        let head = format!(
            "GET /api/team\nAuthorization: Bearer {}",
            token.as_str().unwrap()
        );
        server.http(&head, "")
    };
    let added = call(&server, "staff", "PUT /api/teams?team=Cats").json()["token"].clone();
    call(&server, "staff", "PUT /api/teams?team=cats").is(409, "already");
    let (cookie, _) = sign_in(&server, "token=Owls-token");
    let changed = call(&server, "staff", "PUT /api/tokens?team=Owls").json()["token"].clone();
    server
        .http(&format!("GET /team.html\n{cookie}"), "")
        .is(200, "<h1>Sign in");
    call(
        &server,
        "staff",
        "PUT /api/exclusions?team=Rats&reason=copied",
    )
    .is(200, "");
    assert_eq!(
        column(&server.json("lb.json")["standings"], "team"),
        json!(["Owls"])
    );
    upload(&server, "Rats", "q", "1").is(409, "copied");

    drop(server);
    let server = restart(&folder);
    as_holder_of(&server, &added).is(200, "Cats");
    as_holder_of(&server, &changed).is(200, "Owls");
    call(&server, "Owls", "GET /api/team").is(401, "");
    let export = call(&server, "staff", "GET /export.zip").bytes;
    let mut export = zip::ZipArchive::new(Cursor::new(export)).unwrap();
    assert!(export.index_for_name("export/class/Owls/a.py").is_some());
    let mut standings = String::new();
    export
        .by_name("export/standings.csv")
        .unwrap()
        .read_to_string(&mut standings)
        .unwrap();
    assert!(
        standings.contains("Cats") && !standings.contains("Rats"),
        "{standings}"
    );

    // Its games were kept, so none is played again.
    call(&server, "staff", "DELETE /api/exclusions?team=Rats").is(200, "");
    assert_eq!(server.json("lb.json")["played"], games);

    drop(server);
    folder.write("roster.csv", ROSTER.replace("Rats,Rats-token,team\n", ""));
    let server = restart(&folder);
    assert_eq!(
        column(&server.json("lb.json")["standings"], "team"),
        json!(["Owls"])
    );
    assert!(
        !folder
            .xadmin(&["export"])
            .succeeds()
            .stdout
            .contains("Rats")
    );
}

#[test]
fn melburnia_has_staff_too() {
    let folder = Folder::new();
    let roster = folder.run("melburnia roster 2 --staff").stdout;
    folder.write("roster.csv", &roster);
    let token = |line: usize| roster.lines().nth(line).unwrap().split(',').nth(1).unwrap();
    let server = Server::start(&folder, &["--roster", "roster.csv"]);
    let add = |token: &str| {
        server.ask(json!({"cmd": "ADD", "syn": 1, "name": "p", "data": super::player("1"), "token": token}))
    };
    super::refused(&add(token(3)), "not syndicate 1's");
    assert_eq!(add(token(1)), "SUCCESS");

    let (cookie, key) = sign_in(&server, &format!("token={}", token(3)));
    let export = server.http(&format!("GET /export.zip\n{cookie}"), "").bytes;
    let export = zip::ZipArchive::new(Cursor::new(export)).unwrap();
    assert!(export.index_for_name("export/marks.csv").is_some());
    let remove = format!("POST /act?key={key}\n{FORM}\n{cookie}");
    server
        .http(&remove, "act=remove&team=1&name=p&reason=slow")
        .is(303, "");
    server
        .http(&format!("GET /staff.html\n{cookie}"), "")
        .is(200, "of syndicate 1: slow");
    assert_eq!(server.json("lb.json")["standings"], json!([]));
}
