//! Tells when a hand-in failed for want of something that this machine does not have.

use std::path::Path;

use crate::loader::BROKEN_ADAPTER;
use crate::{process, text};

/// These modules of Python's standard library are packaged apart from it, or left out of some
/// builds.
const OPTIONAL_MODULES: &str = "tkinter _tkinter _bz2 _ctypes _curses _lzma _sqlite3 _ssl";

/// What pip, npm, Cargo and Maven say when they would have to download something.
const DOWNLOADS: [&str; 6] = [
    "No matching distribution found",
    "cache mode is 'only-if-cached'",
    "you're using offline mode",
    "in offline mode and the artifact",
    "Could not transfer artifact",
    "No plugin found for prefix",
];

/// Returns the reason to hold a mark, if a failure's `log` shows that the kernel or the adapter is
/// to blame, or says that a program was not found which is indeed absent.
pub fn lack(log: &str) -> Option<String> {
    if let Some(hindrance) = process::hindrance(log) {
        return Some(format!("{hindrance}; mark it on another machine"));
    }
    if let Some(line) = log
        .lines()
        .find_map(|line| Some(&line[line.find(BROKEN_ADAPTER)?..]))
    {
        return Some(format!(
            "{}; mend it, and mark again",
            text::clip(line, 300)
        ));
    }
    let is_for_a_download = |line: &&str| DOWNLOADS.iter().any(|words| line.contains(words));
    if let Some(line) = log.lines().find(is_for_a_download) {
        return Some(format!(
            "it needs a package that is not here; put that in the overlay, and mark again: {}",
            text::clip(line.trim(), 200)
        ));
    }
    let is_missing = |name: &&str| log.contains(&format!("No module named '{name}'"));
    if let Some(module) = OPTIONAL_MODULES.split(' ').find(is_missing) {
        return Some(format!(
            "this machine's Python lacks its standard module {module}; install it, and mark again"
        ));
    }
    let mut sought = log.lines().filter_map(program_sought);
    let program = sought.find(|name| process::find_on_path(name).is_none())?;
    Some(format!(
        "this machine has no program {:?}; install it, and mark again",
        text::clip(program, 100)
    ))
}

/// Returns the program that a line from a shell, `env`, `make` or xadmin says it could not find.
fn program_sought(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['|', ' ']).trim_end();
    if let Some((_, interpreter)) = line.split_once("on its #! line is missing: ") {
        return Some(interpreter).filter(|path| Path::new(path).is_absolute());
    }
    let fields: Vec<&str> = line.split(": ").collect();
    let [speaker, .., name, complaint] = fields[..] else {
        return None;
    };
    let is_launcher = speaker.ends_with("env") || speaker.starts_with("make");
    let is_about_a_program = match complaint {
        "not found" | "command not found" | "Command not found" => true,
        "No such file or directory" => is_launcher,
        _ => false,
    };
    let name = name.trim_matches(['\'', '‘', '’']);
    // A name with a slash is a file of the hand-in, and one with other signs is stray text.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "+-._".contains(letter);
    let is_name = !name.is_empty() && name.chars().all(is_plain);
    (is_about_a_program && is_name).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_is_really_absent_is_the_machines_lack() {
        for log in [
            "/bin/sh: 1: no-such-tool: not found",
            "| ./run: line 2: no-such-tool: command not found",
            "/usr/bin/env: ‘no-such-tool’: No such file or directory",
            "make: no-such-tool: No such file or directory",
        ] {
            assert!(lack(log).is_some_and(|why| why.contains("\"no-such-tool\"")));
        }
        assert!(lack("ModuleNotFoundError: No module named 'tkinter'").is_some());
        assert!(lack("ERROR: No matching distribution found for six").is_some());
        for log in [
            "ModuleNotFoundError: No module named 'helper'",
            "/bin/sh: 1: ./build.sh: not found",
            "cat: data.txt: No such file or directory",
            "/bin/sh: 1: sh: not found",
            "KeyError: not found",
        ] {
            assert_eq!(lack(log), None, "{log}");
        }
    }
}
