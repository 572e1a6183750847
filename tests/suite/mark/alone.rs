//! `--one`, and what happens when it is forgotten or misplaced.

use super::*;
use crate::support::{Folder, has_facts, zipped};

fn results(folder: &Folder, words: &str) -> Value {
    mark(folder, &format!("{words} --one --gradescope results.json")).succeeds();
    folder.json("results.json")
}

#[test]
fn a_hand_in_and_a_class_are_not_taken_for_each_other() {
    let folder = course_of(&["sums", "house"]);
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "wrong");
    let export = [("ash_1_5_main.py", SUMS), ("elm_2_6_main.py", SUMS)];
    folder.write("export.zip", zipped(export));
    folder.write("half/main.py", SUMS);
    for (words, status, hint) in [
        ("class/ash", 2, "add --one"),
        ("half", 0, "add --one"),
        ("class --one", 0, "leave out --one"),
        ("export.zip --one", 2, "2 hand-ins … Canvas … --one"),
    ] {
        mark(&folder, words).exits(status).says(hint);
    }
    for hand_ins in ["export.zip", "class", "left.py"] {
        folder
            .xadmin(&["mark", hand_ins, "assignment.json"])
            .exits(2)
            .says(&format!(
                "comes first: xadmin mark assignment.json {hand_ins}"
            ));
    }
}

#[test]
fn a_misspelt_name_of_hidden_tests_never_passes_in_silence() {
    let mut sums = part("sums");
    sums["hidden"] = json!(["secrets"]);
    let folder = course(json!({"parts": [sums]}));
    folder.write("sums/secret/1-in.json", "[3]");
    folder.write("sums/secret/1-out.json", "3");
    hand_in(&folder, "class/ash", "right");
    for (words, status) in [
        ("class", 2),
        ("class/ash --one --gradescope results.json", 2),
        ("class/ash --one", 0),
    ] {
        mark(&folder, words)
            .exits(status)
            .says(r#"no test … "secrets""#)
            .says(r#"did you mean "secret"?"#);
    }
}

#[test]
fn a_tested_program_imports_the_kit_even_of_a_league_that_is_left_out() {
    let folder = course_of(&["sums", "rank"]);
    folder.write("mine/main.py", format!("import connect_four\n{SUMS}"));
    assert_eq!(results(&folder, "mine")["score"], 5.0);
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn what_was_earned_within_the_budget_is_reported() {
    let mut sums = part("sums");
    sums["timeout"] = json!(3600);
    let folder = course(json!({"parts": [sums, part("house")]}));
    hand_in(&folder, "mine", "right");
    let hangs_once = "import time\nif '40' in input(): time.sleep(9999)\nprint(2)\n";
    folder.write("mine/main.py", hangs_once);
    let report = results(&folder, "mine --budget 10 --out out");
    assert_eq!(report["score"], 2.5);
    for test in report["tests"].as_array().unwrap() {
        let output = test["output"].as_str().unwrap();
        assert!(output.contains("budget"), "{output}");
    }
    let kept = folder.join("out/cache").read_dir().unwrap().flatten();
    for text in kept.filter_map(|file| std::fs::read_to_string(file.path()).ok()) {
        assert!(!text.contains("budget"), "{text}");
    }
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn the_budget_ends_a_gauntlet_and_a_build() {
    let folder = course_of(&["house"]);
    let house = folder.read("house.json");
    folder.write(
        "house.json",
        house.replacen('{', r#"{"rounds": 100000, "#, 1),
    );
    folder.write(
        "mine/player.py",
        winner().replace("return", "time.sleep(0.02); return"),
    );
    let report = results(&folder, "mine --budget 10");
    let output = report["tests"][0]["output"].as_str().unwrap();
    assert!(has_facts(output, "200000 games … lost"), "{output}");
    assert_eq!(report["score"], 0.0);

    let folder = course(json!({"build": "sleep 9999", "parts": [part("sums")]}));
    hand_in(&folder, "mine", "right");
    let output = results(&folder, "mine --budget 1")["tests"][0]["output"].to_string();
    assert!(has_facts(&output, "build … budget"), "{output}");
}
