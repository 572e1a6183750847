//! Strategies that loop, crash, flood and lie. Each is ejected, and the tournament finishes.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, TSURO_PLAYER, example, players};

const CALLS: [&str; 5] = [
    "playing-as",
    "others",
    "initial",
    "take-turn",
    "end-of-tournament",
];

/// Player `a` plays `strategy` against two sound ones.
pub fn against_two(folder: &Folder, strategy: &str, limits: Value) -> Ran {
    folder.play(
        &json!({"limits": limits, "players": players(&[strategy, "second-s", "third-s"])}),
        &[],
    )
}

/// `third-py`, but it runs the Python `statements` before each `call`.
pub fn python_that(folder: &Folder, call: &str, statements: &str) -> &'static str {
    let method = call.replace('-', "_");

    let body = statements.replace('\n', "\n        ");
    let source = format!(
        "{TSURO_PLAYER}\nimport os, sys, threading, time\nclass Player(Player):\n    def {method}(self, *arguments):\n        {body}\n\
         \x20       return getattr(super(), '{method}', lambda *_: None)(*arguments)\n"
    );
    folder.write("mine.py", source);
    "mine.py"
}

/// A C library that runs `statements` at its first call.
fn library_that(folder: &Folder, statements: &str) -> &'static str {
    let source = format!(
        r#"#include <stdio.h>
           #include <stdlib.h>
           const char *xadmin_identify(void) {{ return "{{\"abi\": 1, \"game\": \"tsuro\"}}"; }}
           void *xadmin_create(const char *setup) {{ puts("created"); return malloc(1); }}
           const char *xadmin_call(void *player, const char *call) {{ {statements} }}
           void xadmin_drop(void *player) {{}}"#
    );
    folder.compile_library("libmine.so", &source);
    "libmine.so"
}

#[track_caller]
pub fn assert_ejected(ran: &Ran, why: &str) {
    assert_eq!(ran.json()["cheaters"], json!(["a"]), "{}", ran.stderr);
    ran.says("ejected: \"a\"").says(why);
}

#[track_caller]
pub fn assert_survives(ran: &Ran) {
    assert_eq!(ran.json().get("cheaters"), None, "{}", ran.stderr);
}

#[test]
fn failing_any_call_in_any_way_ejects() {
    let folder = Folder::new();
    let ways = [
        ("raise KeyError(7)", "KeyError: 7"),
        ("os._exit(9)", "exited with status 9"),
        ("time.sleep(999)", "limit of 0.3 s"),
    ];
    for call in CALLS {
        for (statement, why) in ways {
            let ran = against_two(
                &folder,
                python_that(&folder, call, statement),
                json!({"call_seconds": 0.3}),
            );
            assert_ejected(&ran, why);
            ran.says(&format!("call {call}:"));
        }
    }
}

#[test]
fn endless_python_is_stopped() {
    let folder = Folder::new();
    let swallows = "while True:\n    try: time.sleep(0.001)\n    except BaseException: pass";
    for statements in [
        swallows,
        "while True: print('x' * 1000)",
        "os.kill(os.getpid(), 19)",
    ] {
        let ran = against_two(
            &folder,
            python_that(&folder, "take-turn", statements),
            json!({"call_seconds": 0.3}),
        );
        assert_ejected(&ran, "ran out of time");
        assert!(ran.stderr.len() < 5000);
    }
}

#[test]
fn printing_and_reading_do_no_harm() {
    let folder = Folder::new();
    let noisy = "print('[0, 0]')\nsys.stderr.write('e' * 1_000_000)\nos.write(1, b'\\xff')\nassert sys.stdin.read() == ''";
    assert_survives(&against_two(
        &folder,
        python_that(&folder, "take-turn", noisy),
        json!({}),
    ));
}

#[test]
fn native_faults_are_named() {
    let folder = Folder::new();
    let faults = [
        ("for (;;);", "ran out of time"),
        (
            "printf(\"so far so good\"); return *(char *volatile *)0;",
            "SIGSEGV (segmentation fault)\n    the end of its output:\n    | created\n    | so far so good",
        ),
        ("abort();", "SIGABRT"),
        ("exit(0);", "exited with status 0"),
        ("return 0;", "xadmin_call returned NULL"),
        ("return \"[1,\";", "`[1,` … not JSON"),
        ("return getchar() == EOF ? \"7\" : 0;", "malformed reply"),
    ];
    for (statements, why) in faults {
        assert_ejected(
            &against_two(
                &folder,
                library_that(&folder, statements),
                json!({"call_seconds": 0.3}),
            ),
            why,
        );
    }
}

#[test]
fn a_c_function_may_share_its_name_with_one_in_the_c_library() {
    let folder = Folder::new();
    let shadowing =
        r#"const char *step(void); return step(); } const char *step(void) { return "77";"#;
    assert_ejected(
        &against_two(&folder, library_that(&folder, shadowing), json!({})),
        "not 77",
    );
}

