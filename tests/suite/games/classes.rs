//! `run --class`: one hand-in stops no class, and none learns what staff keep secret.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::nim::{nim, player};
use crate::support::{Folder, Ran, with};

/// A method that checks no move, so `None` makes it raise a `TypeError`, and 0 takes nothing.
const CARELESS: &str = "def play(self, seat, move):
    self.left, self.turn = max(0, self.left - move), 1 - seat";

/// A folder with the game, and a class whose hand-ins have these names and turns.
fn class(game: &str, hand_ins: &[(&str, &str)]) -> Folder {
    let folder = nim(game);
    for (name, turn) in hand_ins {
        folder.write(&format!("class/{name}.py"), player(turn));
    }
    folder
}

fn play_class(folder: &Folder, more: Value, flags: &[&str]) -> Ran {
    let config = with(json!({"game": "./nim"}), more);
    folder.play(&config, &[&["--class", "class"], flags].concat())
}

fn seed_of(folder: &Folder, record: &str) -> Value {
    folder.events(record)[0]["start"]["config"]["seed"].clone()
}

#[test]
fn the_mover_is_held_and_the_rest_are_ranked_as_if_it_had_not_come() {
    let sound = [
        ("ash", "return 1"),
        ("oak", "return 3"),
        ("yew", "return 2"),
    ];
    let config = json!({"seed": 1, "rank_by": "points"});
    let folder = class(CARELESS, &sound);
    let without = play_class(&folder, config.clone(), &[]).json();

    folder.write(
        "class/elm.py",
        player("return None if view['left'] < 5 else 2"),
    );
    let ran = play_class(&folder, config.clone(), &["--record", "r.jsonl"]);
    let result = ran
        .says("held: \"elm\"")
        .says("TypeError")
        .exits(1)
        .result();
    assert_eq!(result["held"], json!(["elm"]));
    assert_eq!(result["standings"], without["standings"]);
    assert_eq!(result["games"], 6);

    let whole = folder.read("r.jsonl");
    folder.write("r.jsonl", folder.first_lines("r.jsonl", 9));
    let resumed = play_class(
        &folder,
        config.clone(),
        &["--record", "r.jsonl", "--resume"],
    );
    assert_eq!(
        (resumed.exits(1).result(), folder.read("r.jsonl")),
        (result.clone(), whole)
    );

    for (shard, record) in [("1/2", "1.jsonl"), ("2/2", "2.jsonl")] {
        play_class(
            &folder,
            config.clone(),
            &["--shard", shard, "--record", record],
        )
        .succeeds();
    }
    assert_eq!(
        folder.run("merge 1.jsonl 2.jsonl").exits(1).result(),
        result
    );
    folder.run("view r.jsonl").succeeds();
}

#[test]
fn a_game_that_breaks_on_no_move_holds_its_whole_table() {
    let game = format!(
        "{CARELESS}\n    self.idle = 0 if move else self.idle + 1\nidle = 0\n\
         def view(self, seat):\n    assert self.idle < 2"
    );
    let hand_ins = [
        ("ash", "return 1"),
        ("elm", "return 0"),
        ("fir", "return 0"),
        ("oak", "return 3"),
    ];
    let result = play_class(&class(&game, &hand_ins), json!({}), &[])
        .exits(1)
        .result();
    assert_eq!(result["held"], json!(["elm", "fir"]));
    assert_eq!(result["standings"].as_array().unwrap().len(), 2);
}

#[test]
fn in_a_knockout_the_others_at_a_broken_table_go_on() {
    let game = format!("{CARELESS}\nknockout = {{'ranks': 1}}");
    let folder = class(
        &game,
        &[("ash", "pass"), ("elm", "return 3"), ("oak", "return 3")],
    );
    let result = play_class(&folder, json!({}), &[]).exits(1).result();
    assert_eq!(
        result,
        json!({"winners": [["elm"], ["oak"]], "held": ["ash"]})
    );
}

