//! A league's games are kept by their contents.

use super::*;
use crate::support::{Folder, without_times};

/// A player that draws its moves from its seed. No two numbers give the same source.
fn hand_in_of(folder: &Folder, name: &str, number: usize) {
    let source = player(&format!(
        "import random; return random.choice(legal + legal[:{number}])"
    ));
    folder.write(&format!("class/{name}/player.py"), source);
}

fn league_of(config: Value, hand_ins: usize) -> Folder {
    let part = json!({"name": "rank", "league": "house.json", "marks": [[1, 3], [3, 2], [5, 1]]});
    let folder = course(json!({"parts": [part]}));
    folder.write("house.json", config.to_string());
    for number in 0..hand_ins {
        hand_in_of(&folder, &format!("s{number}"), number);
    }
    folder
}

/// Marks the class, and returns how many games that took.
fn games_played(folder: &Folder, words: &str) -> usize {
    let ran = mark(folder, words);
    let count = ran
        .succeeds()
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("played "));
    count.map_or(0, |rest| rest.split(' ').next().unwrap().parse().unwrap())
}

#[test]
fn a_late_hand_in_plays_only_its_own_games_and_a_copy_plays_one() {
    let folder = league_of(json!({"game": "connect-four"}), 5);
    assert_eq!(games_played(&folder, "class"), 20);
    assert_eq!(games_played(&folder, "class"), 0);
    hand_in_of(&folder, "a-first", 5);
    assert_eq!(games_played(&folder, "class"), 10);
    hand_in_of(&folder, "twin", 2);
    assert_eq!(games_played(&folder, "class"), 1);
    let result = mark(&folder, "class").json();
    let [original, twin] = [3, 6].map(|row| &result["students"][row]);
    assert_eq!(
        (&original["id"], &twin["id"]),
        (&json!("s2"), &json!("twin"))
    );
    assert_eq!(original["total"], twin["total"]);

    let before = figures(&folder);
    folder.write("class/s0/README.md", "# Ours");
    assert_eq!(games_played(&folder, "class"), 10);
    assert_eq!(figures(&folder), before);
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn in_a_capped_league_or_at_a_larger_table_it_plays_no_more_than_its_share() {
    for (config, laps, seats) in [
        (json!({"game": "connect-four", "max_games": 29}), 3, 2),
        (
            json!({"game": "fish", "format": "league", "rounds": 2, "options": {"table_size": 3}}),
            2,
            3,
        ),
    ] {
        let folder = league_of(config, 8);
        assert_eq!(games_played(&folder, "class"), laps * 8);
        hand_in_of(&folder, "late", 8);
        assert_eq!(games_played(&folder, "class"), laps * seats);
    }
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn shards_in_any_order_give_the_marks_of_one_machine() {
    let folder = course_of(&["sums", "house", "rank"]);
    for (number, name) in ["ash", "elm", "fir", "oak"].into_iter().enumerate() {
        hand_in_of(&folder, name, number);
        folder.write(&format!("class/{name}/main.py"), SUMS);
    }
    mark(&folder, "class --out whole").succeeds();
    for shard in ["3/3", "1/3", "3/3", "2/3"] {
        mark(&folder, &format!("class --shard {shard}")).succeeds();
    }
    assert!(!folder.join("marks/marks.csv").exists());
    let ran = mark(&folder, "class");
    assert!(
        !ran.succeeds()
            .says("; 0 had tests")
            .stderr
            .contains("played")
    );
    for file in ["marks.csv", "tests.csv", "report.html", "feedback/elm.html"] {
        let read = |out: &str| without_times(&folder.read(&format!("{out}/{file}")));
        assert!(read("whole") == read("marks"), "{file}");
    }
}
