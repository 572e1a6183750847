//! `xadmin check`, which tries a strategy step by step.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{FROZEN_C, SHELL_BOT, melburnia_player};
use crate::support::{Folder, TSURO_PLAYER, has_facts};

const MELBURNIA: &str = "--game melburnia --games 14";

/// Checks a strategy, and returns the steps. The report's verdict must agree with the exit status.
fn check(folder: &Folder, strategy: &str, flags: &str) -> Vec<Value> {
    let ran = folder.run(&format!("check {strategy} {flags}"));
    let report = ran.result();
    ran.exits(if report["passed"] == true { 0 } else { 1 });
    report["steps"].as_array().unwrap().clone()
}

fn failures(steps: &[Value]) -> Vec<&str> {
    let failed = steps.iter().filter(|step| step["status"] == "failed");
    failed.map(|step| step["step"].as_str().unwrap()).collect()
}

fn detail<'a>(steps: &'a [Value], name: &str) -> &'a str {
    let step = steps.iter().find(|step| step["step"] == name);
    step.unwrap()["detail"].as_str().unwrap()
}

/// Asserts that only this step fails, and returns what it says.
#[track_caller]
fn fails_at(folder: &Folder, strategy: &str, flags: &str, step: &str) -> String {
    let steps = check(folder, strategy, flags);
    assert_eq!(failures(&steps), [step], "{steps:#?}");
    detail(&steps, step).to_owned()
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_sound_strategy_passes_though_some_hands_have_no_legal_move() {
    let steps = check(&Folder::new(), "random", "--games 300");
    let names: Vec<_> = steps
        .iter()
        .map(|step| step["step"].as_str().unwrap())
        .collect();
    assert_eq!(
        names.join(" "),
        "load abi game playing-as others initial take-turn end-of-tournament \
         legality speed determinism"
    );
    assert_eq!(failures(&steps), [""; 0]);
    assert_eq!(detail(&steps, "initial"), "300 calls");
    assert!(detail(&steps, "legality").contains("with no legal move"));
    assert!(detail(&steps, "determinism").contains("20 games"));
}

#[test]
fn an_illegal_move_comes_with_its_rule_and_its_call() {
    let said = fails_at(&Folder::new(), "first-s", "--games 6", "legality");
    assert!(said.contains("legal moves: ") && said.contains("the call was [\"take-turn\","));
}

#[test]
fn the_wrong_game_gets_one_line_for_every_kind() {
    let folder = Folder::new();
    folder.compile_library("libmine.so", FROZEN_C);
    folder.write("mine.py", melburnia_player("pass"));
    folder.write_executable("bot", SHELL_BOT);
    for strategy in ["libmine.so", "mine.py", "./bot"] {
        let said = fails_at(&folder, strategy, "--game tsuro", "game");
        assert!(said.ends_with("--game melburnia"), "{said}");
    }
    folder.write("other.py", TSURO_PLAYER);
    let said = fails_at(&folder, "other.py", MELBURNIA, "game");
    assert!(said.ends_with("--game tsuro"), "{said}");
}

#[test]
fn a_bad_library_gets_one_line() {
    let folder = Folder::new();
    let whole = fs::read(folder.compile_library("libfrozen.so", FROZEN_C)).unwrap();
    assert_eq!(
        failures(&check(&folder, "libfrozen.so", MELBURNIA)),
        [""; 0]
    );
    folder.write("libcut.so", &whole[..whole.len() / 2]);
    folder.compile_library("libplain.so", "int answer = 42;");
    folder.compile_library("libnext.so", &FROZEN_C.replace(r#"abi\":1"#, r#"abi\":2"#));
    let calls_nothing = "void absent(void); void later(void) { absent(); }";
    folder.compile_library("libloose.so", &format!("{FROZEN_C}{calls_nothing}"));
    for (library, step, words) in [
        ("libloose.so", "load", "undefined symbol: absent"),
        ("libcut.so", "load", "the library is truncated"),
        ("libplain.so", "load", "not an xadmin plugin"),
        ("libnext.so", "abi", "version 2 … 1"),
    ] {
        let said = fails_at(&folder, library, MELBURNIA, step);
        assert!(has_facts(&said, words) && !said.contains('\n'), "{said}");
    }
}

#[test]
fn fourteen_games_cover_every_condition_in_both_seats() {
    let folder = Folder::new();
    let tell = "if len(data[victory[1]]) == 2: print(victory[0], data[victory[1]].index(0))";
    folder.write("mine.py", melburnia_player(tell));
    let ran = folder.run("check mine.py --game melburnia --games 14 --echo");
    let lines = ran
        .succeeds()
        .stderr
        .lines()
        .filter(|line| !line.starts_with("note:"));
    assert_eq!(lines.collect::<BTreeSet<_>>().len(), 14, "{}", ran.stderr);
}

#[test]
fn a_fault_is_laid_at_its_call() {
    let folder = Folder::new();
    folder.write("rare.py", melburnia_player("assert victory[0] != 'ZeroM'"));
    let said = fails_at(&folder, "rare.py", MELBURNIA, "take-turn");
    assert!(said.starts_with("2 of 122 calls failed") && said.contains("AssertionError"));

    let sore = format!("{TSURO_PLAYER}\nPlayer.end_of_tournament = lambda self, won: 1 / 0\n");
    folder.write("sore.py", sore);
    let said = fails_at(&folder, "sore.py", "--games 6", "end-of-tournament");
    assert!(said.contains("ZeroDivisionError"));
}

#[test]
fn a_tsuro_player_must_manage_a_second_game() {
    let folder = Folder::new();
    let once = "assert not hasattr(self, 'colour'); self.colour = colour";
    folder.write(
        "once.py",
        TSURO_PLAYER.replace("self.colour = colour", once),
    );
    let said = fails_at(&folder, "once.py", "--games 4", "playing-as");
    assert!(said.contains("game 2"), "{said}");
}

#[test]
fn only_seeded_chance_is_deterministic() {
    let folder = Folder::new();
    let flags = "--game melburnia --games 2";
    folder.write("seeded.py", melburnia_player("value = random.random()"));
    assert_eq!(failures(&check(&folder, "seeded.py", flags)), [""; 0]);
    folder.write("wild.py", melburnia_player("value = os.urandom(1)[0]"));
    let said = fails_at(&folder, "wild.py", flags, "determinism");
    assert!(has_facts(&said, "take-turn … two answers"));
}

#[test]
fn a_time_out_stops_the_check() {
    let folder = Folder::new();
    folder.write("slow.py", melburnia_player("time.sleep(999)"));
    let steps = check(&folder, "slow.py", "--game melburnia --call-seconds 0.2");
    assert_eq!(failures(&steps), ["take-turn", "speed"]);
    assert!(detail(&steps, "take-turn").starts_with("1 of 1 call failed"));
}

#[test]
fn a_program_that_seems_silent_is_told_to_flush() {
    let folder = Folder::new();
    folder.write_executable("bot", "#!/bin/sh\nread call\nsleep 999\n");
    let steps = check(&folder, "./bot", "--games 1 --call-seconds 0.2");
    assert!(detail(&steps, "playing-as").contains("must flush its output"));
}

#[test]
fn a_program_that_replies_twice_is_told_so() {
    let folder = Folder::new();
    folder.write_executable("bot", SHELL_BOT.replace("/1/g'", "/1/g; p'"));
    let said = fails_at(&folder, "./bot", MELBURNIA, "take-turn");
    assert!(said.contains("one value"), "{said}");
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::new();
    folder.write("mine/random.c", "");
    folder.write("new/new.py", "");
    for (arguments, words) in [
        ("new", "it holds new.py"),
        ("mine", "it has no entry"),
        ("mine/random.c", "built library"),
        ("secnd-s", "did you mean \"second-s\""),
        ("seeker", "plays melburnia, not tsuro"),
        ("random --option deck=marked", "deck must be"),
        ("random --games 0", "--games"),
        ("random --call-seconds nan", "call_seconds … 86400"),
    ] {
        folder
            .run(&format!("check {arguments}"))
            .exits(2)
            .says(words);
    }
}
