//! What the tests share. Start at [`Folder`], in which a test runs the binary, and [`Ran`], on
//! which it asserts.

#![allow(missing_docs, reason = "only the tests use it")]

mod binaries;
mod folder;
mod ran;
mod running;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub use binaries::{PATH, XADMIN, example};
pub use folder::Folder;
pub use ran::{Ran, has_facts, run};
pub use running::Running;

/// The source of a sound Tsuro player, which plays as `third-s` does.
pub const TSURO_PLAYER: &str = include_str!("../../../plugins/tsuro/strategies/third_py.py");

/// Returns a path in the checkout.
pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns players called `a`, `b`, … `z`, `a1`, … with these strategies.
pub fn players(strategies: &[&str]) -> Value {
    let player = |(index, strategy): (usize, &&str)| {
        let letter = char::from(b'a' + (index % 26) as u8);
        let lap = if index < 26 {
            String::new()
        } else {
            (index / 26).to_string()
        };
        json!({"name": format!("{letter}{lap}"), "strategy": strategy})
    };
    strategies.iter().enumerate().map(player).collect()
}

/// Returns a JSON object with the keys of `more` added.
pub fn with(mut object: Value, more: Value) -> Value {
    let more = more.as_object().unwrap().clone();
    object.as_object_mut().unwrap().extend(more);
    object
}

/// Returns what each row of a JSON array has under `key`.
pub fn column(rows: &Value, key: &str) -> Value {
    let rows = rows.as_array().unwrap();
    rows.iter().map(|row| row[key].clone()).collect()
}

/// Returns a zip of these names and contents.
pub fn zipped(files: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.to_string(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Returns a `.tar.gz` of these names and contents, as `tar` itself writes one.
pub fn tarred(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let folder = Folder::new();
    for (name, bytes) in files {
        folder.write(&format!("in/{}", name.as_ref()), bytes);
    }
    let mut tar = Command::new("tar");
    tar.args(["-czf", "out", "-C", "in", "."])
        .current_dir(folder.path());
    run(tar, "").succeeds();
    std::fs::read(folder.join("out")).unwrap()
}

/// Waits for something that must happen. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Returns a page, or its data, without the times of its moves. Nothing else in it differs from run
/// to run.
pub fn without_times(text: &str) -> String {
    let is_of_a_time = |letter: char| letter.is_ascii_digit() || ",_w".contains(letter);
    let mut pieces = text.split("micros:");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |kept, piece| {
        kept + piece.trim_start_matches(is_of_a_time)
    })
}