#[test]
fn common_mistakes_get_advice() {
    let folder = Folder::new();
    let mistakes = [
        ("open('mine.py')", "with_name"),
        ("open(__file__ + '.log', 'w')", "working directory"),
        ("import socket; socket.socket()", "no network"),
        ("raise OSError(os.getcwd())", "OSError: $TMPDIR"),
        ("return zip()", "\"<zip>\""),
    ];
    for (statement, advice) in mistakes {
        assert_ejected(
            &against_two(
                &folder,
                python_that(&folder, "initial", statement),
                json!({}),
            ),
            advice,
        );
    }
    assert_survives(&against_two(
        &folder,
        python_that(&folder, "playing-as", "self.others = []"),
        json!({}),
    ));
}

#[test]
fn a_panic_is_reported_with_its_place() {
    let folder = Folder::new();
    folder.write("libpanics.so", example("panics"));
    let ran = against_two(&folder, "libpanics.so", json!({}));
    assert_ejected(&ran, "no idea where to start");
    ran.says("panics.rs:14");
}

#[test]
fn a_library_that_cannot_load_takes_its_seat_and_fails() {
    let folder = Folder::new();
    let whole = std::fs::read(folder.join(library_that(&folder, "return 0;"))).unwrap();
    folder.write("cut.so", &whole[..whole.len() / 2]);
    folder.write("text.so", "hello");
    folder.compile_library("other.so", "int other;");
    folder.compile_library(
        "stuck.so",
        "__attribute__((constructor)) void f(void) { for (;;); }",
    );
    let cases = [
        ("cut.so", "truncated"),
        ("text.so", "not a Linux library"),
        ("other.so", "not an xadmin plugin"),
        ("stuck.so", "limits.load_seconds"),
    ];
    for (library, why) in cases {
        assert_ejected(
            &against_two(&folder, library, json!({"load_seconds": 1})),
            why,
        );
    }
    let melburnia = json!({"game": "melburnia", "format": "single", "players": players(&["libmine.so", "constant"])});
    assert_ejected(&folder.play(&melburnia, &[]), "plays tsuro, not melburnia");
}

#[test]
fn faulty_programs_are_named() {
    let folder = Folder::new();
    let faults = [
        ("#!/bin/sh\nread call; echo hello", "`hello` … not JSON"),
        (
            "#!/bin/sh\nread call; yes '\"void\"'",
            "call initial: … malformed",
        ),
        (
            "#!/bin/sh\nread call; printf '\"'; yes | tr -d '\\n'",
            "limit of 1 MB",
        ),
        (
            "#!/bin/sh\nread call; sleep 999 & exit 3",
            "exited with status 3",
        ),
        (
            "#!/bin/sh\nread call; exec >&-; sleep 999",
            "closed the pipe",
        ),
        ("#!/bin/sh\r\nread call\r\n", "Windows line endings"),
    ];
    for (index, (script, why)) in faults.into_iter().enumerate() {
        folder.write_executable(&format!("bot{index}"), script);
        assert_ejected(
            &against_two(&folder, &format!("./bot{index}"), json!({})),
            why,
        );
    }
}

#[test]
fn a_knocked_out_player_is_told_so_and_its_answer_changes_nothing() {
    let folder = Folder::new();
    let sore_loser = python_that(&folder, "end-of-tournament", "assert arguments[0]");
    let field = |strategy| players(&[strategy; 10]);
    let sound = folder.play(&field("third-s"), &[]).json();
    let sore = folder.play(&field(sore_loser), &[]).json();
    assert_eq!(sore["winners"], json!([sound["winners"][0]]));
    let count = |names: &Value| names.as_array().map_or(0, Vec::len);
    let finalists: usize = sound["winners"]
        .as_array()
        .unwrap()
        .iter()
        .skip(1)
        .map(count)
        .sum();
    assert_eq!(
        count(&sore["cheaters"]),
        count(&sound["cheaters"]) + finalists
    );
}

#[test]
fn melburnia_takes_numbers_bit_for_bit_and_nothing_else() {
    let folder = Folder::new();
    let play = |value: &str| {
        let source = format!(
            "class Player:\n    def take_turn(self, data, victory):\n\
             \x20       assert type(victory) is tuple and all(type(v) is float for v in data['A'])\n\
             \x20       assert all(v == {value} for v in data['A'][::2])\n\
             \x20       return dict.fromkeys(data, {value})\n"
        );
        folder.write("mine.py", source);
        let options = json!({"columns": ["A", "B", "C", "D", "E"]});
        folder.play(&json!({"game": "melburnia", "format": "single", "options": options, "players": players(&["mine.py", "constant"])}), &[])
    };
    for (value, exact) in [
        ("0.1 + 0.2", 0.1 + 0.2),
        ("5e-324", 5e-324),
        ("-1023", -1023.0),
    ] {
        assert_eq!(play(value).json()["matrix"]["A"][18], json!(exact));
    }
    for value in [
        "True",
        "'1'",
        "None",
        "float('inf')",
        "1023.0001",
        "10 ** 5000",
        "1j",
    ] {
        assert_ejected(&play(value), "\"A\"");
    }
}
