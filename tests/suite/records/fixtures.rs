//! Records that earlier releases wrote. A failure here is mended in the code, never in the files.

use std::fs;

use serde_json::Value;
use xadmin::game::Game;
use xadmin::record::{Event, Reader, retrace};

use crate::support::{Folder, in_checkout};

const NAMES: [&str; 4] = [
    "tsuro-knockout",
    "tsuro-league",
    "melburnia-league",
    "melburnia-single",
];
const VERSION_2: [&str; 2] = ["bids-knockout", "bids-league"];
const VERSION_3: &str = "heap-league";

pub fn fixture(file: &str) -> String {
    let is_second = VERSION_2.iter().any(|name| file.starts_with(name));
    let folder = if file.starts_with(VERSION_3) {
        "tests/records/v3"
    } else if is_second {
        "tests/records/v2"
    } else {
        "tests/records/v1"
    };
    in_checkout(folder).join(file).to_str().unwrap().to_owned()
}

fn every_name() -> impl Iterator<Item = &'static str> {
    NAMES.into_iter().chain(VERSION_2).chain([VERSION_3])
}

fn result(name: &str) -> Value {
    let record = fs::read_to_string(fixture(&format!("{name}.jsonl"))).unwrap();
    serde_json::from_str::<Value>(record.lines().last().unwrap()).unwrap()["end"].take()
}

#[test]
fn version_1_is_read_and_follows_the_rules() {
    for name in NAMES {
        let reader = Reader::open(fixture(&format!("{name}.jsonl")).as_ref()).unwrap();
        assert_eq!(reader.header.version, 1);
        let rules = Game::compiled(reader.header.config.rules.rulebook().unwrap());
        let events: Vec<_> = reader.map(Result::unwrap).collect();
        let mut ejections = 0;
        for event in &events {
            if let Event::Game(game) = event {
                retrace(&rules, game, |_, step| {
                    ejections += u32::from(step.result.is_err());
                    Ok(())
                })
                .unwrap();
            }
        }
        assert!(ejections > 0, "{name}");
        assert!(matches!(events.last(), Some(Event::End(_))), "{name}");
    }
}

#[test]
fn faults_are_reproduced() {
    for name in every_name() {
        let ran = Folder::new().xadmin(&["replay", &fixture(&format!("{name}.jsonl"))]);
        let summary = ran.exits(1).result();
        assert_eq!(summary["strategy_changed"], false, "{name}");
        let [old, new] = ["recorded", "new"].map(|side| &summary["findings"][0][side]["fault"]);
        assert!(old["kind"].is_string(), "{name}");
        assert_eq!((&old["kind"], &old["log"]), (&new["kind"], &new["log"]));
    }
}

#[test]
fn configurations_still_give_their_results() {
    for name in every_name() {
        let ran = Folder::new().xadmin(&["run", &fixture(&format!("{name}.json"))]);
        assert_eq!(ran.json(), result(name), "{name}");
    }
}

#[test]
fn leagues_are_merged() {
    for name in ["tsuro-league", "melburnia-league", "bids-league", VERSION_3] {
        let ran = Folder::new().xadmin(&["merge", &fixture(&format!("{name}.jsonl"))]);
        assert_eq!(ran.json(), result(name), "{name}");
    }
}

#[test]
fn unfinished_records_are_resumed() {
    let folder = Folder::new();
    for name in every_name() {
        let whole = fs::read_to_string(fixture(&format!("{name}.jsonl"))).unwrap();
        folder.write(
            "r.jsonl",
            whole.split_inclusive('\n').take(2).collect::<String>(),
        );
        let config = fixture(&format!("{name}.json"));
        let ran = folder.xadmin(&["run", &config, "--record", "r.jsonl", "--resume"]);
        assert_eq!(ran.json(), result(name), "{name}");
    }
}

#[test]
fn records_are_viewed() {
    let folder = Folder::new();
    for name in every_name() {
        let record = fixture(&format!("{name}.jsonl"));
        let page = format!("{name}.html");
        let ran = folder.xadmin(&["view", &record, "-o", &page]);
        assert!(!ran.succeeds().stderr.contains("note:"), "{}", ran.stderr);
        let page = folder.read(&page);
        assert!(
            page.contains("giving up") || page.contains("forging a"),
            "{name}"
        );
    }
}

/// Version 2 hashed a lone file's helpers apart from it, and a game's files in another way.
#[test]
fn an_unfinished_record_of_players_with_helpers_is_resumed() {
    let helped = in_checkout("tests/records/v2/helped");
    let whole = fs::read_to_string(helped.join("league.jsonl")).unwrap();
    let folder = Folder::new();
    folder.write(
        "r.jsonl",
        whole.split_inclusive('\n').take(3).collect::<String>(),
    );
    let config = helped.join("league.json");
    let resume = [
        "run",
        config.to_str().unwrap(),
        "--record",
        "r.jsonl",
        "--resume",
    ];
    folder.xadmin(&resume).succeeds();
    assert_eq!(folder.read("r.jsonl"), whole);
}
