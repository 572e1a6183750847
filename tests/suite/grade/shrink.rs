//! `grade --shrink`.

use serde_json::json;

use super::*;
use crate::support::{Folder, Ran, in_checkout, players};

/// Returns what the result says of the shrinking of each test.
fn shrunk(ran: &Ran) -> Vec<Value> {
    let result = ran.exits(1).result();
    let tests = result["tests"].as_array().unwrap();
    tests
        .iter()
        .map(|test| test["shrunk"].clone())
        .collect::<Vec<_>>()
}

fn script(folder: &Folder, name: &str, body: &str) {
    folder.write_executable(name, format!("#!/bin/sh\n{body}\n"));
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_tournament_of_twenty_shrinks_to_one_table_that_still_shows_the_bug() {
    let folder = Folder::new();
    folder.write("t/1-in.json", players(&MIXED.repeat(4)).to_string());
    folder.run("grade t --bless --timeout 60").succeeds();
    let program = in_checkout("tests/shrink/administrator.py");
    let kit = in_checkout("plugins/tsuro/kit");
    let grade = |words: &str, bug: &str| {
        let program = [
            "--timeout",
            "60",
            "--allow-read",
            kit.to_str().unwrap(),
            "--",
            "python3",
            program.to_str().unwrap(),
            bug,
        ];
        folder.xadmin(&[words.split(' ').collect(), program.to_vec()].concat())
    };
    let ran = grade("grade t --shrink small --shrink-budget 600", "rotation");
    let small = &shrunk(
        ran.says("t/1 shrank from 20 players")
            .says("how xadmin plays it"),
    )[0];
    assert_eq!(
        (&small["name"], &small["after"]["players"]),
        (&json!("small/1"), &json!(3))
    );
    assert_eq!(
        verdicts(&grade("grade small", "rotation")),
        ["small/1 wrong"]
    );
    grade("grade small", "").succeeds();
    folder.run("grade small --timeout 60").succeeds();
}

#[test]
fn a_named_oracle_decides_what_is_valid_and_no_test_is_replaced() {
    let folder = Folder::new();
    script(&folder, "my oracle", r#"grep '"id"'"#);
    script(&folder, "wrong", "tr x y");
    let test = r#"{"id": 40, "rows": [["a", 1], ["b", "x"], []], "more": true}"#;
    pair(&folder, "t/1", test, test);
    for jobs in ["-j1", "-j4"] {
        let words = [
            "grade",
            "t/1",
            jobs,
            "--shrink",
            "t",
            "--shrink-budget",
            "600",
        ];
        let programs = ["--oracle", "'./my oracle'", "--", "./wrong"];
        let small = &shrunk(&folder.xadmin(&[&words[..], &programs].concat()))[0];
        assert_eq!(
            (&small["name"], &small["finished"]),
            (&json!("t/1-2"), &json!(true))
        );
        for file in ["t/1-2-in.json", "t/1-2-out.json"] {
            assert_eq!(folder.read(file), "{\"id\": 0, \"rows\": [\"x\"]}\n");
        }
    }
    assert_eq!(folder.read("t/1-in.json"), test);
}

#[test]
fn the_search_keeps_to_the_same_kind_of_failure() {
    let folder = Folder::new();
    script(
        &folder,
        "fragile",
        r#"case $(cat) in
            *a*b*) echo "KeyError: $$" >&2; exit 1;;
            *a*) echo 'TypeError: another bug' >&2; exit 1;;
            *) echo 0;;
        esac"#,
    );
    let test = r#"["c", "a", "c", "b"]"#;
    pair(&folder, "t/1", test, test);
    let words = "grade t --sandbox --shrink small --shrink-budget 600 --oracle cat -- ./fragile";
    assert_eq!(shrunk(&folder.run(words))[0]["verdict"], "crashed");
    assert_eq!(folder.read("small/1-in.json"), "[\"a\", \"b\"]\n");
}

#[test]
fn what_cannot_be_shrunk_is_explained() {
    let folder = Folder::new();
    for (name, input, expected) in [
        ("1", "1", "1"),
        ("2", "1", "2"),
        ("3", "[1,\n2]", "[1, 2]"),
        ("4", "{", "1"),
    ] {
        pair(&folder, &format!("t/{name}"), input, expected);
    }
    let ran = folder.run("grade t --shrink small --oracle cat -- head -n1");
    ran.says("t/2 … not shrunk … agrees")
        .says("t/3 … not shrunk … right");
    assert_eq!(
        shrunk(&ran)
            .iter()
            .filter(|shrunk| shrunk.is_null())
            .count(),
        2
    );
    folder
        .run("grade t/2 --shrink small -- cat")
        .says("--oracle names a program");
    folder
        .run("grade t/2 --shrink small --oracle false -- cat")
        .says("oracle … status 1");
    assert_eq!(folder.join("small").read_dir().unwrap().count(), 0);
    for words in [
        "--shrink small",
        "--shrink t/1-in.json -- cat",
        "--shrink s --oracle ./no -- cat",
    ] {
        folder.run(&format!("grade t {words}")).exits(2);
    }
}

#[test]
fn a_run_that_the_budget_cuts_short_is_not_taken_for_a_failure() {
    let folder = Folder::new();
    script(&folder, "slow", "grep -q '1, 2' || sleep 999; echo 0");
    pair(&folder, "t/1", "[1, 2]", "[1, 2]");
    let words = "grade t --timeout 900 --shrink small --shrink-budget 0.3 --oracle cat -- ./slow";
    let ran = folder.run(words);
    assert_eq!(shrunk(ran.says("time was up"))[0]["finished"], false);
    assert_eq!(folder.read("small/1-in.json"), "[1, 2]\n");
}
