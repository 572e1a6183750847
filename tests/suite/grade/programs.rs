//! Grading other programs.

use serde_json::json;

use super::*;
use crate::support::{Folder, XADMIN, players};

/// A program that runs its input, a JSON string with no escapes in it, as a shell command.
const OBEYS: &str = "#!/bin/sh\neval \"$(sed 's/^.//; s/.$//')\"\n";

#[test]
fn each_way_to_fail_has_its_verdict() {
    let folder = Folder::new();
    folder.write_executable("obeys", OBEYS);
    folder.write("byte", b"\"\xff\"");
    folder.write("colour", "\x1b[32m1\x1b[0m");
    folder.write(
        "nested",
        r#"{"a b": [1, {"c": 18446744073709551617}], "z": 1.0}"#,
    );
    folder.write("twice", r#"{"a": 1, "a": 1}"#);
    let cases = [
        ("echo 1.0 [ ]", "1\n[]"),
        ("sleep 999 & echo 1", "1"),
        (
            "cat nested; cat colour >&2",
            r#"{"z": 1, "a b": [1, {"c": 18446744073709551616}]}"#,
        ),
        ("echo 1 2", "1"),
        ("true", "1"),
        ("echo 1; echo oops >&2; exit 3", "1"),
        ("kill -ABRT $$", "1"),
        ("cat byte", "1"),
        ("cat colour", "1"),
        ("cat twice", r#"{"a": 1}"#),
        ("yes 1", "1"),
    ];
    for ((command, expected), number) in cases.into_iter().zip(1..) {
        pair(
            &folder,
            &format!("t/{number}"),
            format!("\"{command}\""),
            expected,
        );
    }
    let ran = folder.run("grade t --timeout 60 -- ./obeys");
    snapshot(
        "verdicts",
        &format!("{}\n{}", ran.exits(1).stderr, verdicts(&ran).join("\n")),
    );
}

#[test]
fn a_failed_tournament_comes_with_the_correct_story() {
    let folder = Folder::new();
    tournament(&folder, "t/1", &MIXED, MIXED_RESULT);
    tournament(&folder, "t/2", &FIRSTS, r#"{"winners":[["c"]]}"#);
    let ran = folder.run(r#"grade t --output table -- echo {"winners":[["e"],["d"]]}"#);
    snapshot("story", &ran.exits(1).stdout);
}

#[test]
fn the_limit_and_the_budget_stop_a_program_and_reports_are_still_written() {
    let folder = Folder::new();
    pair(&folder, "t/1", "1", "1");
    pair(&folder, "t/2", "1", "1");
    let ran = folder.run("grade t --timeout 0.05 -- sleep 999");
    ran.exits(1).says("t/2: timed out … 0.05 s");
    let ran =
        folder.run("grade t -j1 --timeout 999 --budget 0.3 --gradescope r/r.json -- sleep 999");
    ran.exits(1).says("t/2: timed out … not run … budget");
    assert!(folder.read("r/r.json").contains("\"score\": 0.0"));
}

#[test]
fn points_and_visibility_follow_paths() {
    let folder = Folder::new();
    for (name, expected) in [
        ("t/1", "1"),
        ("t/hard/1", "1"),
        ("t/hard/2", "2"),
        ("t/harder/1", "2"),
    ] {
        pair(&folder, name, "1", expected);
    }
    let marks = "--points hard=5 --points 0.5 --points hard/2=7 --visibility t/hard=hidden";
    folder
        .run(&format!("grade t {marks} --gradescope r.json -- cat"))
        .exits(1);
    let report = folder.json("r.json");
    let mark = |test: &Value| {
        format!(
            "{}/{} {}",
            test["score"], test["max_score"], test["visibility"]
        )
    };
    let marks: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(mark)
        .collect();
    assert_eq!(
        marks.join(", ").replace('"', ""),
        "0.5/0.5 visible, 5.0/5.0 hidden, 0.0/7.0 hidden, 0.0/0.5 visible"
    );
    assert_eq!(report["score"], 5.5);
    assert_eq!(report["output"], "Passed 1 of 2 visible tests.");
}

#[test]
fn the_sandbox_hides_answers_and_rivals_but_not_the_programs_own_files() {
    let folder = Folder::new();
    folder.write_executable("team/obeys", OBEYS);
    pair(&folder, "inputs/1", r#""cat inputs/2-in.json""#, "7");
    folder.write("inputs/2-in.json", "7");
    folder.write("inputs/2-out.json", "7");
    let ran = folder.run("grade inputs --allow-read . -- team/obeys");
    assert_eq!(verdicts(&ran)[0], "inputs/1 crashed");
    let files = [
        "team/lib/deep/data",
        "team/old/1-out.json",
        "rival/data",
        "t/1-out.json",
    ];
    for (file, number) in files.into_iter().zip(1..) {
        folder.write(file, "7");
        pair(
            &folder,
            &format!("t/{number}"),
            format!("\"cat {file}\""),
            "7",
        );
    }
    folder.run("grade t --no-sandbox -- team/obeys").succeeds();
    let ran = folder.run("grade t -- team/obeys");
    assert_eq!(
        verdicts(&ran),
        ["t/1 passed", "t/2 crashed", "t/3 crashed", "t/4 crashed"]
    );
    let ran = folder.run("grade t --sandbox --allow-read . -- team/obeys");
    assert_eq!(
        verdicts(&ran),
        ["t/1 passed", "t/2 crashed", "t/3 passed", "t/4 crashed"]
    );
}

#[test]
fn python_packages_and_xadmin_itself_run_in_the_sandbox() {
    let folder = Folder::new();
    tournament(&folder, "team/t/1", &MIXED, MIXED_RESULT);
    folder.write("team/main.py", "from src.deep import answer");
    folder.write(
        "team/src/deep/answer.py",
        format!("print('{MIXED_RESULT}')"),
    );
    let grade = "grade team --sandbox --timeout 60";
    folder
        .run(&format!("{grade} -C team -- python3 main.py"))
        .succeeds();
    folder
        .xadmin(&[grade.split(' ').collect(), vec!["--", XADMIN]].concat())
        .succeeds();
}

#[test]
fn a_quick_programs_output_is_never_lost() {
    let folder = Folder::new();
    for number in 0..200 {
        pair(&folder, &format!("t/{number}"), "", "1");
    }
    folder.run("grade t -j16 --timeout 60 -- echo 1").succeeds();
}

#[test]
fn a_program_in_a_bin_folder_reads_its_installation_and_a_denial_gets_a_hint() {
    let folder = Folder::new();
    folder.write_executable("venv/bin/obeys", OBEYS);
    for (file, name) in [("venv/pyvenv.cfg", "t/1"), ("elsewhere/data", "t/2")] {
        folder.write(file, "7");
        pair(&folder, name, format!("\"cat {file}\""), "7");
    }
    let ran = folder.run("grade t -- venv/bin/obeys venv");
    assert_eq!(
        verdicts(ran.says("--allow-read")),
        ["t/1 passed", "t/2 crashed"]
    );
    pair(&folder, "u/1", "\"echo Permission denied >&2; false\"", "7");
    let ran = folder.run("grade u --no-sandbox -- venv/bin/obeys");
    assert!(!ran.exits(1).stderr.contains("--allow-read"));
}

#[test]
fn a_tolerance_forgives_near_numbers_and_nothing_else() {
    let folder = Folder::new();
    for (given, expected, passes) in [
        ("0.6000000000000001", "0.6", true),
        (
            r#"{"a": [1e-10, 3000000000001]}"#,
            r#"{"a": [0, 3e12]}"#,
            true,
        ),
        ("1e400", "1e400", true),
        ("0.60000001", "0.6", false),
        ("1e400", "2e400", false),
        (r#""0.6""#, "0.6", false),
        ("[0.6, 0.6]", "[0.6]", false),
    ] {
        pair(&folder, "t/1", given, expected);
        folder
            .run("grade t --tolerance 1e-9 -- cat")
            .exits(i32::from(!passes));
    }
    pair(&folder, "t/1", "[0.6000000000000001, 2]", "[0.6, 1]");
    folder.run("grade t -- cat").says("at $[0] ");
    folder
        .run("grade t --tolerance 1e-9 -- cat")
        .says("at $[1] ");
    folder
        .run("grade t --tolerance 1 --bless -- cat")
        .succeeds();
    assert_eq!(folder.read("t/1-out.json"), "[0.6, 1]");
    folder.run("grade t --tolerance NaN -- cat").exits(2);
}

#[test]
fn the_story_of_a_player_that_was_never_called_names_no_call() {
    let folder = Folder::new();
    folder.write("t/broken.py", "import absent_module");
    let config =
        json!({"game": "connect-four", "format": "single", "players": players(&["broken.py"; 2])});
    pair(
        &folder,
        "t/1",
        config.to_string(),
        r#"{"winners": [["a"]]}"#,
    );
    folder
        .run("grade t --timeout 60")
        .exits(1)
        .says("b … before its first call");
}
