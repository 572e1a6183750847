//! `xadmin new`, and the templates of the compiled-in games.

use std::fs;

use serde_json::json;

use crate::support::{Folder, players};

/// Makes and builds a strategy in a language that needs no cargo, and returns its path.
fn start(folder: &Folder, name: &str, game: &str, language: &str) -> String {
    let new = ["new", name, "--game", game, "--lang", language];
    folder.xadmin(&new).succeeds();
    if language == "python" {
        return format!("{name}/{name}.py");
    }
    compile(folder, name)
}

fn compile(folder: &Folder, name: &str) -> String {
    folder.build_c(name);
    format!("{name}/lib{name}.so")
}

#[test]
fn the_c_and_python_templates_pass_their_check() {
    let folder = Folder::new();
    for (name, game, language) in [
        ("random", "tsuro", "python"),
        ("2fast", "tsuro", "c"),
        ("xadmin", "melburnia", "python"),
        ("my-bot", "melburnia", "c"),
    ] {
        let path = start(&folder, name, game, language);
        let report = folder.xadmin(&["check", &path, "--game", game, "--games", "14"]);
        assert_eq!(report.json()["passed"], true);
        let league = folder.json(&format!("{name}/league.json"));
        let named = league["players"][0]["strategy"].as_str().unwrap();
        assert_eq!(format!("{name}/{named}"), path);
    }
}

#[test]
fn the_c_template_takes_any_column_names() {
    let folder = Folder::new();
    let path = start(&folder, "mine", "melburnia", "c");
    let columns = ["a\"],", "\\", "é%s", "Max", &"\u{1}".repeat(100)];
    let victories = [["SumNeg", columns[1]], ["SumPos", columns[4]]];
    let config = json!({
        "game": "melburnia",
        "format": "single",
        "options": {"rules": "2018", "columns": columns, "victories": victories},
        "players": players(&[&path, &path]),
    });
    let result = folder.play(&config, &[]).json();
    assert_eq!(result["met"], json!({"a": true, "b": true}));
}

#[test]
fn the_c_template_lets_the_referee_name_a_nan() {
    let folder = Folder::new();
    start(&folder, "mine", "melburnia", "c");
    let source = folder.read("mine/strategy.c");
    let unclosed = source.trim_end().strip_suffix('}').unwrap();
    folder.write(
        "mine/strategy.c",
        format!("{unclosed}row[1] = __builtin_nan(\"\"); }}"),
    );
    let config = json!({
        "game": "melburnia",
        "format": "single",
        "options": {"columns": ["A", "B", "C", "D", "E"]},
        "players": players(&[&compile(&folder, "mine"), "random"]),
    });
    folder.play(&config, &[]).says(r#"has NaN in column "B""#);
}

#[test]
fn the_next_commands_are_printed() {
    let ran = Folder::new().run("new My-Bot --lang rust");
    let lines = ran.succeeds().stdout.lines();
    assert_eq!(
        lines
            .filter_map(|line| line.strip_prefix("  "))
            .collect::<Vec<_>>(),
        [
            "cargo build --release --manifest-path My-Bot/Cargo.toml --target-dir My-Bot/target",
            "xadmin run My-Bot/league.json",
            "xadmin check My-Bot/target/release/libmy_bot.so --game tsuro",
        ]
    );
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("mine/mine.py", "a night's work");
    folder.write("file", "more");
    for name in ["mine", "file"] {
        let ran = folder.xadmin(&["new", name, "--lang", "python"]);
        ran.exits(2).says("exists already");
    }
    assert_eq!(folder.read("mine/mine.py"), "a night's work");
    assert!(!folder.join("mine/league.json").exists());
}

#[test]
fn unusable_names_are_refused() {
    let folder = Folder::new();
    for (name, cause) in [
        ("", "start … letter"),
        ("-x", "start … letter"),
        ("../x", "it is a path"),
        ("..", "it has '.'"),
        ("my bot", "it has ' '"),
        ("é", "it has 'é'"),
        (&"x".repeat(65), "64 characters"),
    ] {
        let ran = folder.xadmin(&["new", "--lang", "c", "--", name]);
        ran.exits(2).says(cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
