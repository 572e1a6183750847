//! A course with its own interface and its own clock, in `tests/games/course`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, has_facts, in_checkout, players, run};

/// The best move, with a word on why.
pub const PERFECT: &str =
    "print('leaving', heap.stones // 4 * 4); return Take(heap.stones % 4 or 1)";

pub fn with_course() -> Folder {
    let folder = Folder::new();
    let mut copy = Command::new("cp");
    copy.arg("-r")
        .arg(in_checkout("tests/games/course"))
        .arg(folder.path());
    run(copy, "").succeeds();
    folder
}

/// A repository as students leave one: wrapped, with a report and an edited copy of the engine.
pub fn repository(folder: &Folder, path: &str, action: &str) {
    let program = format!(
        "import time\nfrom engine import Take\nclass Agent:\n    def action(self, heap, time_remaining):\n        {action}\n"
    );
    folder.write(&format!("{path}/part-b/agent/program.py"), program);
    folder.write(
        &format!("{path}/part-b/agent/__init__.py"),
        "from .program import Agent",
    );
    folder.write(
        &format!("{path}/part-b/engine.py"),
        "raise SystemExit('a stale copy')",
    );
    folder.write(&format!("{path}/report.pdf"), "%PDF");
}

fn league(strategy: &str) -> Value {
    let players =
        json!([{"name": "ash", "strategy": strategy}, {"name": "slow", "strategy": "slow"}]);
    json!({"game": "./course", "players": players})
}

#[test]
fn a_repository_goes_unedited_through_each_command() {
    let folder = with_course();
    repository(&folder, "class/ash", PERFECT);
    repository(&folder, "class/elm", "return heap.moves()[9]");

    let checked = folder.run("check class/ash --game ./course --games 4");
    assert!(has_facts(&checked.succeeds().stdout, "own engine.py"));
    let duel = folder.run("duel class/ash slow --game ./course");
    assert_eq!(duel.json()["verdict"], "stronger");
    folder.run("game check ./course --games 5").succeeds();

    folder.write(
        "house.json",
        r#"{"game": "./course", "players": [{"name": "slow", "strategy": "slow"}]}"#,
    );
    folder.write(
        "a.json",
        r#"{"parts": [{"name": "p", "gauntlet": "house.json", "marks": [[0.9, 5]]}]}"#,
    );
    let marks = folder.run("mark a.json class").json();
    assert_eq!(marks["students"][0]["total"], 5.0);
    assert!(
        marks["students"][1]["notes"]
            .to_string()
            .contains("IndexError")
    );

    folder
        .play(&league("class/elm"), &["--record", "r.jsonl"])
        .succeeds();
    assert_eq!(
        folder.games("r.jsonl")[1]["moves"],
        json!([[0, {"count": 1}]])
    );
    let replayed = folder.run("replay r.jsonl --debug");
    let said = format!("{}{}", replayed.stdout, replayed.stderr);
    assert!(
        said.contains("agent/program.py") && !said.contains("adapter.py"),
        "{said}"
    );
    assert!(
        folder
            .run("view r.jsonl -o -")
            .succeeds()
            .stdout
            .contains("stones")
    );
}

#[test]
fn a_new_project_has_the_courses_interface_and_tests_itself() {
    let folder = with_course();
    folder
        .run("new mine --game ./course --lang python")
        .succeeds();
    assert!(
        !folder
            .run("run mine/league.json")
            .succeeds()
            .stderr
            .contains("ejected")
    );
    let mut tests = Command::new("python3");
    tests
        .args(["-m", "unittest"])
        .current_dir(folder.join("mine"));
    run(tests, "").succeeds();
}

#[test]
fn what_a_hand_in_lacks_is_named_beside_what_it_has() {
    let folder = with_course();
    folder.write("ash/agent/__init__.py", "class Robot: pass");
    let ran = folder.play(&league("ash"), &[]);
    ran.says("has no Agent").says("Robot");
    folder.write("elm/one.py", "");
    folder.write("elm/two.py", "");
    let ran = folder.play(&league("elm"), &[]);
    ran.exits(2).says("\"agent\"").says("one.py, two.py");
}

