//! `xadmin class`, and each course site's export and gradebook.

mod gradebooks;
mod limits;
mod reading;

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// Returns a program that earns this many of the 4 points.
fn program(points: usize) -> String {
    format!("number = int(input())\nprint(number if number < {points} else -1)\n")
}

/// Returns a folder with four tests of `main.py`, and `assignment.json`.
fn course() -> Folder {
    let folder = Folder::new();
    for test in 0..4 {
        folder.write(&format!("tests/{test}-in.json"), test.to_string());
        folder.write(&format!("tests/{test}-out.json"), test.to_string());
    }
    let part =
        json!({"name": "echo", "tests": "tests", "run": ["python3", "main.py"], "points": 4});
    folder.write("assignment.json", json!({"parts": [part]}).to_string());
    folder
}

/// Writes files into the folder `class`.
fn add(folder: &Folder, files: &[(&str, &str)]) {
    for (name, contents) in files {
        folder.write(&format!("class/{name}"), contents);
    }
}

/// Marks `class` into the gradebook `sheet`.
fn mark_into(folder: &Folder, sheet: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    folder.write("sheet.csv", sheet);
    let command = [
        "mark",
        "assignment.json",
        "class",
        "--gradebook",
        "sheet.csv",
    ];
    folder.xadmin(&[&command, flags].concat())
}

/// Returns what `xadmin class` says: the system, and then `ids|group|time|late|files` for each.
#[track_caller]
fn read(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let class = folder.xadmin(&[&["class"], arguments].concat()).json();
    let word = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(word) => word.clone(),
        other => other.to_string(),
    };
    let mut lines = vec![word(&class["system"])];
    for hand_in in class["hand_ins"].as_array().unwrap() {
        let students = hand_in["students"].as_array().unwrap().iter();
        let ids: Vec<_> = students.map(|student| word(&student["id"])).collect();
        let files: Vec<_> = hand_in["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(word)
            .collect();
        let [group, time, late] = ["group", "time", "late"].map(|key| word(&hand_in[key]));
        lines.push([ids.join(" "), group, time, late, files.join(" ")].join("|"));
    }
    lines
}
