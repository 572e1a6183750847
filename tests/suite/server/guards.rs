//! Who may do what on the site, how much of it, and how often.

use std::io::{Cursor, Write};

use serde_json::json;

use super::{Server, bidder};
use crate::support::Folder;

pub const FORM: &str = "Content-Type: application/x-www-form-urlencoded";
const UPLOAD: &str = "PUT /api/players?name=p&file=a.py";

fn with_roster(folder: &Folder, flags: &[&str]) -> Server {
    folder.write("roster.csv", "team,token\nOwls,owls-token\nRats,rats-token");
    Server::of_bids(
        folder,
        json!({}),
        &[&["--roster", "roster.csv"], flags].concat(),
    )
}

/// Signs in, and returns the `Cookie` header and the forms' key.
pub fn sign_in(server: &Server, form: &str) -> (String, String) {
    let page = server.http("GET /team.html", "");
    let cookie = page.between("set-cookie: ", ';');
    let key = page.between("?key=", '"');
    let head =
        format!("POST /sign-in?key={key}\nCookie: {cookie}\nOrigin: https://localhost\n{FORM}");
    let answer = server.http(&head, form);
    assert!(
        answer
            .is(303, "")
            .head
            .contains("; HttpOnly; SameSite=Lax; Secure")
    );
    let before = server.http(&format!("GET /team.html\nCookie: {cookie}"), "");
    before.is(200, "<h1>Sign in");
    let cookie = format!("Cookie: other=1; {}", answer.between("set-cookie: ", ';'));
    let home = answer.between("location: ", '\r');
    let page = server.http(&format!("GET /{home}\n{cookie}"), "");
    assert!(page.head.contains("no-store") && page.head.contains("x-frame-options: DENY"));
    (cookie, page.between("?key=", '"'))
}

#[test]
fn only_a_teams_own_pages_and_token_act_for_it() {
    let folder = Folder::new();
    let server = with_roster(&folder, &[]);
    let as_owls = |head: &str| format!("{head}\nAuthorization: Bearer owls-token");
    server.api(&as_owls(UPLOAD), bidder("0")).is(200, "Owls");
    let (owls, key) = sign_in(&server, "token=owls-token");
    let (rats, their_key) = sign_in(&server, "token=rats-token");
    let withdraw = |key: &str, headers: &str| {
        server.http(
            &format!("POST /withdraw?key={key}\n{FORM}\n{headers}"),
            "name=p&team=Owls",
        )
    };
    withdraw(&key, "").is(401, "signed out");
    withdraw("", &owls).is(403, "another site");
    withdraw(&their_key, &owls).is(403, "another site");
    withdraw(&key, &format!("{owls}\nSec-Fetch-Site: same-site")).is(403, "another site");
    withdraw(&their_key, &rats).is(404, "Rats has no player");
    server
        .http(&format!("POST /sign-in\n{FORM}"), "token=owls-token")
        .is(403, "another site");

    let delete = "DELETE /api/players?team=Owls&name=p";
    server
        .http(&format!("{delete}\n{owls}"), "")
        .is(401, "needs your team's token");
    server
        .http(&format!("{delete}\nAuthorization: Bearer rats-token"), "")
        .is(403, "not team Owls's");
    server
        .http(&as_owls(&format!("{delete}\nOrigin: http://localhost")), "")
        .is(403, "web pages");
    server.http("GET /api/team?team=Owls", "").is(401, "token");
    server
        .http("GET /replay.json?id=1&team=Owls", "")
        .is(401, "token");
    assert_eq!(server.json("lb.json")["standings"][0]["name"], "p");

    withdraw(&key, &owls).is(303, "");
    assert_eq!(server.json("lb.json")["standings"], json!([]));
    server
        .http(&format!("POST /sign-out?key={key}\n{owls}"), "")
        .is(303, "");
    withdraw(&key, &owls).is(401, "signed out");
}

#[test]
fn sizes_and_rates_are_refused_at_their_stated_limits() {
    let folder = Folder::new();
    let server = with_roster(&folder, &["--max-upload-mb", "1", "--max-per-hour", "3"]);
    let owls = format!("{UPLOAD}\nAuthorization: Bearer owls-token");
    // Not a byte of this body is ever sent.
    server
        .http(&format!("{owls}\nContent-Length: 1048577"), "")
        .is(413, "limit of 1 MB");
    folder.write("big.py", "#".repeat(8 << 20));
    let ran = server.submit(&folder, "big.py --name p --token owls-token");
    ran.exits(1).says("limit of 1 MB");
    let (cookie, key) = sign_in(&server, "token=owls-token");
    server
        .http(
            &format!("POST /upload?key={key}\n{cookie}"),
            vec![0; 8 << 20],
        )
        .is(413, "1 MB");

    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("a.py", zip::write::SimpleFileOptions::default())
        .unwrap();
    bomb.write_all(&vec![b'#'; (4 << 20) + 1]).unwrap();
    let bomb = bomb.finish().unwrap().into_inner();
    server
        .api(&owls.replace("a.py", "a.zip"), bomb)
        .is(422, "limit of 4 MB");
    server
        .api(&owls.replace("a.py", "a/.."), "x")
        .is(400, "such as player.py");
    let mut largest = bidder("0").into_bytes();
    largest.resize(1 << 20, b'#');
    server.api(&owls, largest).is(200, "id");
    server.api(&owls, "").is(429, "3 uploads an hour");
    server
        .api(&owls.replace("owls", "rats"), "")
        .is(400, "empty");

    let guess = |token: &str, address: &str| {
        let headers = format!("Authorization: Bearer {token}\nX-Forwarded-For: {address}");
        server.http(&format!("GET /api/team\n{headers}"), "")
    };
    for count in 0..30 {
        guess("mistyped", &format!("192.0.2.{count}, 192.0.2.99")).is(401, "not on the roster");
    }
    guess("owls-token", "192.0.2.99").is(429, "30 wrong tokens");
    guess("owls-token", "192.0.2.1").is(200, "Owls");
}

#[test]
fn with_no_roster_only_this_machines_own_names_reach_a_team() {
    let folder = Folder::new();
    let server = Server::of_bids(&folder, json!({}), &[]);
    let head = "GET /api/team?team=a\nHost: contest.example";
    server.http(head, "").is(403, "127.0.0.1 or localhost");
    server.http("GET /api/team?team=a", "").is(200, "players");
    for header in [
        "X-Forwarded-For: 192.0.2.1",
        "X-Forwarded-Host: a",
        "Forwarded: for=a",
        "Via: 1.1 a",
        "X-Real-IP: 192.0.2.1",
    ] {
        server
            .http(&format!("GET /api/team?team=a\n{header}"), "")
            .is(403, "proxy");
    }
    drop(server);
    let server = Server::of_bids(&folder, json!({}), &["--no-roster"]);
    server.http(head, "").is(200, "players");
}
