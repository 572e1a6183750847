//! A program under test: where it runs, what it may read, and what its ending means.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::json::Document;
use super::verdict::Answer;
use super::{Judgement, Verdict, names};
use crate::error::{Error, Result};
use crate::process::{self, Ending, Job, Program, Readable, Secrets, Supervisor};
use crate::text;

pub(super) const CUT_SHORT: &str = "stopped, because the budget for the whole run was used up";
const MEMORY_FLAG: &str = "--memory";
const SHOWN_LOG_LINES: usize = 12;

/// What one run of a program may use.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub time: Duration,
    pub output_mb: usize,
    /// Only in the sandbox.
    pub memory_mb: u64,
}

pub struct Examinee<'a> {
    pub supervisor: &'a Supervisor,
    pub program: Program,
    pub readable: Readable,
    pub caps: Caps,
}

impl<'a> Examinee<'a> {
    /// Finds `command` as a shell in `folder` would.
    pub fn new(
        supervisor: &'a Supervisor,
        command: &[OsString],
        folder: &Path,
        caps: Caps,
    ) -> Result<Examinee<'a>> {
        let (name, arguments) = (command.split_first()).ok_or(Error::input("name a program"))?;
        let is_path = name.as_encoded_bytes().contains(&b'/');
        let (beside, shown) = (folder.join(name), name.display());
        let sought = if is_path { beside.as_os_str() } else { name };
        let found = process::find_for_child(sought, supervisor.is_sandboxed());
        let path = found.ok_or_else(|| {
            Error::input(match (is_path, beside.is_file()) {
                (true, true) => format!("{shown} is not executable (chmod +x)"),
                (true, false) => format!("there is no program {shown}"),
                (false, true) => format!("{shown} is not on PATH; did you mean ./{shown}?"),
                (false, false) => format!("there is no program {shown} on PATH"),
            })
        })?;
        let program = Program {
            arguments: arguments.to_vec(),
            folder: Some(folder.into()),
            ..Program::new(path)
        };
        Ok(Examinee {
            supervisor,
            program,
            readable: Readable::default(),
            caps,
        })
    }

    /// Lets it read the system, `granted`, and the folders of the files that its command names
    /// (or else the one that it runs in), but for the secrets and any expected output in them.
    pub fn confine(
        mut self,
        command: &[OsString],
        granted: &[PathBuf],
        mut secrets: Secrets,
    ) -> Self {
        let folder = Path::new(self.program.folder.as_deref().unwrap_or_default());
        let words = command.iter().enumerate();
        let paths = words.filter(|(at, word)| *at > 0 || word.as_encoded_bytes().contains(&b'/'));
        let mut homes: Vec<PathBuf> = paths
            .filter_map(|(_, word)| match folder.join(word) {
                path if path.is_file() => path.parent()?.canonicalize().ok(),
                path => path.canonicalize().ok().filter(|it| it.is_dir()),
            })
            .collect();
        if homes.is_empty() {
            homes.push(folder.to_owned());
        }
        let (personal, homes): (Vec<_>, Vec<_>) =
            homes.into_iter().partition(|it| process::is_personal(it));
        secrets.add(self.supervisor.folder());
        let trees = || homes.iter().chain(granted);
        trees().for_each(|tree| hide_outputs(tree, &mut secrets));

        let path = Path::new(&self.program.path);
        let mut readable = Readable::system(&secrets);
        readable.add_own(path);
        readable.add_interpreters(path, &secrets);
        if path.parent().is_some_and(|it| it.ends_with("bin")) {
            readable.add_installation(path, &secrets);
        }
        trees().for_each(|tree| readable.add_tree(tree, &secrets));
        (personal.iter()).for_each(|home| readable.add_beside(home, &secrets));
        self.readable = readable;
        self
    }

    pub fn set_variable(&mut self, name: &str, value: String) {
        self.program.environment.push((name.to_owned(), value));
    }

    pub fn answer(&self, input: &Document, deadline: Option<Instant>) -> Result<Answer> {
        let job = Job {
            program: self.program.clone(),
            input: input.text.as_bytes(),
            limit: self.caps.time,
            deadline,
            max_output_bytes: self.caps.output_mb << 20,
            readable: &self.readable,
            memory_mb: self.caps.memory_mb,
        };
        let finished = self.supervisor.run(&job)?;
        // Only a program that ended by itself, or never started, may have said why.
        let complaint = match &finished.end {
            process::RunEnd::Ended(_) => Some(finished.log.clone()),
            process::RunEnd::Unstarted(cause) => Some(cause.clone()),
            _ => None,
        };
        let cause = (complaint.as_deref().and_then(process::cause_line)).map(str::to_owned);
        let mut background = Vec::new();
        let output = match finished.end {
            process::RunEnd::Ended(ending @ Ending::Exited(0)) => {
                background.push(format!("the program {ending}"));
                read_output(finished.output)
            }
            other => {
                let printed = String::from_utf8_lossy(&finished.output);
                let start = printed.lines().take(3).map(quoted);
                background.extend(headed("the start of its output:", start));
                Err(self.failure(other))
            }
        };
        background.extend(headed(
            "the end of its standard error:",
            end_of(&finished.log),
        ));
        if output.is_err() && self.supervisor.is_sandboxed() {
            let folder = Path::new(self.program.folder.as_deref().unwrap_or_default());
            let advice = |said: String| job.permissions().advice(&said, folder, true, MEMORY_FLAG);
            background.extend(complaint.and_then(advice));
        }
        Ok(Answer {
            background,
            cause,
            ..Answer::plain(output)
        })
    }

    fn failure(&self, end: process::RunEnd) -> Judgement {
        match end {
            process::RunEnd::Ended(ending) => {
                Verdict::Crashed.because(format!("the program {ending}"))
            }
            process::RunEnd::Exceeded(excess) => {
                Verdict::Crashed.because(format!("the program {}", excess.describe(MEMORY_FLAG)))
            }
            process::RunEnd::Unstarted(cause) => Verdict::Crashed.because(cause),
            process::RunEnd::Overran(overrun) => Verdict::TimedOut.because(overrun.to_string()),
            process::RunEnd::Cancelled => Verdict::TimedOut.because(CUT_SHORT),
            process::RunEnd::Flooded => Verdict::InvalidOutput.because(format!(
                "the program printed more than {} MB, and was stopped",
                self.caps.output_mb
            )),
        }
    }
}

