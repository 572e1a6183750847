//! Tsuro's smaller harnesses: `tiles`, `board`, `rules` and `ref`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::BOARD;
use crate::support::{Folder, Ran, eventually, run};

fn harness(name: &str, input: impl AsRef<[u8]>) -> Ran {
    run(Folder::new().command(&["tsuro", name]), input)
}

#[test]
fn tiles_answers_each_query_in_any_encoding() {
    let text = "[4,0,\"A\"]\r\n[5, 90,\n \"C\"]";
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [text.into(), marked.into_bytes(), utf16] {
        assert_eq!(
            harness("tiles", input).succeeds().stdout,
            "[\"if \",\"A\",\" is the entrance, \",\"H\",\" is the exit.\"]\n\
             [\"if \",\"C\",\" is the entrance, \",\"G\",\" is the exit.\"]\n"
        );
    }
    assert_eq!(harness("tiles", "").succeeds().stdout, "");
}

#[test]
fn rules_judges_every_turn_on_the_same_board() {
    let turns =
        r#"[["red",[0,0]],0,34] [["red",[34,0]],0,34] [["red",[34,0]],34,34] [["red",[1,0]],0,34]"#;
    assert_eq!(
        harness("rules", format!("{BOARD}{turns}"))
            .succeeds()
            .stdout,
        "\"legal\"\n\"cheating\"\n\"legal\"\n\"cheating\"\n"
    );
}

#[test]
fn board_answers_as_soon_as_it_can() {
    let ring = r#"[[[34,0],"red","C",0,0]]"#;
    let pair = r#"[[[0,0],"red","C",0,0],[[0,0],"blue","C",0,0]]"#;
    for (input, answer) in [
        (BOARD.to_owned(), r#"[[0,0],"red","C",0,0]"#),
        (
            format!(r#"{BOARD}["red",[0,180]]"#),
            r#"[[0,0],"red","C",1,0]"#,
        ),
        (
            format!(r#"{BOARD}["red",[34,0]]["red",[99,0]]"#),
            r#""red died""#,
        ),
        (format!(r#"{ring}["red",[34,0]] not JSON"#), r#""infinite""#),
        (format!(r#"{pair}["blue",[0,0]]"#), r#""collision""#),
        (r#"[]["pink"]"#.to_owned(), r#""red never played""#),
    ] {
        assert_eq!(harness("board", input).succeeds().stdout.trim(), answer);
    }

    let folder = Folder::new();
    let mut command = folder.command(&["tsuro", "board"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(b"[]").unwrap();
    eventually("it ends with its input open", || {
        child.try_wait().unwrap().is_some()
    });
    assert!(child.wait().unwrap().success());
}

#[test]
fn ref_plays_as_a_tournament_of_first_s_does() {
    let names = ["é", "b", "Z", "a", "c"];
    for names in [&names[..3], &names[..4], &names] {
        let players = names
            .iter()
            .map(|name| json!({"name": name, "strategy": "first-s"}));
        let played = Folder::new().play(&players.collect(), &[]);
        assert_eq!(
            harness("ref", json!(names).to_string()).succeeds().stdout,
            played.succeeds().stdout
        );
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (name, input, words) in [
        (
            "tiles",
            "[0,0,\"A\"]\n\n[35,0,\"A\"]".to_owned(),
            "<stdin>:3: 35 … tile",
        ),
        (
            "tiles",
            "\n[0,\n0,A]".to_owned(),
            "<stdin>:3: this is not JSON",
        ),
        (
            "tiles",
            "[".repeat(9999) + &"]".repeat(9999),
            "recursion limit",
        ),
        ("ref", r#"["a", "b"]"#.to_owned(), "3 to 5 names, not 2"),
        (
            "ref",
            r#"["a", "b", "a"]"#.to_owned(),
            r#""a" is used twice"#,
        ),
        ("ref", r#"["a", "b", 3]"#.to_owned(), "array of names"),
        (
            "ref",
            r#"["a", "b", "c"] []"#.to_owned(),
            "there is more after",
        ),
        ("board", " ".to_owned(), "the input is empty"),
        ("board", format!("[{BOARD}]"), "extra array"),
        (
            "board",
            format!("{BOARD}\n[\"blue\",[0,0]]"),
            ":2: blue … not on the board",
        ),
        (
            "board",
            r#"[[[0,0],"red","A",0,0]]"#.to_owned(),
            "faces the board's edge",
        ),
        (
            "rules",
            format!("{BOARD}\n[[\"red\",[0,45]],0,1]"),
            ":2: 45 is not a rotation",
        ),
        (
            "rules",
            format!("{BOARD}[[\"red\",[0,0]],0]"),
            "is not a turn",
        ),
    ] {
        harness(name, input).exits(2).says(words);
    }
}
