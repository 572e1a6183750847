//! Tests in plain text, and what a graded program may do by default.

use super::*;
use serde_json::json;

use crate::support::{Folder, run};

#[test]
fn words_are_compared_blessed_and_traded() {
    let folder = Folder::new();
    folder.write("t/1.in", "1 2\r\n");
    folder.write("t/1.ans", "\u{feff}Sum:\r\n3.0\r\n\r\n");
    folder.write(
        "sum.py",
        "print('Sum:', sum(map(float, input().split())) + 1e-7)",
    );
    folder
        .run("grade t -- python3 sum.py")
        .exits(1)
        .says("3.0000001");
    folder
        .run("grade t --tolerance 1e-6 -- python3 sum.py")
        .succeeds();
    folder.write("t/2.in", "4 5");
    folder.run("grade t --bless -- python3 sum.py").succeeds();
    assert_eq!(folder.read("t/2.ans"), "Sum: 9.0000001\n");

    for (team, word) in [("a", "$word"), ("b", "other")] {
        folder.write(
            &format!("class/{team}/source"),
            format!("#!/bin/sh\nread word; echo {word}"),
        );
        folder.write(&format!("class/{team}/1.in"), team);
        folder.write(&format!("class/{team}/1.out"), team);
    }
    let fest = [
        "fest",
        "class",
        "--program",
        "made",
        "--build",
        "cp source made",
        "--",
        "cat",
    ];
    assert_eq!(
        folder.xadmin(&fest).json()["matrix"],
        json!([[1, 1], [0, 0]])
    );
}

#[test]
fn a_program_writes_beside_itself_and_nothing_reaches_the_user_or_another_test() {
    let folder = Folder::new();
    pair(&folder, "t/1", "1", "1");
    pair(&folder, "t/2", "2", "2");
    folder.write("notes.txt", "mine");
    folder.write_executable(
        "mine",
        "#!/bin/sh\ncat >>work.tmp; rm notes.txt; cat t/*-out.json work.tmp 2>/dev/null; true",
    );
    folder.run("grade t -j1 -- ./mine").succeeds();
    assert_eq!(folder.read("notes.txt"), "mine");
    assert!(!folder.join("work.tmp").exists());
}

#[test]
fn a_large_integer_passes_through_a_harness_exactly() {
    let folder = Folder::new();
    let game = "class Game:\n    seats = 2\n    harnesses = {'next': lambda number: number + 1}\n    \
                to_move = view = play = scores = print";
    folder.write("large.py", game);
    let harness = folder.command(&["game", "harness", "large.py", "next"]);
    let ran = run(harness, "100000000000000000000 1");
    assert_eq!(ran.succeeds().stdout, "100000000000000000001\n2\n");
}

#[test]
fn a_value_may_follow_a_number_with_no_space_between() {
    let folder = Folder::new();
    let game = "class Game:\n    seats = 2\n    harnesses = {'echo': lambda value: value}\n    \
                to_move = view = play = scores = print";
    folder.write("echo.py", game);
    let echo = |input| {
        run(
            folder.command(&["game", "harness", "echo.py", "echo"]),
            input,
        )
    };
    assert_eq!(
        echo("1[2]-3e0\"a\"4").succeeds().stdout,
        "1\n[2]\n-3.0\n\"a\"\n4\n"
    );
    echo("1\n2x").exits(2).says("<stdin>:2: … not JSON");
}
