//! Running a command to its end, and asserting on what came of it.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    /// The exit status, which is -1 after a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command with this standard input.
pub fn run(mut command: Command, stdin: impl AsRef<[u8]>) -> Ran {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let input = stdin.as_ref().to_vec();
    // It may refuse its input before it has read it all.
    let writer = thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let _ = writer.join();
    // Kernels before 6.12 add this note to every run.
    let stderr = String::from_utf8_lossy(&output.stderr);
    let stderr = stderr
        .split_inclusive('\n')
        .filter(|line| !line.contains("lacks Landlock's guard"));
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: stderr.collect(),
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Ran {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Ran {
        self.exits(0)
    }

    /// Asserts that standard error has these facts, which are written as for [`has_facts`].
    #[track_caller]
    pub fn says(&self, facts: &str) -> &Ran {
        assert!(
            has_facts(&self.stderr, facts),
            "{facts:?} is not in:\n{}",
            self.stderr
        );
        self
    }

    /// Returns the result of a run that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        self.succeeds().result()
    }

    /// Returns the result of a run, whatever its status.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.stdout.parse().expect(&self.stderr)
    }
}

/// Whether `text` has these facts. A ` … ` between two of them stands for any wording within one
/// line, so `sheet.csv:3: … "101" … twice` holds however that sentence is put.
pub fn has_facts(text: &str, facts: &str) -> bool {
    text.contains(facts)
        || text
            .split_inclusive('\n')
            .any(|line| has_in_order(line, facts))
}

fn has_in_order(mut line: &str, facts: &str) -> bool {
    for fact in facts.split(" … ") {
        match line.split_once(fact) {
            Some((_, rest)) => line = rest,
            None => return false,
        }
    }
    true
}

#[test]
fn facts_must_come_in_order_and_on_one_line() {
    assert!(has_facts("a b c\nd e", "a … c"));
    assert!(has_facts("a b c\nd e", "c\nd"));
    assert!(!has_facts("a b c\nd e", "c … a"));
    assert!(!has_facts("a b c\nd e", "a … e"));
}
