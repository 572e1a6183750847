//! Grading xadmin itself, finding tests, and blessing.

use std::os::unix::fs::symlink;

use nix::sys::stat::Mode;
use serde_json::json;

use super::*;
use crate::support::{Folder, TSURO_PLAYER, in_checkout, players};

#[test]
fn each_test_finds_its_harness() {
    let folder = Folder::new();
    let red = r#"[[0,0],"red","C",0,0]"#;
    pair(
        &folder,
        "t/1",
        r#"[4,0,"A"]"#,
        r#"["if ","A"," is the entrance, ","H"," is the exit."]"#,
    );
    pair(&folder, "t/2", BOARD, red);
    pair(&folder, "t/3", BOARD, "");
    pair(
        &folder,
        "t/4",
        format!(r#"{BOARD}[["red",[0,0]],0,1]"#),
        r#""legal""#,
    );
    pair(
        &folder,
        "t/5",
        format!(r#"{BOARD}["red",[34,0]]"#),
        r#""red died""#,
    );
    tournament(&folder, "t/6", &FIRSTS, FIRSTS_RESULT);
    pair(&folder, "t/7", r#"["a", "b", "c"]"#, FIRSTS_RESULT);
    // This must not replace the oracle's own.
    folder.write("plugins/first_s.py", "raise SystemExit");
    assert_eq!(folder.run("grade t").json()["counts"]["passed"], 7);
    folder
        .run("grade t/2-in.json --harness rules")
        .exits(1)
        .says("gave nothing");

    for name in ["board-tests", "rules", "other"] {
        folder.write(&format!("new/{name}/1-in.json"), BOARD);
    }
    folder
        .run("grade new --bless")
        .exits(1)
        .says("say so with --harness")
        .says("new/rules/1: … not blessed … empty");
    assert_eq!(folder.read("new/board-tests/1-out.json").trim(), red);
    assert!(!folder.join("new/rules/1-out.json").exists());
    folder.write("new/rules/1-out.json", "");
    folder.run("grade new/rules --bless").succeeds();
}

#[test]
fn faulty_tests_are_explained() {
    let folder = Folder::new();
    tournament(
        &folder,
        "t/1",
        &FIRSTS,
        r#"{"winners":[["a"],["b"]],"cheaters":["c"]}"#,
    );
    tournament(&folder, "t/2", &["frist-s", "first-s", "first-s"], "{}");
    pair(
        &folder,
        "t/3",
        r#"[[[[0,0],"red",2,0,0]],["red",[0,0]]]"#,
        r#""red died""#,
    );
    pair(&folder, "t/4", BOARD, "red died\n");
    pair(&folder, "t/5", b"[\n\"\xff\"]", "1");
    folder.write("t/6-in.json", BOARD);
    folder.write("t/7-out.json", "1");
    folder.write("t/8-out.json", "1");
    nix::unistd::mkfifo(&folder.join("t/8-in.json"), Mode::S_IRWXU).unwrap();
    folder.write("t/9-out.json", "1");
    symlink("9-in.json", folder.join("t/9-in.json")).unwrap();
    snapshot(
        "faulty",
        &folder.run("grade t --output table").exits(1).stdout,
    );
}

#[test]
fn tests_are_found_once_each_in_natural_order() {
    let folder = Folder::new();
    for name in [
        "t/10",
        "t/2",
        "t/sub/hard-1",
        "t/named",
        "t/.git/1",
        "t/._2",
    ] {
        pair(&folder, name, "1", "1");
    }
    folder.write("t/built-in.json", "not a test");
    symlink(".", folder.join("t/loop")).unwrap();
    symlink("self", folder.join("t/self")).unwrap();
    assert_eq!(
        verdicts(folder.run("grade ./t t/sub t/2-out.json -- cat").succeeds()),
        [
            "t/2 passed",
            "t/10 passed",
            "t/named passed",
            "t/sub/hard-1 passed"
        ]
    );
}

#[test]
fn a_test_can_be_named_as_the_report_names_it() {
    let folder = Folder::new();
    pair(&folder, "t/1", "1", "1");
    pair(&folder, "t/2", "1", "2");
    assert_eq!(verdicts(&folder.run("grade t/1 -- cat")), ["t/1 passed"]);
}

#[test]
fn bad_usage_is_refused_before_anything_runs() {
    let folder = Folder::new();
    pair(&folder, "t/1", "1", "1");
    folder.write("empty/notes.txt", "");
    for (words, cause) in [
        ("grade empty", "no tests … empty"),
        ("grade nowhere", "cannot read nowhere"),
        ("grade t -- ./missing", "no program ./missing"),
        ("grade t -- empty/notes.txt", "is not executable"),
        ("grade t --timeout NaN", "seconds"),
        ("grade t --visibility secrte=hidden", "no test … secrte"),
        ("grade t --junit empty", "cannot write empty"),
        ("fest empty", "there are no teams"),
        ("fest .", "no valid tests"),
    ] {
        folder.run(words).exits(2).says(cause);
    }
}

#[test]
fn a_script_of_the_other_game_is_not_blessed() {
    let folder = Folder::new();
    let seeker = in_checkout("plugins/melburnia/strategies/seeker.py");
    let strategies = [seeker.to_str().unwrap(), "first-s", "first-s"];
    folder.write("t/1-in.json", players(&strategies).to_string());
    folder.run("grade t --bless").exits(1).says("for melburnia");
    assert!(!folder.join("t/1-out.json").exists());
}

#[test]
fn only_sound_runs_are_blessed() {
    let folder = Folder::new();
    folder.write("t/bots/mine.py", TSURO_PLAYER);
    folder.write("t/bots/broken.py", "import no_such_module");
    let mine = MIXED.map(|name| {
        if name == "third-s" {
            "bots/mine.py"
        } else {
            name
        }
    });
    folder.write("t/1-in.json", players(&mine).to_string());
    tournament(&folder, "t/2", &FIRSTS, "stale");
    let spaced = FIRSTS_RESULT.replace(',', ", ");
    tournament(&folder, "t/3", &FIRSTS, &spaced);
    tournament(
        &folder,
        "t/4",
        &["bots/broken.py", "first-s", "first-s"],
        "0",
    );

    let ran = folder.run("grade t --bless");
    ran.exits(1)
        .says("created t/1-out.json\nupdated t/2-out.json\nt/4: broken test: not blessed");
    assert_eq!(folder.read("t/1-out.json").trim(), MIXED_RESULT);
    assert_eq!(folder.read("t/2-out.json").trim(), FIRSTS_RESULT);
    assert_eq!(folder.read("t/3-out.json"), spaced);

    folder
        .run("grade t/4-in.json --bless -- cat")
        .exits(1)
        .says("failed to load");
    folder
        .run("grade t/4-in.json --bless -- false")
        .exits(1)
        .says("not blessed");
    folder
        .run("grade t/3-in.json --bless -- true")
        .exits(1)
        .says("the output is empty");
    assert_eq!(folder.read("t/3-out.json"), spaced);
    assert_eq!(folder.read("t/4-out.json"), "0");
}

#[test]
fn no_tournament_outlasts_the_limit() {
    let folder = Folder::new();
    folder.write("t/sleeps.py", "import time\ntime.sleep(9999)");
    let day = json!({"limits": {"load_seconds": 86400}, "players": players(&["sleeps.py"; 3])});
    let long = json!({"format": "league", "rounds": 100_000_000, "players": players(&FIRSTS)});
    pair(&folder, "t/1", day.to_string(), "{}");
    pair(&folder, "t/2", long.to_string(), "{}");
    let ran = folder.run("grade t --timeout 0.1");
    assert_eq!(verdicts(&ran), ["t/1 timed-out", "t/2 timed-out"]);
}

#[test]
fn case_is_forgiven_and_other_near_misses_are_noted() {
    let folder = Folder::new();
    let missed = [
        "2-in.json.txt",
        "3_in.json",
        "in4.json",
        "5-input.json",
        "6-In.json",
    ];
    let others = [
        "1-In.json",
        "1-OUT.JSON",
        "6-in.json",
        "6-out.json",
        "main2.json",
        "2-in.png",
    ];
    for name in missed.iter().chain(&others) {
        folder.write(&format!("t/{name}"), "1");
    }
    let ran = folder.run("grade t -- cat");
    assert_eq!(verdicts(&ran), ["t/1 passed", "t/6 passed"]);
    for name in missed {
        ran.says(&format!("note: skipped t/{name}: "));
    }
    assert_eq!(ran.stderr.matches("skipped").count(), missed.len());
    folder.run("grade t/1-In.json -- cat").succeeds();
    let ran = folder.run("grade t/6-in.json --sandbox -- cat t/1-OUT.JSON");
    assert_eq!(verdicts(&ran), ["t/6 crashed"]);
}

#[test]
fn no_report_replaces_a_test() {
    let folder = Folder::new();
    pair(&folder, "c/t/1", "1", "1");
    folder.write("c/t/2-in.json", "1");
    folder.write("shared", "1");
    symlink("../../shared", folder.join("c/t/2-out.json")).unwrap();
    symlink("c/t/1-in.json", folder.join("link")).unwrap();
    for command in [
        "grade c --junit",
        "grade c/t/2-in.json --gradescope",
        "fest c --csv",
        "fest c --json",
    ] {
        // A link that leads out of a team's folder is no part of its tests.
        let linked = command.starts_with("grade").then_some("shared");
        for file in ["c/t/1-out.json", "link"].into_iter().chain(linked) {
            folder
                .run(&format!("{command} {file} -- cat"))
                .exits(2)
                .says("belongs to a test");
            assert_eq!(folder.read(file), "1");
        }
    }
}

#[test]
fn a_refusal_leads_with_its_first_problem_or_the_right_harness() {
    let folder = Folder::new();
    tournament(&folder, "t/1", &["nobody"; 3], "{}");
    pair(
        &folder,
        "t/2",
        format!(r#"{BOARD}["red",[34,0]]"#),
        r#""red died""#,
    );
    folder
        .run("grade t --harness tournament")
        .exits(1)
        .says(r#"refuses 1-in.json:1: player "a""#)
        .says("(and 2 more problems)")
        .says("board harness … tournament harness");
}
