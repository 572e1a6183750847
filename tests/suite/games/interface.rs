//! What each part of the interface for plugin games promises.

use serde_json::{Value, json};

use super::nim::{LEGAL, config, nim, player, write_nim};
use crate::support::{Folder, column, has_facts, in_checkout, with};

/// The methods of a game in which both name a number at once, and each scores its own.
const BIDS: &str = "def to_move(self):\n    return [0, 1] if self.left else []\n\
    def play(self, seat, move):\n    \
        if move not in (1, 2, 3): raise Illegal('bid one to three')\n    \
        if seat == 0: self.first = move\n    \
        else: self.bids, self.left = [self.first, move], 0\n\
    def scores(self):\n    return self.bids";

fn bidders(more: &str) -> Folder {
    let folder = nim(more);
    folder.write("three.py", player("return 3"));
    folder.write("bad.py", player("return 9"));
    folder
}

#[test]
fn a_fault_ends_the_game_once_its_turn_is_finished() {
    let folder = bidders(BIDS);
    let result = |strategies: &[&str]| folder.play(&config("single", strategies), &[]).json();
    let scores = json!({"a": 1, "b": 3});
    assert_eq!(
        result(&["one", "three.py"]),
        json!({"winners": [["b"], ["a"]], "scores": scores})
    );
    // The second bid finds no first one, which is not held against the game.
    assert_eq!(
        result(&["bad.py", "one"]),
        json!({"winners": [["b"]], "cheaters": ["a"]})
    );
    assert_eq!(
        result(&["bad.py", "bad.py"]),
        json!({"winners": [], "cheaters": ["a", "b"]})
    );
}

#[test]
fn with_eject_the_others_play_on_and_without_it_they_tie() {
    let single = config("single", &["bad.py", "one", "one"]);
    let tied = bidders("seats = 3").play(&single, &[]).json();
    assert_eq!(tied, json!({"winners": [["b", "c"]], "cheaters": ["a"]}));
    let skips = "seats, first = 3, 0\ndef eject(self, seat):\n    self.first = 1\n\
                 def to_move(self):\n    return [self.turn or self.first] if self.left else []";
    let played = bidders(skips).play(&single, &[]).json();
    assert_eq!(played["winners"], json!([["b"], ["c"]]));
    assert_eq!(played["scores"], json!({"a": 0, "b": 1, "c": 0}));
}

#[test]
fn points_count_a_forfeit_as_nothing_and_leave_out_the_unfinished_game() {
    let folder = bidders(&BIDS.replace(
        "return self.bids",
        "return [10 * it for it in self.bids[::-1]]",
    ));
    folder.write("two.py", player("return 2"));
    let league = config("league", &["three.py", "two.py", "one", "bad.py"]);
    let result = folder
        .play(&with(league, json!({"rank_by": "points"})), &[])
        .json();
    assert_eq!(
        column(&result["standings"], "name"),
        json!(["c", "b", "a", "d"])
    );
    assert_eq!(
        column(&result["standings"], "points"),
        json!([25.0, 20.0, 15.0, 0.0])
    );

    let unscored = with(
        config("league", &["bad.py", "one"]),
        json!({"rank_by": "points"}),
    );
    let result = folder.play(&unscored, &[]).json();
    assert_eq!(column(&result["standings"], "name"), json!(["b", "a"]));
    assert_eq!(column(&result["standings"], "points"), json!([null, null]));
}