#[test]
fn a_bank_is_drawn_on_told_and_enforced() {
    let folder = with_course();
    repository(
        &folder,
        "ash",
        "print(round(time_remaining)); time.sleep(1); return Take(1)",
    );
    let mut config = league("ash");
    config["format"] = json!("single");
    config["limits"] = json!({"bank_seconds": 2.2});
    let ran = folder.play(&config, &["--record", "r.jsonl"]);
    ran.succeeds().says("bank_seconds");
    let ejection = &folder.games("r.jsonl")[0]["ejections"][0];
    assert_eq!(
        (&ejection["turn"], &ejection["fault"]["log"]),
        (&json!(5), &json!("2\n1\n0"))
    );
}

#[test]
fn a_program_is_told_its_bank_only_if_it_has_one() {
    let folder = with_course();
    folder.write_executable("echoes", "#!/bin/sh\nread call; echo \"$call\" >&2");
    folder
        .play(&league("./echoes"), &[])
        .says(r#"],{"bank_seconds":30.0}]"#);
    let mut config = league("./echoes");
    config["limits"] = json!({"bank_seconds": 0, "call_seconds": 3});
    assert!(
        !folder
            .play(&config, &[])
            .says("take-turn")
            .stderr
            .contains("bank")
    );
    config["limits"] = json!({"bank_seconds": 0});
    folder
        .play(&config, &[])
        .exits(2)
        .says("call_seconds … above 0");
}

#[test]
fn a_library_plays_the_same_under_a_bank() {
    let folder = Folder::new();
    let players = players(&["first-s", "second-s", "third-s"]);
    let plain = folder.play(&json!({"players": players}), &[]).json();
    let banked = json!({"players": players, "limits": {"bank_seconds": 9}});
    assert_eq!(folder.play(&banked, &[]).json(), plain);
}

#[test]
fn settings_reach_one_player_which_may_pass_the_adapter_by() {
    let folder = with_course();
    let source = "import xadmin\nclass Player:\n    def take_turn(self, view, legal):\n        \
                  return legal[min(xadmin.setup['settings']['take'], len(legal)) - 1]";
    folder.write("own.py", source);
    let player = |take: u32| json!({"name": take.to_string(), "strategy": "own.py", "adapter": false, "settings": {"take": take}});
    let config = json!({"game": "./course", "format": "single", "players": [player(2), player(3)]});
    folder.play(&config, &["--record", "r.jsonl"]).succeeds();
    let moves = folder.games("r.jsonl")[0]["moves"].as_array().unwrap()[..2].to_vec();
    assert_eq!(json!(moves), json!([[0, {"count": 2}], [1, {"count": 3}]]));
}

const PARTNERS: &str = "class Game:
    seats = 4
    sides = [[0, 2], [1, 3]]
    options = {'bonus': 0}
    def __init__(self, seats, options, rng): self.bids, self.bonus = [], options['bonus']
    def to_move(self): return [len(self.bids)] if len(self.bids) < 4 else []
    def view(self, seat): return seat
    def play(self, seat, bid): self.bids.append(bid)
    def scores(self): return [bid + self.bonus for bid in self.bids]
";

#[test]
fn an_entrant_takes_a_side_with_a_player_of_its_own_in_each_seat() {
    let folder = Folder::new();
    folder.write("partners.py", PARTNERS);
    let bidder = |body: &str| {
        format!(
            "import xadmin\nseen = []\nclass Player:\n    def take_turn(self, seat, legal):\n        seen.append(seat); {body}"
        )
    };
    folder.write("high.py", bidder("return 10 * len(seen) + seat"));
    folder.write(
        "failing.py",
        bidder("assert seat < 2 and 'bonus' not in xadmin.setup['options']; return 99"),
    );
    folder.write(
        "low.py",
        bidder("assert 'bonus' not in xadmin.setup['options']; return 0"),
    );
    let play = |format: &str, rival: &str| {
        let players = players(&["high.py", rival]);
        let config = json!({"game": "partners.py", "format": format, "variants": [{"bonus": 100}], "players": players});
        folder.play(&config, &[]).json()
    };
    assert_eq!(
        play("single", "low.py")["scores"],
        json!({"a": 111.0, "b": 100})
    );
    let standings = &play("league", "failing.py")["standings"];
    assert_eq!(
        (&standings[0]["wins"], &standings[1]["forfeits"]),
        (&json!(2), &json!(2))
    );
}

#[test]
fn times_and_output_lie_beside_the_record_and_reach_only_their_owners_page() {
    let folder = with_course();
    repository(
        &folder,
        "ash",
        "print('\\x1b[31m</script>ash-says'); return Take(1)",
    );
    repository(&folder, "elm", "print('elm-says'); return Take(1)");
    let config = json!({"game": "./course", "players": [{"name": "ash", "strategy": "ash"}, {"name": "elm", "strategy": "elm"}]});
    folder.play(&config, &["--record", "r.jsonl"]).succeeds();
    assert!(!folder.read("r.jsonl").contains("-says"));
    let page = |flags: &str| {
        folder
            .run(&format!("view r.jsonl -o -{flags}"))
            .succeeds()
            .stdout
            .clone()
    };
    assert!(page("").contains("ash-says") && page("").contains("elm-says"));
    let own = page(" --player ash");
    assert!(
        own.contains(r"\u003c/script>ash-says")
            && !own.contains("elm-says")
            && !own.contains("[31m")
    );

    for shard in ["1", "2"] {
        folder
            .run(&format!(
                "run config.json --shard {shard}/2 --record {shard}.jsonl"
            ))
            .succeeds();
    }
    folder
        .run("merge 1.jsonl 2.jsonl --record merged.jsonl")
        .succeeds();
    assert_eq!(folder.read("merged.jsonl.moves").lines().count(), 2);
    std::fs::remove_file(folder.join("r.jsonl.moves")).unwrap();
    assert!(!page("").contains("-says"));

    folder.write("house.json", r#"{"game": "./course"}"#);
    folder.write(
        "a.json",
        r#"{"parts": [{"name": "p", "league": "house.json", "marks": [[1, 5]]}]}"#,
    );
    repository(&folder, "class/ash", "print('ash-says'); return Take(1)");
    repository(&folder, "class/elm", PERFECT);
    folder.run("mark a.json class").succeeds();
    let feedback = folder.read("marks/feedback/ash.html");
    assert!(feedback.contains("ash-says") && !feedback.contains("leaving 8"));
}

#[test]
fn a_broken_adapter_fails_the_check_of_its_game_and_costs_no_student() {
    for mistake in ["import absent_package", "def (", "del Player"] {
        let folder = with_course();
        let adapter = folder.read("course/adapter.py");
        folder.write("course/adapter.py", format!("{adapter}\n{mistake}\n"));
        let check = folder.run("game check ./course --games 1");
        let steps = &check.stdout.parse::<Value>().unwrap()["steps"];
        assert_eq!(steps[1]["step"], "adapter");
        assert_eq!(steps[1]["status"], "failed", "{mistake}");

        repository(&folder, "class/ash", PERFECT);
        let house = json!([{"name": "random", "strategy": "random"}]);
        folder.write(
            "house.json",
            json!({"game": "./course", "players": house}).to_string(),
        );
        let part = json!({"name": "house", "gauntlet": "house.json", "marks": [[0, 1]]});
        folder.write("assignment.json", json!({"parts": [part]}).to_string());
        let marked = folder.run("mark assignment.json class --output csv");
        assert!(
            marked.stdout.contains("ash,ash,,,,\"held"),
            "{}",
            marked.stdout
        );
    }
}

#[test]
fn a_package_in_a_copy_of_the_engine_is_not_taken_for_the_entry() {
    let folder = with_course();
    folder.write("course/kit/referee/agent/__init__.py", "");
    folder.write("ash/referee/__init__.py", "");
    folder.write(
        "ash/referee/agent/__init__.py",
        "raise SystemExit('the engine')",
    );
    repository(&folder, "ash/deep/down", PERFECT);
    folder.run("check ash --game ./course --games 1").succeeds();
}

#[test]
fn a_traceback_through_the_kit_has_no_path_of_this_run() {
    let folder = with_course();
    repository(&folder, "ash", "return heap.after(None)");
    let ran = folder.play(&league("ash"), &[]);
    ran.succeeds().says("File \"kit/engine.py\", line");
}
