//! A game's own bug is reported as the game's, and costs no player anything.

use serde_json::{Value, json};

use super::nim::{LEGAL, config, nim, player};
use crate::support::{Folder, Ran, with};

#[track_caller]
fn blames_the_game(folder: &Folder, words: &[&str]) {
    let ran = folder.play(&config("single", &["one", "one"]), &[]);
    ran.exits(3).says("game is at fault");
    for words in words {
        ran.says(words);
    }
    assert!(ran.stdout.is_empty() && !ran.stderr.contains("ejected:"));
}

#[test]
fn an_error_names_the_line_the_game_and_the_move() {
    let place = "nim/game.py:18 … game 1 … turn 1 … move 1 … seat 0";
    let folder = nim("def play(self, seat, move):\n    1 / 0");
    blames_the_game(&folder, &[place, "ZeroDivisionError"]);
    let folder = nim("def view(self, seat):\n    raise Illegal('no')");
    blames_the_game(&folder, &["nim/game.py:18 … game 1 … before"]);
    let folder = nim("def view(self):\n    pass");
    blames_the_game(&folder, &["nim/game.py:17", "takes 1 positional argument"]);
}

#[test]
fn a_crash_leaves_its_line() {
    let folder = nim("def play(self, seat, move):\n    import os; os.kill(os.getpid(), 11)");
    blames_the_game(&folder, &["SIGSEGV", "game.py\", line 18 in play"]);
    let folder = nim("def play(self, seat, move):\n    raise SystemExit(4)");
    blames_the_game(&folder, &["nim/game.py:18", "sys.exit"]);
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_hang_leaves_its_line() {
    let folder = nim("def play(self, seat, move):\n    import time; time.sleep(999)");
    blames_the_game(&folder, &["limit of 10 s", "game.py\", line 18, in play"]);
}

#[test]
fn what_the_interface_forbids_is_named_with_the_line_of_its_method() {
    for (method, value, words) in [
        ("to_move(self)", "[2]", "seat 2 … 0 to 1"),
        ("to_move(self)", "[-1]", "seat -1"),
        ("to_move(self)", "[0, 0]", "twice in one turn"),
        ("to_move(self)", "0", "must give a list"),
        ("scores(self)", "[1]", "scores … [1] … 2 seats"),
        ("scores(self)", "['1', 0]", "scores … number"),
        ("scores(self)", "[float('nan'), 0]", "scores() … not JSON"),
        ("view(self, seat)", "{1}", "type set"),
        ("view(self, seat)", "1 << 70", "64 bits"),
        ("legal(self, seat)", "[]", "has no legal move"),
        ("call(self, seat)", "'go'", "name … list"),
    ] {
        let folder = nim(&format!("def {method}:\n    return {value}"));
        blames_the_game(&folder, &["nim/game.py:17", words]);
    }
}

#[test]
fn a_listed_move_that_is_refused_is_not_the_players_fault() {
    let folder = nim(&format!(
        "def play(self, seat, move):\n    raise Illegal('no')\n{LEGAL}"
    ));
    blames_the_game(&folder, &["nim/game.py:17", "refused … listed"]);
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_game_that_never_ends_is_stopped() {
    let folder = Folder::new();
    let seats: Value = (0..100)
        .map(|seat| json!({"seat": seat, "view": 0, "legal": [1]}))
        .collect();
    let source = format!(
        "#include <string.h>\n\
         const char *xadmin_identify(void) {{ return \"{{\\\"abi\\\":1,\\\"game\\\":\\\"*\\\"}}\"; }}\n\
         void *xadmin_create(const char *setup) {{ return \"\"; }}\n\
         void xadmin_drop(void *game) {{}}\n\
         const char *xadmin_call(void *game, const char *call) {{\n\
             return strstr(call, \"describe\") ? {:?} : strstr(call, \"next\") ? {:?} : \"null\";\n\
         }}",
        r#"{"seats":100,"lists_moves":true}"#,
        json!({ "turns": seats }).to_string(),
    );
    folder.write("nim/README.md", "");
    folder.compile_library("nim/game.so", &source);
    let ran = folder.play(&config("single", &["random"; 100]), &[]);
    ran.exits(3).says("nim/game.so, in game 1");
    ran.says("100,000 calls");
}

#[test]
fn a_program_that_leaves_the_protocol_is_quoted() {
    for (answer, words) in [
        ("echo 7", "it answered start with 7"),
        ("echo oops", "`oops` is not JSON"),
        ("echo broken >&2; exit 1", "| broken"),
    ] {
        let folder = Folder::new();
        folder.write("nim/strategies/one.py", player("return 1"));
        let script =
            format!("#!/bin/sh\nread it; echo '{{\"seats\":2}}'; read it; {answer}; read it");
        folder.write_executable("nim/game", script);
        blames_the_game(&folder, &["nim/game, in game 1", words]);
    }
}

#[test]
fn the_games_before_a_bug_stay_in_the_record_for_any_number_of_jobs() {
    let folder = nim("def view(self, seat):\n    return 1 / (self.left != 9)");
    let variants = json!([{"stones": 1}, {"stones": 2}, {"stones": 9}]);
    let league = with(
        config("league", &["one", "one"]),
        json!({"variants": variants}),
    );
    let ran = folder.play(&league, &["--record", "r.jsonl", "--jobs", "4"]);
    ran.exits(3).says("in game 3,");
    let games = folder.games("r.jsonl");
    assert!(games.len() == 2 && games.iter().all(|game| game.get("ejections").is_none()));
}

#[test]
fn a_game_that_cannot_be_found_or_loaded_is_bad_input() {
    let play = |folder: &Folder, game| -> Ran {
        folder.play(
            &with(config("single", &["one", "one"]), json!({"game": game})),
            &[],
        )
    };
    for (more, words) in [
        ("def broken(:", "nim/game.py:17: SyntaxError"),
        ("import nowhere", "nim/game.py:17: ModuleNotFoundError"),
        ("seats = 1", "seats … 2 to 100"),
        ("seats = [2, 3, 4]", "seats … (2, 4)"),
        ("scores = None", "no method scores"),
        ("variants = [{'size': 1}]", "variant … \"size\""),
        ("knockout = {'rank': 1}", "unknown field `rank`"),
    ] {
        play(&nim(more), "./nim").exits(2).says(words);
    }
    let folder = nim("");
    play(&folder, "./mim")
        .exits(2)
        .says("config.json:2: … \"./mim\"");
    play(&folder, "nim/strategies")
        .exits(2)
        .says("it has no game.py");
    play(&folder, "nim/strategies/one.py")
        .exits(2)
        .says("no class … Game");
    play(&folder, "fihs")
        .exits(2)
        .says("did you mean \"fish\"?");
}

#[test]
fn the_check_finds_each_kind_of_bug_at_its_step() {
    let counter =
        "made = []\ndef view(self, seat):\n    self.made.append(1); return len(self.made)";
    for (step, more) in [
        ("load", "seats = 0"),
        ("games", "def scores(self):\n    return []"),
        ("games", "def legal(self, seat):\n    pass"),
        ("views", "def view(self, seat):\n    return self.rng"),
        ("seed", counter),
        ("moves", "def legal(self, seat):\n    return [1, 4]"),
        (
            "rubbish",
            "def play(self, seat, move):\n    self.left = max(0, self.left - abs(move))",
        ),
        ("rubbish", "def play(self, seat, move):\n    self.left -= 1"),
        (
            "faults",
            &format!("{LEGAL}\ndef eject(self, seat):\n    pass"),
        ),
        ("draw", &format!("{LEGAL}\ndef draw(self):\n    return 7")),
    ] {
        let ran = nim(more).run("game check ./nim --games 2");
        let report = ran.exits(1).result();
        let steps = report["steps"].as_array().unwrap().iter();
        let failed: Vec<_> = steps
            .filter(|step| step["status"] == "failed")
            .map(|step| &step["step"])
            .collect();
        assert_eq!(failed, [step], "{report:#}");
    }
    let sound = nim("").run("game check ./nim --games 2");
    assert_eq!(sound.json()["passed"], true);
}

#[test]
fn a_harness_that_fails_costs_only_its_test() {
    let folder = nim("harnesses = {'half': lambda value: value / 2}");
    for (file, text) in [
        ("1-in", "4"),
        ("1-out", "2"),
        ("2-in", "\"four\""),
        ("2-out", "2"),
    ] {
        folder.write(&format!("t/{file}.json"), text);
    }
    let ran = folder.run("grade t --game ./nim");
    ran.exits(1)
        .says("1 passed, 1 broken")
        .says("nim/game.py:17 … half");
}