#[test]
fn a_listed_move_is_matched_as_json_and_played_as_the_games_own() {
    let folder = nim(
        "def legal(self, seat):\n    return [(1, {'a': 1, 'b': 2}), True]\n\
        def play(self, seat, move):\n    assert type(move) is tuple and type(move[0]) is int; self.left = 0",
    );
    folder.write("float.py", player("return [1.0, {'b': 2, 'a': 1}]"));
    let result = folder
        .play(&config("single", &["float.py", "one"]), &[])
        .json();
    assert!(result.get("cheaters").is_none());
    folder
        .play(&config("single", &["one", "one"]), &[])
        .says(r#"1 … legal … [[1,{"a":1,"b":2}],true]"#);
}

#[test]
fn arguments_reach_a_python_player_as_they_are() {
    let folder = nim("def call(self, seat):\n    return 'take-turn', [{'x': 1}, 'red']");
    folder.write(
        "strict.py",
        player("assert (view, legal) == ({'x': 1}, 'red'); return 1"),
    );
    let ran = folder.play(&config("single", &["strict.py", "strict.py"]), &[]);
    assert_eq!(ran.succeeds().stderr, "");
}

#[test]
fn a_number_that_arrives_in_pieces_is_one_move() {
    let folder = nim(
        "def play(self, seat, move):\n    self.left, self.move = 0, move\n\
                      def scores(self):\n    return [self.move, 0]",
    );
    folder.write_executable(
        "slow",
        "#!/bin/sh\nread call; printf 1; sleep 0.2; echo 2; read call",
    );
    let result = folder
        .play(&config("single", &["./slow", "one"]), &[])
        .json();
    assert_eq!(result["scores"]["a"], 12);
}

#[test]
fn a_move_that_no_record_could_hold_is_the_players_fault() {
    let folder = nim("def play(self, seat, move):\n    self.left -= 1");
    let deep = format!(
        "#!/bin/sh\nread call; echo '{}{}'; read call",
        "[".repeat(125),
        "]".repeat(125)
    );
    folder.write_executable("deep", deep);
    folder.write("long.py", player("return 'x' * 70000"));
    let ran = folder.play(
        &config("league", &["./deep", "long.py"]),
        &["--record", "r.jsonl"],
    );
    ran.succeeds().says("32 deep").says("64 KB");
    folder.run("view r.jsonl").succeeds();
}

#[test]
fn a_league_covers_every_variant_at_any_size_of_table() {
    let variants = "seats = (2, 3)\nvariants = [{'stones': it} for it in range(1, 7)]";
    let folder = nim(&format!("{variants}\n{LEGAL}"));
    let stones = |more: Value| {
        let _ = std::fs::remove_file(folder.join("r.jsonl"));
        let league = with(config("league", &["random"; 3]), more);
        folder.play(&league, &["--record", "r.jsonl"]).succeeds();
        let games = folder.games("r.jsonl");
        let count = |stones| {
            games
                .iter()
                .filter(|game| game["options"]["stones"] == stones)
                .count()
        };
        (
            games[0]["players"].as_array().unwrap().len(),
            [1, 2, 3, 4, 5, 6].map(count),
        )
    };
    assert_eq!(stones(json!({})), (3, [3; 6]));
    assert_eq!(stones(json!({"options": {"table_size": 2}})), (2, [6; 6]));
    assert_eq!(
        stones(json!({"options": {"stones": 2}})),
        (3, [0, 3, 0, 0, 0, 0])
    );
    assert_eq!(
        stones(json!({"variants": [{"stones": 1}, {"stones": 6}]})),
        (3, [3, 0, 0, 0, 0, 3])
    );
}

#[test]
fn a_check_of_a_strategy_reaches_every_variant() {
    for unlucky in 1..=6 {
        let folder = nim(&format!(
            "variants = [{{'stones': it}} for it in range(1, 7)]\n{LEGAL}\n\
             def __init__(self, seats, options, rng):\n    \
                 self.left, self.turn, self.count, self.first = 2, 0, 2, options['stones']\n\
             def view(self, seat):\n    return self.first"
        ));
        folder.write(
            "mine.py",
            player(&format!("return 1 // (view != {unlucky})")),
        );
        folder.run("check mine.py --game ./nim --games 12").exits(1);
    }
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line() {
    let folder = nim("def __init__(self, seats, options, rng):\n    raise Illegal('too few')");
    for (more, words) in [
        (
            json!({"options": {"stone": 1}}),
            "config.json:15: … \"stone\" … nim",
        ),
        (
            json!({"options": {"stones": "one"}}),
            "stones … number … \"one\"",
        ),
        (
            json!({"variants": [{"stone": 1}]}),
            "did you mean \"stones\"?",
        ),
        (json!({"rank_by": "point"}), "did you mean \"points\"?"),
        (
            json!({"format": "knockout"}),
            "no knockout … league … single",
        ),
        (
            json!({"format": "single", "rank_by": "points"}),
            "rank_by … league",
        ),
        (
            json!({"game": "melburnia", "variants": [{}]}),
            "variants … plugin game",
        ),
        (json!({}), "nim … 2 … {\"stones\":7} … too few"),
    ] {
        let league = with(config("league", &["one", "one"]), more);
        folder.play(&league, &[]).exits(2).says(words);
    }
}

#[test]
fn a_knockout_opens_gives_byes_in_turn_and_closes() {
    let rules = "knockout = {'ranks': 1, 'opening': ('start', [True]), 'closing': 'end'}";
    let folder = nim(rules);
    let failing = |method| {
        format!(
            "{}    def {method}(self, flag):\n        1 / 0\n",
            player("return 1")
        )
    };
    folder.write("rude.py", failing("start"));
    folder.write("sore.py", failing("end"));
    let knockout = config(
        "knockout",
        &["one", "rude.py", "one", "one", "one", "sore.py"],
    );
    let ran = folder.play(&knockout, &["--record", "r.jsonl"]);
    ran.says("\"b\" before … start");
    assert_eq!(
        ran.json(),
        json!({"winners": [["a"], ["d"]], "cheaters": ["b"]})
    );
    let tables: Value = folder
        .games("r.jsonl")
        .iter()
        .map(|game| game["players"].clone())
        .collect();
    assert_eq!(tables, json!([[0, 2], [3, 4], [0, 5], [0, 3]]));
    let replayed = folder.run("replay r.jsonl --output table");
    assert!(has_facts(
        &replayed.exits(1).stdout,
        "before … fault is reproduced"
    ));

    let ran = folder.play(&config("knockout", &["sore.py", "one"]), &[]);
    assert_eq!(
        ran.says("call end").json(),
        json!({"winners": [["b"]], "cheaters": ["a"]})
    );
}

#[test]
fn changed_rules_are_refused_by_resume_and_merge_but_not_by_view() {
    let folder = nim("");
    let league = config("league", &["one", "one"]);
    let shard = |index: u8| {
        let shard = format!("{index}/2");
        let record = format!("nim/{index}.jsonl");
        folder.play(
            &league,
            &["--shard", &shard, "--record", &record, "--resume"],
        )
    };
    shard(1).succeeds();
    folder.write("nim/result.json", &shard(1).stdout);
    folder.write("nim/league.json", league.to_string());
    shard(1).succeeds();
    folder.write("nim/piles.json", "[7]");
    shard(1).exits(2).says("./nim … changed");
    std::fs::remove_file(folder.join("nim/piles.json")).unwrap();
    write_nim(&folder, "# edited");
    shard(1).exits(2).says("./nim … changed");
    shard(2).succeeds();
    let merged = folder.run("merge nim/1.jsonl nim/2.jsonl");
    merged.exits(2).says("./nim … changed");

    folder
        .run("view nim/1.jsonl")
        .succeeds()
        .says("hash has changed");
    std::fs::remove_file(folder.join("nim/game.py")).unwrap();
    let viewed = folder.run("view nim/1.jsonl");
    viewed.succeeds().says("without the game's drawing");
    assert!(folder.read("nim/1.html").contains("could not be loaded"));
}

#[test]
fn the_games_in_the_manual_pass_the_check() {
    let pages = ["README.md", "docs/guides/write-a-game.md"]
        .map(|page| std::fs::read_to_string(in_checkout(page)));
    let pages = pages.map(Result::unwrap).concat();
    let blocks = pages
        .split("```python")
        .skip(1)
        .filter_map(|block| block.split_once('\n')?.1.split("```").next());
    let games: Vec<_> = blocks
        .filter(|block| block.contains("class Game"))
        .collect();
    assert_eq!(games.len(), 3);
    for game in games {
        let folder = Folder::new();
        folder.write("it/game.py", game);
        let report = folder.run("game check ./it --games 3").json();
        assert_eq!(report["steps"][1]["status"], "passed", "{report:#}");
    }
}

#[test]
fn a_long_and_deep_move_arrives_whole() {
    let folder = nim(
        "def play(self, seat, move):\n    self.left, self.move = 0, move\n\
                      def scores(self):\n    return [str(self.move).count('7'), 0]",
    );
    let deep = format!("return ['x' * 400, {}7{}]", "[".repeat(30), "]".repeat(30));
    folder.write("deep.py", player(&deep));
    let result = folder
        .play(&config("single", &["deep.py", "one"]), &[])
        .json();
    assert_eq!(result["scores"]["a"], 1);
}
