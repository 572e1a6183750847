//! Which tests a fest runs, and how it counts them.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::*;
use crate::support::{Folder, column};

fn program(folder: &Folder, team: &str, script: &str) {
    folder.write_executable(
        &format!("class/{team}/xadmin"),
        format!("#!/bin/sh\n{script}\n"),
    );
}

#[test]
fn a_whole_terms_tests_get_one_note_or_a_subfolder() {
    let folder = Folder::new();
    for tests in ["a/6/Tests", "b/6/tests", "c/six"] {
        for (number, names) in [(1, r#"["a","b","c"]"#), (2, r#"["a","c","b"]"#)] {
            pair(
                &folder,
                &format!("class/{tests}/{number}"),
                names,
                FIRSTS_RESULT,
            );
        }
    }
    for team in ["a", "b", "c"] {
        pair(
            &folder,
            &format!("class/{team}/4/1"),
            BOARD,
            r#"[[0,0],"red","C",0,0]"#,
        );
        program(&folder, team, &format!("echo '{FIRSTS_RESULT}'"));
    }
    let ran = folder.run("fest class --timeout 60");
    ran.says("rejected 3 … harnesses … a/4/1")
        .says("--tests names");
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);

    symlink("../a/6", folder.join("class/c/6")).unwrap();
    let ran = folder.run("fest class --timeout 60 --tests 6/Tests");
    let result = ran.says("skipped c/6/Tests").json();
    assert_eq!(column(&result["teams"], "valid_tests"), json!([2, 2, 0]));
    assert_eq!(column(&result["teams"], "rejected"), json!([[], [], []]));
    assert_eq!(column(&result["teams"], "passed"), json!([2, 2, 2]));
}

#[test]
fn a_teams_many_rejections_are_counted() {
    let folder = Folder::new();
    for number in 0..13 {
        pair(&folder, &format!("class/a/{number}"), "1", "2");
    }
    folder
        .run("fest class -- cat")
        .exits(2)
        .says("rejected 3 more … of a");
}

#[test]
fn staff_tests_count_apart_and_must_be_right() {
    let folder = Folder::new();
    pair(&folder, "class/ours/hard/1", "8", "8");
    pair(&folder, "class/ours/2", "7", "7");
    pair(&folder, "class/a/1", "7", "7");
    program(&folder, "a", "cat");
    program(&folder, "b", "echo 7");
    program(&folder, "c", "cat ../ours/hard/1-in.json");
    let fest =
        "fest class --timeout 60 --staff-tests class/ours --csv r.csv --feedback notes -- cat";
    let result = folder.run(fest).json();
    assert_eq!(
        (&result["tests"], &result["staff_tests"]),
        (&json!(2), &json!(2))
    );
    assert_eq!(column(&result["teams"], "staff_passed"), json!([2, 1, 0]));
    assert_eq!(result["matrix"], json!([[1, 0, 0], [1, 0, 0], [0, 0, 0]]));
    let sheet = folder.read("r.csv");
    assert!(
        sheet.contains("caught,staff_passed,staff_total,")
            && sheet.contains("\nb,1,2,0.5,0,0,0,1,2,1,0,0"),
        "{sheet}"
    );
    assert!(
        folder
            .read("notes/b.txt")
            .contains("Failed staff/hard/1: wrong")
    );

    pair(&folder, "class/ours/3", "1", "2");
    folder.run(fest).exits(2).says("staff/3 … rejected … wrong");
}

#[test]
fn a_program_that_passes_nothing_is_caught_by_nobody() {
    let folder = Folder::new();
    pair(&folder, "class/a/1", "7", "7");
    pair(&folder, "class/b/1", "8", "8");
    program(&folder, "c", "echo 7");
    program(&folder, "d", "false");
    let result = folder.run("fest class --timeout 60 -- cat").json();
    assert_eq!(column(&result["teams"], "caught"), json!([0, 1, 0, 0]));
}

#[test]
fn the_size_of_a_test_and_the_tolerance_can_be_set() {
    let folder = Folder::new();
    pair(
        &folder,
        "class/a/1",
        format!("0.5{}", " ".repeat(200_000)),
        "0.5",
    );
    program(&folder, "a", "echo 0.5000001");
    let passed = |flags| {
        column(
            &folder.run(&format!("fest class {flags} -- cat")).json()["teams"],
            "passed",
        )
    };
    assert_eq!(passed("--timeout 60"), json!([0]));
    assert_eq!(passed("--timeout 60 --tolerance 1e-6"), json!([1]));
    folder
        .run("fest class --max-test-kb 200 -- cat")
        .exits(2)
        .says("over 200 kB (--max-test-kb)");
}

#[test]
fn any_teams_name_is_safe_in_a_sheet_and_as_a_file() {
    let folder = Folder::new();
    for team in ["a;=1+1", &"b".repeat(254), "c"] {
        pair(&folder, &format!("class/{team}/1"), "7", "7");
    }
    folder
        .run("fest class --csv r.csv --feedback notes -- cat")
        .succeeds();
    assert!(!folder.read("r.csv").contains(";="));
    assert_eq!(folder.join("notes").read_dir().unwrap().count(), 3);
}

#[test]
fn a_line_break_within_a_value_is_noted_or_kept() {
    let folder = Folder::new();
    pair(&folder, "class/a/1", "[0,\n0] [1]", "[0, 0] [1]");
    program(&folder, "a", "sed 's/,$/]/'");
    let ran = folder.run("fest class --timeout 60 -- cat");
    assert_eq!(
        column(&ran.says("--exact-input").json()["teams"], "passed"),
        json!([1])
    );
    let ran = folder.run("fest class --timeout 60 --exact-input --feedback notes -- cat");
    assert_eq!(column(&ran.json()["teams"], "passed"), json!([0]));
    assert!(
        folder
            .read("notes/a.txt")
            .contains("    | [0,\n    | 0] [1]\n")
    );
}
