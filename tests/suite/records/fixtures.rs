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

pub fn fixture(file: &str) -> String {
    let path = in_checkout("tests/records/v1").join(file);
    path.to_str().unwrap().to_owned()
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
fn version_1_faults_are_reproduced() {
    for name in NAMES {
        let ran = Folder::new().xadmin(&["replay", &fixture(&format!("{name}.jsonl"))]);
        let summary: Value = serde_json::from_str(&ran.exits(1).stdout).unwrap();
        assert_eq!(summary["strategy_changed"], false, "{name}");
        let [old, new] = ["recorded", "new"].map(|it| &summary["findings"][0][it]["fault"]);
        assert!(old["kind"].is_string(), "{name}");
        assert_eq!((&old["kind"], &old["log"]), (&new["kind"], &new["log"]));
    }
}

#[test]
fn version_1_configurations_still_give_their_results() {
    for name in NAMES {
        let ran = Folder::new().xadmin(&["run", &fixture(&format!("{name}.json"))]);
        assert_eq!(ran.json(), result(name), "{name}");
    }
}

#[test]
fn version_1_leagues_are_merged() {
    for name in ["tsuro-league", "melburnia-league"] {
        let ran = Folder::new().xadmin(&["merge", &fixture(&format!("{name}.jsonl"))]);
        assert_eq!(ran.json(), result(name), "{name}");
    }
}

#[test]
fn version_1_is_viewed() {
    let folder = Folder::new();
    for name in NAMES {
        let (record, page) = (fixture(&format!("{name}.jsonl")), format!("{name}.html"));
        folder.xadmin(&["view", &record, "-o", &page]).succeeds();
        let page = folder.read(&page);
        assert!(
            page.contains("giving up") || page.contains("forging a tile"),
            "{name}"
        );
    }
}
