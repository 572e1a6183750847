//! A contest of a plugin game with three seats, from its roster to its marks.

use std::io::Cursor;

use serde_json::{Value, json};

use super::guards::sign_in;
use super::{Server, bidder};
use crate::support::{Folder, column};

/// Returns a player that prints what it sees and fails, once `shared/armed` exists.
pub fn fragile(folder: &Folder) -> String {
    let armed = folder.join("shared/armed");
    bidder(&format!(
        "(print('SECRET', view) or {{}}['SECRET']) if __import__('os').path.exists({armed:?}) else 0"
    ))
}

#[test]
fn teams_enter_files_folders_and_zips_and_are_exported_for_marking() {
    let folder = Folder::new();
    let roster = folder.run("roster ../Owls 7 Zoë").stdout;
    let token = |line: usize| roster.lines().nth(line).unwrap().split(',').nth(1).unwrap();
    folder.write("roster.csv", &roster);
    let flags = ["--roster", "roster.csv", "--entry", "bot.py"];
    let building = [&flags[..], &["--build", "echo BID = 1 > made.py"]].concat();
    let server = Server::of_bids(&folder, json!({}), &building);
    let submit = |server: &Server, words: &str, line: usize| {
        server.submit(&folder, &format!("{words} --token {}", token(line)))
    };

    folder.write(
        "mine/bot.py",
        format!("from made import BID\n{}", bidder("BIT")),
    );
    let ran = submit(&server, "mine --team ../owls --name same", 1);
    ran.exits(1).says("NameError").says("bot.py, line 4");
    folder.write(
        "mine/bot.py",
        format!("from made import BID\n{}", bidder("BID")),
    );
    assert_eq!(submit(&server, "mine --name same", 1).json()["id"], 1);
    assert_eq!(submit(&server, "mine --name same", 1).json()["id"], 1);
    let ran = server.submit(&folder, "mine --name other --team 7");
    ran.exits(1).says("token; give it with --token");

    folder.write("lone.py", bidder("0"));
    let ran = submit(&server, "lone.py --team 07 --name same", 1);
    ran.exits(1).says("not team 7's");
    submit(&server, "lone.py --team 07 --name same", 2).succeeds();

    folder.write("bad.zip", "not a zip");
    let ran = submit(&server, "bad.zip --name z", 3);
    ran.exits(1).says("not a zip");
    let template = server.http("GET /template.zip", "").bytes;
    let files = zip::ZipArchive::new(Cursor::new(&template)).unwrap();
    assert!(files.index_for_name("player/bot.py").is_some());
    assert!(files.index_for_name("player/league.json").is_none());
    folder.write("template.zip", &template);
    submit(&server, "template.zip --name z", 3).succeeds();
    submit(&server, "lone.py --name spare", 3).succeeds();
    drop(server);

    // The entry and the build outlast their flags, and each player is built again.
    let server = Server::of_bids(&folder, json!({}), &[]);
    assert_eq!(server.finished()["played"], (4 + 5) * 12);
    submit(&server, "--withdraw --name spare", 3).succeeds();
    let board = server.finished();
    assert_eq!(board["played"], (3 + 3) * 12);
    assert_eq!(column(&board["standings"], "forfeits"), json!([0, 0, 0]));
    assert_eq!(board["standings"][2]["team"], "7");
    assert_eq!(board["standings"][2]["points"], 0.0);

    let practise = format!(
        "POST /api/practice?name=same&rival=2\nAuthorization: Bearer {}",
        token(1)
    );
    let replay = server.api(&practise, "").json()["replay"].clone();
    let page = format!(
        "GET /replay.json?id={replay}\nAuthorization: Bearer {}",
        token(1)
    );
    let answer = server.http(&page, "");
    answer
        .is(200, "same (team ../Owls)")
        .is(200, "same (team 7)");

    let exported = folder.xadmin(&["export"]);
    exported.says("provisional");
    assert_eq!(exported.json()["teams"][2]["id"], "7");
    assert_eq!(folder.read("export/class/7/bot.py"), bidder("0"));
    let mut league: Value = folder.read("contest.json").parse().unwrap();
    league["format"] = "league".into();
    folder.write("league.json", league.to_string());
    let part =
        json!({"name": "rank", "league": "league.json", "entry": "bot.py", "marks": [[3, 1]]});
    let assignment = json!({"build": "echo BID = 1 > made.py", "parts": [part]});
    folder.write("assignment.json", assignment.to_string());
    let whole = folder.run("mark assignment.json export");
    whole.exits(2).says("export/class");
    folder.run("mark assignment.json export/class").succeeds();
    let marks = folder.read("marks/marks.csv");
    let rows: Vec<_> = marks.lines().skip(1).collect();
    assert!(
        rows.len() == 3 && rows.iter().all(|row| row.ends_with(",1,1,")),
        "{marks}"
    );
}

