//! The staff's program that judges a test with many right answers. It is called as an output
//! validator of the Kattis problem format is: `PROGRAM input answer feedback_dir/ < output`.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::document::Document;
use super::failure;
use super::program::{GradedProgram, RunLimits};
use super::verdict::{Judgement, Verdict};
use crate::error::{Blame, Error, Result};
use crate::process::{self, Ending, RunEnd};
use crate::source::{Snapshot, Workspace, has_shebang};
use crate::text;

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;
/// The checker's limits. They are apart from a program's, which staff may set very low.
const CAPS: RunLimits = RunLimits {
    time: Duration::from_secs(60),
    output_mb: 8,
    memory_mb: 2048,
};
const FEEDBACK: &str = "feedback/";
const MESSAGE_BYTES: u64 = 16 << 10;

/// A copy of the checker, ready to be run.
pub struct Checker<'a> {
    program: GradedProgram<'a>,
    identity: String,
}

impl<'a> Checker<'a> {
    /// Copies the files that `command` names from `folder`, so that no later edit changes a
    /// verdict.
    pub fn new(
        workspace: &'a Workspace,
        command: &[OsString],
        folder: &Path,
    ) -> Result<Checker<'a>> {
        let mut files = Vec::new();
        let mut words = Vec::new();
        for (word, file) in command.iter().zip(named_files(command, folder)) {
            let Some(file) = file else {
                words.push(word.clone());
                continue;
            };
            let name = PathBuf::from(file.file_name().unwrap_or_default());
            let is_python = name.extension().is_some_and(|extension| extension == "py");
            if words.is_empty() && is_python && !has_shebang(&file) {
                words.push("python3".into());
            }
            words.push(Path::new(".").join(&name).into());
            files.push((name, file));
        }
        let blame = |error| match error {
            Error::Input(cause) => Error::input(format!("cannot run the checker: {cause}")),
            other => other,
        };
        let snapshot = Arc::new(Snapshot::gather(workspace, &files).map_err(blame)?);
        Ok(Checker {
            identity: format!("{words:?} {}", snapshot.hash()),
            program: GradedProgram::of_snapshot(workspace, snapshot, &words, CAPS)
                .map_err(blame)?,
        })
    }

    /// Returns a text that changes whenever its command or its files do.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Judges an output. A checker that neither accepts nor rejects makes the test a broken one.
    pub(super) fn check(
        &self,
        input: &Document,
        expected: &Document,
        actual: &Document,
    ) -> Result<Judgement> {
        let lay_out = |home: &Path| {
            let paths = ["input", "answer", FEEDBACK].map(|name| home.join(name));
            let write = || {
                fs::write(&paths[0], &input.text)?;
                fs::write(&paths[1], &expected.text)?;
                fs::create_dir(&paths[2])?;
                paths.iter().try_for_each(|path| process::hand_over(path))
            };
            write().blame_machine("cannot write a checker's files")?;
            Ok(paths.map(OsString::from).to_vec())
        };
        let messages = Cell::new([None, None]);
        let collect = |home: &Path| {
            let names = ["judgemessage.txt", "teammessage.txt"];
            messages.set(names.map(|name| read_message(&home.join(FEEDBACK).join(name))));
        };
        let finished = self
            .program
            .run(actual.text.as_bytes(), None, lay_out, collect)?;
        let [for_staff, for_student] = messages.into_inner();
        let mut for_staff: Vec<_> = for_staff.into_iter().collect();
        let mut judgement = match finished.end {
            RunEnd::Ended(Ending::Exited(ACCEPTED)) => return Ok(Verdict::Passed.because("")),
            RunEnd::Ended(Ending::Exited(REJECTED)) => {
                let why = "the checker rejects the output";
                Verdict::Wrong.because(match for_student {
                    Some(message) => format!("{why}: {message}"),
                    None => why.to_owned(),
                })
            }
            _ => {
                // What it printed may quote the answer.
                for_staff.extend(self.program.background(&finished));
                let how = failure::of(&finished, "it", CAPS.output_mb).message;
                Verdict::BrokenTest.because(format!(
                    "the checker must exit with {ACCEPTED} or {REJECTED}, but failed: {how}"
                ))
            }
        };
        if !for_staff.is_empty() {
            judgement.for_staff = Some(text::printable_lines(&for_staff.join("\n")));
        }
        Ok(judgement)
    }
}

/// Returns the file that each word names, if it names one. An installed interpreter stays where it
/// is.
fn named_files(command: &[OsString], folder: &Path) -> impl Iterator<Item = Option<PathBuf>> {
    command.iter().enumerate().map(move |(at, word)| {
        let path = folder.join(word);
        let is_in_bin = path.parent().is_some_and(|parent| parent.ends_with("bin"));
        let is_interpreter = at == 0 && is_in_bin && command.len() > 1;
        (path.is_file() && !is_interpreter).then_some(path)
    })
}

fn read_message(path: &Path) -> Option<String> {
    // Opening a FIFO would wait for ever.
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::new();
    let file = File::open(path).ok()?;
    file.take(MESSAGE_BYTES).read_to_end(&mut bytes).ok()?;
    let (message, _) = text::decode_loosely(&bytes);
    Some(message.trim().to_owned()).filter(|message| !message.is_empty())
}
