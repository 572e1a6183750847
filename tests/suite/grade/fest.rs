//! `xadmin fest`, which runs every team's tests against every team's program.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::*;
use crate::support::{Folder, XADMIN, players};

#[test]
fn a_whole_fest() {
    let folder = Folder::new();
    let program = |team: &str, script: &str| {
        folder.write_executable(
            &format!("class/{team}/xadmin"),
            format!("#!/bin/sh\n{script}\n"),
        );
    };
    tournament(&folder, "class/correct/tests/1", &MIXED, MIXED_RESULT);
    tournament(&folder, "class/correct/tests/2", &FIRSTS, FIRSTS_RESULT);
    program("correct", &format!("exec {XADMIN}"));

    program(
        "subtle",
        &format!("'{XADMIN}' 2>/dev/null | sed -f src/always-cheaters.sed"),
    );
    folder.write(
        "class/subtle/src/always-cheaters.sed",
        r#"/cheaters/!s/}$/,"cheaters":[]}/"#,
    );
    pair(
        &folder,
        "class/subtle/1",
        format!("{:#}", players(&FIRSTS)),
        FIRSTS_RESULT,
    );
    tournament(
        &folder,
        "class/subtle/2",
        &MIXED,
        &MIXED_RESULT.replace('}', r#","cheaters":[]}"#),
    );
    program("crashing", "echo 'index out of range' >&2; exit 1");
    tournament(&folder, "class/crashing/1", &["first-s"; 21], "{}");
    program("hanging", "sleep 999");
    program("printing", "yes");
    tournament(&folder, "class/=absent/1", &MIXED, MIXED_RESULT);

    let flags = "--max-players 20 --timeout 4 -j6 --output table --json r.json --csv r.csv --feedback class/notes";
    let ran = folder.xadmin(
        &[
            vec!["fest", "class", "--allow-read", XADMIN],
            flags.split(' ').collect(),
        ]
        .concat(),
    );
    let mut all = format!("{}\n{}", ran.succeeds().stderr, ran.stdout);
    for file in [
        "r.csv",
        "r.json",
        "class/notes/subtle.txt",
        "class/notes/=absent.txt",
    ] {
        all += &format!("\n--- {file}\n{}", folder.read(file));
    }
    snapshot("fest", &all);
}

#[test]
fn a_program_reads_neither_answers_nor_rivals() {
    let folder = Folder::new();
    for (team, file) in [
        ("a", "lib/data"),
        ("b", "t/1-out.json"),
        ("c", "../a/lib/data"),
    ] {
        folder.write_executable(
            &format!("class/{team}/run"),
            format!("#!/bin/sh\ncat {file}\n"),
        );
    }
    folder.write("class/a/lib/data", "7");
    pair(&folder, "class/b/t/1", "7", "7");
    folder.write("class/d/README", "");
    symlink("../a/run", folder.join("class/d/xadmin")).unwrap();
    let passed = |flags: &str| {
        let result = folder.run(&format!("fest class {flags} -- cat")).json();
        json!([0, 1, 2, 3].map(|team| &result["teams"][team]["passed"]))
    };
    assert_eq!(passed("--timeout 60"), json!([1, 0, 0, 0]));
}

#[test]
fn a_test_cannot_misuse_the_oracle() {
    let folder = Folder::new();
    let touches = format!("#!/bin/sh\ntouch '{}'\n", folder.join("ran").display());
    let script = folder.write_executable("class/a/bots/first-s.sh", &touches);
    folder.write_executable("mine", &touches);
    let league = json!({"format": "league", "rounds": 4_000_000, "players": players(&FIRSTS)});
    let path = script.to_str().unwrap();
    tournament(&folder, "class/a/1", &[path; 3], FIRSTS_RESULT);
    tournament(&folder, "class/a/2", &["mine"; 3], "{}");
    tournament(&folder, "class/a/3", &["lookahead"; 3], "{}");
    pair(&folder, "class/a/4", league.to_string(), "{}");
    tournament(&folder, "class/a/5", &["first-s"; 201], "{}");
    pair(&folder, "class/a/6", BOARD, r#"[[0,0],"red","C",0,0]"#);
    pair(&folder, "class/a/7", " ".repeat(1_000_001), "{}");
    folder.write("class/a/8-in.json", "[]");
    symlink(folder.join("mine"), folder.join("class/a/8-out.json")).unwrap();
    let ran = folder.run("fest class --no-sandbox");
    assert_eq!(ran.json()["tests"], 1);
    assert!(!folder.join("ran").exists());
    snapshot("misuse", &ran.stderr);
}

#[test]
fn a_program_that_only_hangs_is_given_up_on() {
    let folder = Folder::new();
    folder.write_executable("class/a/8/run", "#!/bin/sh\nsleep 999\n");
    for index in 0..11 {
        folder.write(
            &format!("class/a/{index}-in.json"),
            format!(r#"[{index},0,"A"]"#),
        );
    }
    folder.run("grade class --bless").succeeds();
    let result = folder
        .run("fest class --program 8/run --timeout 0.02")
        .json();
    let message = |test: usize| result["teams"][0]["failed"][test]["message"].to_string();
    assert!(message(9).contains("over the limit"), "{result}");
    assert!(message(10).contains("not run"), "{result}");
}

#[test]
fn every_program_gets_one_layout_whoever_wrote_the_test_first() {
    let folder = Folder::new();
    let value = r#"{"a": 1, "b": [2]}"#;
    pair(&folder, "class/a/1", "{\"b\":\n[2.0],\n\"a\":1}", value);
    pair(&folder, "class/b/1", format!("{value}\n"), value);
    let script =
        format!("#!/bin/sh\nread -r line && [ \"$line\" = '{value}' ] && echo \"$line\"\n");
    folder.write_executable("class/b/xadmin", script);
    let ran = folder.run("fest class --timeout 60 -- head -n1");
    let result = ran.says("--exact-input").json();
    assert_eq!(result["tests"], 1);
    assert_eq!(result["matrix"], json!([[0, 0], [1, 1]]));

    let result = folder
        .run("fest class --timeout 60 --exact-input -- cat")
        .json();
    assert_eq!(result["tests"], 2);
    assert_eq!(result["matrix"], json!([[0, 0], [0, 1]]));
}

#[test]
fn feedback_names_the_file_that_ran_and_those_that_were_skipped() {
    let folder = Folder::new();
    pair(&folder, "class/a/1", "7", "7");
    folder.write("class/a/2_in.json", "7");
    folder.write_executable("class/a/README.md", "# Ours");
    folder.write_executable("class/b/README.md", "# Ours");
    folder.write("venv/lib/data", "7");
    let python = folder.write_executable(
        "venv/bin/python9",
        format!(
            "#!/bin/sh\ncat {}\n",
            folder.join("venv/lib/data").display()
        ),
    );
    folder.write_executable("class/b/run", format!("#!{}\n", python.display()));
    folder
        .run("fest class --timeout 60 --feedback notes -- cat")
        .succeeds()
        .says("a has no program")
        .says("skipped a/2_in.json");
    assert!(folder.read("notes/a.txt").contains("Skipped a/2_in.json"));
    let notes = folder.read("notes/b.txt");
    assert!(
        notes.contains("passed 1 of") && notes.contains("your program is run."),
        "{notes}"
    );
}