fn read_output(bytes: Vec<u8>) -> Result<Document, Judgement> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let (before, after) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = text::line_after(before);
        format!("line {line}: the byte {:#04x} is not UTF-8", after[0])
    });
    (text.and_then(Document::parse))
        .map_err(|cause| Verdict::InvalidOutput.because(format!("the output is not JSON: {cause}")))
}

/// The last lines, after the one with the cause if a long stack has followed that.
fn end_of(log: &str) -> impl Iterator<Item = String> {
    let lines: Vec<_> = log.lines().map(str::trim_end).collect();
    let end = &lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..];
    let earlier = process::cause_line(log).filter(|cause| !end.contains(cause));
    let shown = earlier.into_iter().flat_map(|cause| [cause, "…"]);
    (shown.chain(end.iter().copied()).map(quoted))
        .collect::<Vec<_>>()
        .into_iter()
}

fn quoted(line: &str) -> String {
    format!("| {}", text::clip(line, 300))
}

/// Nothing if there are no lines.
fn headed(heading: &str, lines: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut lines = lines.peekable();
    let heading = lines.peek().map(|_| heading.to_owned());
    heading.into_iter().chain(lines)
}

pub fn secrets(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Secrets {
    let mut secrets = Secrets::default();
    paths.into_iter().for_each(|it| secrets.add(it.as_ref()));
    secrets
}

/// Hides every expected output under `folder`, even those of tests that are not being run.
pub fn hide_outputs(folder: &Path, secrets: &mut Secrets) {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file() && names::is_expected(entry.path()) {
            secrets.add(entry.path());
        }
    }
}