#[test]
fn listed_players_stop_at_a_break_and_the_mover_is_named() {
    let folder = nim(CARELESS);
    folder.write("odd.py", player("pass"));
    let ran = folder.play(&super::nim::config("league", &["one", "odd.py"]), &[]);
    ran.exits(3).says("move … by \"b\"");
}

#[test]
fn a_class_gets_a_secret_seed_that_lasts_through_resuming_and_shards() {
    let folder = class("", &[("ash", "return 1"), ("oak", "return 1")]);
    let first = play_class(&folder, json!({}), &["--record", "a.jsonl"]);
    let seed = seed_of(&folder, "a.jsonl");
    first.succeeds().says(&format!("--seed {seed}"));
    play_class(&folder, json!({}), &["--record", "b.jsonl"]).succeeds();
    assert!(seed != 0 && seed != seed_of(&folder, "b.jsonl"));

    let whole = folder.read("a.jsonl");
    folder.write("a.jsonl", folder.first_lines("a.jsonl", 2));
    play_class(&folder, json!({}), &["--record", "a.jsonl", "--resume"]).succeeds();
    assert_eq!(folder.read("a.jsonl"), whole);

    for (shard, record) in [("1/2", "1.jsonl"), ("2/2", "2.jsonl")] {
        play_class(&folder, json!({}), &["--shard", shard, "--record", record]).succeeds();
    }
    folder.run("merge 1.jsonl 2.jsonl").succeeds();
    assert_eq!(
        folder.read("config.seed").trim(),
        seed_of(&folder, "1.jsonl").to_string()
    );
    let mode = folder
        .join("config.seed")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o077, 0);

    play_class(&folder, json!({"seed": 0}), &["--record", "c.jsonl"]).succeeds();
    assert_eq!(seed_of(&folder, "c.jsonl"), 0);
}

#[test]
fn a_students_own_page_shows_nothing_of_a_private_variant() {
    let game = "options = {'stones': 7, 'map': 'common'}
def __init__(self, seats, options, rng):
    self.left, self.turn, self.count, self.map = 2, 0, seats, options['map']
def view(self, seat):
    return self.map";
    let nosy = "return 1 if view == 'common' else {}[view]";
    let folder = class(game, &[("ash", "return 1"), ("elm", nosy)]);
    let variants = json!({"variants": [{}, {"map": "STAFFONLY"}]});
    play_class(&folder, variants, &["--record", "r.jsonl"]).succeeds();
    assert_eq!(folder.games("r.jsonl").len(), 4);
    let page = |flags: &[&str]| {
        let ran = folder.xadmin(&[&["view", "r.jsonl", "-o", "-"], flags].concat());
        ran.succeeds().stdout.clone()
    };
    assert!(page(&[]).contains("STAFFONLY"));
    for student in ["ash", "elm"] {
        let own = page(&["--player", student]);
        assert!(!own.contains("STAFFONLY") && !own.contains("\"line\":4"));
        assert!(own.contains("common"));
    }
}

#[test]
fn a_player_that_does_not_load_forfeits_even_if_it_is_never_called() {
    let folder = class("", &[("ash", "return 1")]);
    folder.write("class/elm/notes.txt", "nothing to play");
    folder.write("class/oak.py", "import no_such_module\n");
    let flags = ["--record", "r.jsonl", "--resume"];
    let result = play_class(&folder, json!({"seed": 1}), &flags).json();
    let rows = result["standings"].as_array().unwrap();
    let results: Vec<Value> = rows
        .iter()
        .map(|row| json!([row["name"], row["wins"], row["forfeits"]]))
        .collect();
    let expected = json!([["ash", 4, 0], ["elm", 0, 4], ["oak", 0, 4]]);
    assert_eq!(json!(results), expected);

    folder.write("r.jsonl", folder.first_lines("r.jsonl", 7));
    assert_eq!(
        play_class(&folder, json!({"seed": 1}), &flags).json(),
        result
    );
    folder.run("view r.jsonl").succeeds();
}