#[test]
fn a_list_of_teams_that_is_taken_as_one_name_gets_a_note() {
    let roster = |teams: &[&str]| Folder::new().xadmin(&[&["roster"], teams].concat());
    for teams in [&["Owls,Foxes"][..], &["Owls,", "Foxes"], &["teams.csv"]] {
        let note = format!("{:?} … one team", teams[0]);
        roster(teams).succeeds().says(&note);
    }
    for teams in [&["Red Owls", "Foxes"][..], &["1"], &["3"]] {
        assert_eq!(roster(teams).succeeds().stderr, "");
    }
}

#[test]
fn a_team_is_answered_in_its_own_words_and_time() {
    let folder = Folder::new();
    let deadline = |time| ["--deadline", time];
    let server = Server::of_bids(
        &folder,
        json!({}),
        &deadline("2099-05-01T09:00[Asia/Tokyo]"),
    );
    folder.write("mine/new.py", bidder("0"));
    folder.write("mine/old.py", bidder("0"));
    let ran = server.submit(&folder, "mine --team a --name p");
    ran.exits(1).says("new.py or old.py");
    assert!(!ran.stderr.contains("\"entry\""), "{}", ran.stderr);
    let (cookie, _) = sign_in(&server, "team=a");
    let page = server.http(&format!("GET /team.html\n{cookie}"), "");
    let began: jiff::Timestamp = page.between("<time datetime=\"", '"').parse().unwrap();
    let in_tokyo = began + jiff::SignedDuration::from_hours(9);
    page.is(200, &format!(">{} JST</time>", in_tokyo.strftime("%F %R")));
    drop(server);

    // After the deadline nothing can be withdrawn either.
    let server = Server::of_bids(&folder, json!({}), &deadline("2020-05-01T09:00Z"));
    let ran = server.submit(&folder, "mine/new.py --team a --name p");
    assert!(
        !ran.exits(1)
            .says("2020-05-01")
            .stderr
            .contains("--withdraw")
    );
}

#[test]
fn a_team_sees_its_own_faults_and_nobody_sees_a_private_variant() {
    let folder = Folder::new();
    folder.write("shared/readme", "");
    let config = json!({"variants": [{"coins": 4}, {"coins": 987}], "rank_by": "points"});
    let server = Server::of_bids(&folder, config, &["--allow-read", "shared"]);
    let add = |team: &str, source: &str| {
        let head = format!("PUT /api/players?team={team}&name=p&file=a.py");
        server.api(&head, source).is(200, "id");
    };
    // A trial is under the game's own variants.
    add("b", &bidder("print('RIVAL') or 1 // (view['purse'] < 10)"));
    add("a", &fragile(&folder));
    server.finished();
    folder.write("shared/armed", "");
    add("c", &bidder("0"));
    let board = server.finished();
    let points: Vec<f64> = serde_json::from_value(column(&board["standings"], "points")).unwrap();
    assert!(points.is_sorted_by(|a, b| a >= b), "{board}");
    let hidden = &server.json("api/team?team=b")["players"][0]["faults"][0];
    let told = ["kind", "line", "turn", "replay", "cause", "output"].map(|key| &hidden[key]);
    assert_eq!(json!(told), json!(["exception", null, null, null, "", ""]));

    let practice = server.api("POST /api/practice?team=a&name=p&rival=1", "");
    let practice = practice.json()["replay"].as_i64().unwrap();
    let own = server.json("api/team?team=a");
    let fault = &own["players"][0]["faults"][0];
    assert!(
        fault["cause"]
            .as_str()
            .unwrap()
            .contains("KeyError: 'SECRET'")
    );
    for output in [
        &fault["output"],
        &own["players"][0]["practice"][0]["output"],
    ] {
        assert!(output.as_str().unwrap().starts_with("SECRET {"), "{own}");
    }
    let page = server.get(&format!("replay.html?team=a&id={}", fault["replay"]));
    assert!(page.contains("KeyError"));
    server
        .http(&format!("GET /replay.html?team=b&id={practice}"), "")
        .is(404, "no such page");

    for (team, words) in [("a", "KeyError"), ("b", "no more can be shown")] {
        let (cookie, _) = sign_in(&server, &format!("team={team}"));
        server
            .http(&format!("GET /team.html\n{cookie}"), "")
            .is(200, words);
    }
    server
        .http("GET /player.html?id=1", "")
        .is(200, ">private<");

    let mut paths = [
        "",
        "lb.json",
        "api/team",
        "player.html?id=2",
        "player.json?id=2",
    ]
    .map(String::from)
    .to_vec();
    for id in 1..=practice {
        paths.extend(["json", "jsonl"].map(|form| format!("replay.{form}?id={id}")));
    }
    paths.push(format!("replay.html?id={}", fault["replay"]));
    for (path, team) in paths
        .iter()
        .flat_map(|path| ["", "a", "c"].map(|team| (path, team)))
    {
        let joint = if path.contains('?') { '&' } else { '?' };
        let page = match team {
            "" => server.get(path),
            _ => server.get(&format!("{path}{joint}team={team}")),
        };
        let traces = [r#""coins":987"#, ": 987,", "[987,"];
        assert!(traces.iter().all(|trace| !page.contains(trace)), "{path}");
        assert!(
            !page.contains("RIVAL") && !page.contains("tests/games"),
            "{path}"
        );
        assert!(team == "a" || !page.contains("SECRET"), "{path}");
    }
}
