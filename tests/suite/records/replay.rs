//! `xadmin replay`, which puts a record's calls to a strategy again.

use std::fs;

use serde_json::{Value, json};

use super::fixtures::fixture;
use crate::support::{Folder, Ran, has_facts, players, run};

fn replay(record: &str, flags: &[&str]) -> Ran {
    Folder::new().xadmin(&[&["replay", &fixture(record)], flags].concat())
}

fn verdicts(summary: &Value) -> Vec<&str> {
    let findings = summary["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| finding["verdict"].as_str().unwrap())
        .collect()
}

/// Writes a Melburnia strategy that plays `value` everywhere.
fn write_strategy(folder: &Folder, file: &str, value: &str) {
    let source = format!(
        "import random, time\nclass Player:\n    def take_turn(self, data, victory):\n        \
         turn = len(data[victory[1]]) // 2 + 1\n        value = {value}\n        \
         return {{column: value for column in data}}\n"
    );
    folder.write(file, source);
}

/// Records `r.jsonl`: one game of `mine.py`, as "a".
fn record(value: &str) -> Folder {
    let folder = Folder::new();
    write_strategy(&folder, "mine.py", value);
    let players = players(&["mine.py", "random"]);
    let config = json!({"game": "melburnia", "max_games": 1, "players": players});
    folder.play(&config, &["--record=r.jsonl"]).succeeds();
    folder
}

#[test]
fn a_random_strategy_gets_its_seed_again() {
    let folder = record("random.random()");
    for player in ["a", "b"] {
        assert_eq!(
            folder
                .xadmin(&["replay", "r.jsonl", "--player", player])
                .json(),
            json!({"player": player, "games": [1], "calls": 10, "strategy_changed": false,
                   "passed": true, "findings": []})
        );
    }
}

#[test]
fn the_first_ejection_is_the_default() {
    let ran = replay("tsuro-knockout.jsonl", &["--output=table"]);
    let shown = &ran.exits(1).stdout;
    let expected = [
        "game 1, turn 1: the fault is reproduced\n  call      [\"take-turn\",",
        "made an illegal move",
        "| forging a tile",
        "\"forger\" … game 1 … 3 of 4 calls",
    ];
    assert!(
        expected.iter().all(|words| has_facts(shown, words)),
        "{shown}"
    );
}

#[test]
fn a_knockout_player_is_first_given_its_earlier_games() {
    let found = replay("tsuro-knockout.jsonl", &["--player=weary"])
        .exits(1)
        .result();
    assert_eq!(found["games"], json!([1, 3]));
    let finding = &found["findings"][0];
    assert_eq!(
        (&finding["game"], &finding["new"]),
        (&json!(3), &finding["recorded"])
    );

    let first_game = replay("tsuro-knockout.jsonl", &["--player=weary", "--game=1"]);
    assert_eq!(first_game.json()["games"], json!([1]));
}

#[test]
fn a_failed_farewell_is_put_again_with_the_same_news() {
    let folder = Folder::new();
    let rude = fixture("rude.py");
    // Joint winners with no game, a final, and two rounds.
    for count in [2, 3, 6] {
        let record = format!("{count}.jsonl");
        let config = players(&vec![&*rude; count]);
        let result = folder.play(&config, &["--record", &record]).json();
        for name in result["cheaters"].as_array().unwrap() {
            let ran = folder.xadmin(&["replay", &record, "--player", name.as_str().unwrap()]);
            let finding = &ran.exits(1).result()["findings"][0];
            assert_eq!(finding["call"][0], "end-of-tournament");
            assert_eq!(finding["new"], finding["recorded"]);
        }
    }
    let mended = folder.run("replay 6.jsonl --strategy=third-s");
    assert_eq!(verdicts(&mended.json()), ["mended"]);
}

#[test]
fn a_mended_strategy_passes() {
    let folder = record("0.0 if turn < 3 else 1 / 0");
    write_strategy(&folder, "mine.py", "0");
    let ran = folder.run("replay r.jsonl");
    let found = ran.says("its hash has changed").json();
    assert_eq!(
        (verdicts(&found), &found["calls"]),
        (vec!["mended"], &json!(3))
    );
    assert_eq!(
        found["findings"][0]["recorded"]["fault"]["kind"],
        "exception"
    );
}

#[test]
fn a_new_reply_is_judged_by_the_rules() {
    let folder = record("0.0");
    let ask = |value, flags: &[&str]| {
        write_strategy(&folder, "new.py", value);
        let arguments = ["replay", "r.jsonl", "--player=a", "--strategy=new.py"];
        folder
            .xadmin(&[&arguments, flags].concat())
            .exits(1)
            .result()
    };
    let value = "{2: 1.5, 4: 2.5, 6: 'six'}.get(turn, 0.0)";
    let found = ask(value, &[]);
    assert_eq!(
        (verdicts(&found), &found["findings"][0]["turn"]),
        (vec!["differs"], &json!(2))
    );

    let found = ask(value, &["--keep-going"]);
    assert_eq!(verdicts(&found), ["differs", "differs", "fails"]);
    let refused = &found["findings"][2]["new"];
    assert!(refused["reply"].is_object() && refused["fault"]["reason"].is_string());

    assert_eq!(ask("(", &[])["findings"][0]["new"]["fault"]["kind"], "load");
}

#[test]
fn debug_lifts_the_limits_and_shows_the_output() {
    let folder = record("0.0");
    let hasty = folder
        .read("r.jsonl")
        .replace(r#""call_seconds":3.0"#, r#""call_seconds":0.01"#);
    folder.write("r.jsonl", hasty);
    write_strategy(
        &folder,
        "mine.py",
        "print('turn', turn) or time.sleep(turn == 1) or 0.0",
    );
    let arguments = ["replay", "r.jsonl", "--player=a", "--debug"];
    let limited = folder.xadmin(&arguments[..3]);
    assert_eq!(
        limited.exits(1).result()["findings"][0]["new"]["fault"]["kind"],
        "timeout"
    );
    assert!(!limited.stderr.contains("turn 1"));
    folder
        .xadmin(&arguments)
        .succeeds()
        .says("turn 1\n")
        .says("turn 10\n");
}

#[test]
fn a_breakpoint_reads_our_input_under_debug_and_says_so_otherwise() {
    let folder = record("turn == 3 and breakpoint() or 0.0");
    assert!(folder.read("r.jsonl").contains("xadmin replay --debug"));
    let debug = |typed| run(folder.command(&["replay", "r.jsonl", "--debug"]), typed);
    let ran = debug("p turn * 111\nc\n");
    assert_eq!(
        verdicts(&ran.says("(Pdb) 333").exits(0).result()),
        ["mended"]
    );
    assert!(debug("q\n").exits(1).stdout.contains("in the debugger"));
}

#[test]
fn what_a_run_hid_from_a_strategy_does_not_change_its_hash() {
    for own in [".", "mine.py"] {
        let folder = Folder::new();
        let entry = (own == ".").then_some("mine.py");
        write_strategy(&folder, "bot/mine.py", "0.0  # unlike rival.py");
        write_strategy(&folder, "bot/rival.py", "1.0");
        write_strategy(&folder, "bot/old/first.py", "2.0");
        let mut players = players(&[own, "rival.py", "old"]);
        if let Some(entry) = entry {
            players[0]["entry"] = entry.into();
        }
        let config = json!({"game": "melburnia", "max_games": 3, "players": players});
        folder.write("bot/league.json", config.to_string());
        let ran = folder.run("run bot/league.json --record=r.jsonl");
        ran.succeeds();
        let has_changed = || {
            let ran = folder.run("replay r.jsonl --player=a --game=1");
            ran.json()["strategy_changed"] == true
        };
        assert!(!has_changed(), "{own}");
        write_strategy(&folder, "bot/mine.py", "0.0");
        assert!(has_changed(), "{own}");
    }
}

#[test]
fn the_strategy_is_found_where_it_was_or_beside_the_record() {
    let folder = record("0.0");
    fs::create_dir_all(folder.join("bots/far")).unwrap();
    for file in ["mine.py", "config.json"] {
        fs::rename(folder.join(file), folder.join("bots").join(file)).unwrap();
    }
    folder
        .run("run bots/config.json --record=bots/far/r.jsonl")
        .succeeds();
    let replay = |record| folder.xadmin(&["replay", record, "--player=a"]);
    replay("bots/far/r.jsonl").succeeds();
    fs::rename(folder.join("bots/mine.py"), folder.join("bots/far/mine.py")).unwrap();
    replay("bots/far/r.jsonl").succeeds();
    replay("r.jsonl")
        .exits(2)
        .says("mine.py")
        .says("--strategy");
}

#[test]
fn a_choice_that_the_record_cannot_meet_is_explained() {
    let cases: [(&str, &[&str], &str); 7] = [
        (
            "tsuro-league.jsonl",
            &["--player=froger"],
            r#"did you mean "forger""#,
        ),
        ("tsuro-league.jsonl", &["--game=5"], "no game 5"),
        ("tsuro-league.jsonl", &["--player=two"], "with --game: "),
        ("tsuro-knockout.jsonl", &["--game=0"], "no game 0"),
        (
            "tsuro-knockout.jsonl",
            &["--game=2", "--player=one"],
            "not … game 2",
        ),
        ("tsuro-league.json", &[], "not a tournament record"),
        ("absent.jsonl", &[], "cannot read"),
    ];
    for (record, flags, why) in cases {
        replay(record, flags).exits(2).says(why);
    }
    let ran = record("0.0").run("replay r.jsonl");
    ran.exits(2).says(r#"with --player: "a", "b""#);
}
