//! `xadmin list`, which names each strategy that it finds and says whether it loads.

use std::fs;

use serde_json::Value;

use super::{FROZEN_C, SHELL_BOT, melburnia_player};
use crate::support::{Folder, TSURO_PLAYER, has_facts};

fn list(folder: &Folder, flags: &[&str]) -> Vec<Value> {
    let result = folder.xadmin(&[&["list"], flags].concat()).json();
    result["strategies"].as_array().unwrap().clone()
}

fn summary(entry: &Value) -> String {
    let field = |key| entry[key].as_str().unwrap_or("?");
    ["name", "game", "kind", "origin", "status"]
        .map(field)
        .join(" ")
}

fn reason<'a>(entries: &'a [Value], name: &str) -> &'a str {
    let entry = entries.iter().find(|entry| entry["name"] == name);
    entry.unwrap()["reason"].as_str().unwrap()
}

#[test]
fn bundled_strategies_are_listed_by_game() {
    let entries = list(&Folder::new(), &["--game", "melburnia"]);
    let rows: Vec<_> = entries.iter().map(summary).collect();
    assert!(rows.contains(&"constant melburnia library bundled ok".to_owned()));
    assert!(rows.contains(&"seeker melburnia python bundled ok".to_owned()));
    assert!(entries.iter().all(|entry| entry["game"] == "melburnia"));
}

#[test]
fn each_file_has_its_game_and_status() {
    let folder = Folder::new();
    folder.write("first/shadow.py", TSURO_PLAYER);
    folder.write("plugins/shadow.py", TSURO_PLAYER);
    folder.write("plugins/seeker.py", melburnia_player("pass"));
    folder.write(
        "plugins/vintage.py",
        melburnia_player("data[victory[1]][-1]"),
    );
    folder.write("plugins/twin-a.py", TSURO_PLAYER);
    folder.write("plugins/twin_a.py", TSURO_PLAYER);
    folder.write("plugins/typo.py", "def f(:\n");
    folder.write("plugins/crash.py", "import os\nos.abort()\n");
    folder.write("plugins/notes.txt", "no strategy");
    folder.write("plugins/unready.sh", SHELL_BOT);
    folder.write_executable("plugins/shell", SHELL_BOT);
    let library = fs::read(folder.compile_library("plugins/libold.so", FROZEN_C)).unwrap();
    folder.write("plugins/libcut.so", &library[..2000]);

    let flags = [
        "--plugins",
        "first",
        "--plugins",
        "plugins",
        "--load-seconds",
        "60",
    ];
    let entries = list(&folder, &flags);
    let is_notable = |entry: &&Value| entry["origin"] != "bundled" || entry["status"] != "ok";
    assert_eq!(
        entries
            .iter()
            .filter(is_notable)
            .map(summary)
            .collect::<Vec<_>>(),
        [
            "shadow tsuro python first/shadow.py ok",
            "crash ? python plugins/crash.py broken",
            "cut ? library plugins/libcut.so broken",
            "old melburnia library plugins/libold.so ok",
            "seeker melburnia python plugins/seeker.py ok",
            "shadow tsuro python plugins/shadow.py hidden",
            "shell melburnia program plugins/shell ok",
            "twin-a tsuro python plugins/twin-a.py ambiguous",
            "twin_a tsuro python plugins/twin_a.py ambiguous",
            "typo ? python plugins/typo.py broken",
            "vintage melburnia python plugins/vintage.py broken",
            "unready ? program plugins/unready.sh broken",
            "seeker melburnia python bundled hidden",
        ]
    );
    for (name, words) in [
        ("crash", "SIGABRT"),
        ("cut", "truncated"),
        ("typo", "SyntaxError"),
        ("twin-a", "twin-a.py … twin_a.py"),
        ("vintage", r#"needs the option "rules": "2018""#),
        ("unready", "chmod +x"),
    ] {
        assert!(has_facts(reason(&entries, name), words), "{entries:#?}");
    }
}

#[test]
fn a_file_that_hangs_is_broken() {
    let folder = Folder::new();
    folder.write_executable("plugins/asleep", "#!/bin/sh\nsleep 999\n");
    let entries = list(&folder, &["--load-seconds", "0.2"]);
    assert!(has_facts(reason(&entries, "asleep"), "load … 0.2 s"));
}

#[test]
fn a_missing_python_costs_only_the_scripts() {
    let folder = Folder::new();
    folder.write("plugins/\x1b[2Jscript.py", TSURO_PLAYER);
    folder.compile_library("plugins/libold.so", FROZEN_C);
    let ran = folder.run("list --python /no/python --output table");
    let table = &ran.succeeds().stdout;
    let status = |name| {
        table
            .lines()
            .find(|line| line.contains(name))?
            .split(' ')
            .next_back()
    };
    assert_eq!(
        [status("script.py"), status("libold.so")],
        [Some("broken"), Some("ok")]
    );
    assert!(table.contains("/no/python") && !table.contains('\x1b'));
}
