//! Whether the sandbox caused a program's failure, going by the line in which the program gives
//! its cause. A hint that is not the cause is worse than none, so each needs its evidence.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::guards::{Guard, Guards};
use super::nobody;
use super::permissions::Permissions;
use crate::process::log::cause_line;
use crate::process::program::is_executable;

/// The words for a file that may not be opened, as C, Python, Node, Java, Go and Rust put them, in
/// lower case.
const DENIED: [&str; 4] = [
    "permission denied",
    "permissiondenied",
    "eacces",
    "accessdenied",
];
const REFUSED: [&str; 5] = [
    "operation not permitted",
    "eperm",
    "name resolution",
    "eai_again",
    "unknownhost",
];
const NOT_FOUND: [&str; 3] = ["no such file", "nosuchfile", "enoent"];
const FULL_HEAP: [&str; 3] = [
    "java heap space",
    "gc overhead limit",
    "javascript heap out of memory",
];
const NO_CLASS: [&str; 2] = ["classnotfound", "noclassdeffound"];
const NO_LIBRARY: &str = "cannot open shared object file";
const OTHER_DEVICE: [&str; 2] = ["cross-device", "exdev"];

/// Returns what this machine lacks, if that may be why a sandboxed program failed with this `log`.
/// Such a failure is nobody's result.
pub fn hindrance(log: &str) -> Option<String> {
    if !Guards::here().lacks_broker() {
        return None;
    }
    let log = log.to_ascii_lowercase();
    let mut refusals = DENIED.iter().chain(&REFUSED).chain(&OTHER_DEVICE);
    let was_refused = refusals.any(|phrase| log.contains(phrase));
    was_refused.then(|| {
        format!(
            "this machine may be at fault, for it lacks {}",
            Guard::Listener
        )
    })
}

impl Permissions<'_> {
    /// Returns what the sandbox had to do with a failure. `log` is the end of what a failed program
    /// printed. Its files are in `folder`, where it may have `started`. `memory_setting` is what
    /// lifts its memory cap.
    pub fn advice(
        &self,
        log: &str,
        folder: &Path,
        started: bool,
        memory_setting: &str,
    ) -> Option<String> {
        if let Some(lack) = hindrance(log) {
            return Some(lack);
        }
        let cause = cause_line(log)?;
        let lower_case = cause.to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower_case.contains(phrase));
        let mut named = paths_in(cause).map(|word| (word, folder.join(word)));

        if says(&FULL_HEAP) {
            let cap = self.memory_mb;
            return Some(format!(
                "unless it chose one itself, its heap's size comes from the memory cap of {cap} MB; \
                 {memory_setting} raises that"
            ));
        }
        let mut meant = named
            .clone()
            .filter(|(word, _)| started || word.starts_with('/'));
        if let Some((word, _)) = meant.find(|(_, path)| self.hides(path)) {
            return Some(hidden(word));
        }
        if says(&NOT_FOUND)
            && !started
            && let Some((word, _)) =
                named.find(|(word, path)| !word.starts_with('/') && path.is_file())
        {
            return Some(format!(
                "its working directory is an empty scratch folder, and {word} lies beside the program"
            ));
        }
        if says(&DENIED) && !is_about_an_execute_bit(cause, folder) {
            return Some(
                "in the sandbox it can write only in $TMPDIR and in the copy of its own smaller \
                 files, and reads other folders only with --allow-read PATH"
                    .to_owned(),
            );
        }
        // A loader that may not look in a folder says that it found nothing there.
        let is_sought = |file: &Path| match file.extension().and_then(OsStr::to_str) {
            Some("class" | "jar") => says(&NO_CLASS),
            _ => says(&[NO_LIBRARY]) && paths_in(cause).any(|name| file.ends_with(name)),
        };
        if (says(&NO_CLASS) || says(&[NO_LIBRARY]))
            && let Some(file) = files_in(folder).find(|file| is_sought(file) && self.hides(file))
        {
            return Some(hidden(file.strip_prefix(folder).ok()?.display()));
        }
        says(&REFUSED).then(|| {
            let processes = if self.may_fork { "" } else { " no new process," };
            format!(
                "the sandbox allows no network,{processes} and no change to other files or processes \
                 than its own; code that you trust can run without it"
            )
        })
    }

    fn hides(&self, path: &Path) -> bool {
        // What we find in these is our own.
        let is_ours = path.starts_with("/dev") || path.starts_with("/proc");
        let is_ungranted = || {
            path.canonicalize()
                .is_ok_and(|path| !self.readable.covers(&path))
        };
        !is_ours && (Guards::here().landlock > 0 && is_ungranted() || nobody::is_shut_out(path))
    }
}

fn hidden(path: impl Display) -> String {
    if Guards::here().runs_as_nobody {
        format!("it runs as the user nobody, who cannot read {path}")
    } else {
        format!(
            "the sandbox hides {path}; --allow-read PATH opens any file or folder \
         but an answer or a rival"
        )
    }
}

/// Returns a folder's files, but only the first of them, since this may be someone's home.
fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).max_depth(4).into_iter().flatten();
    entries.take(2000).map(DirEntry::into_path)
}

/// Returns the words that could name a file.
fn paths_in(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let quoted = ['\'', '"'].into_iter().flat_map(|mark| line.split(mark));
    let words = line.split(|letter: char| letter.is_whitespace() || "'\"`‘’()[],".contains(letter));
    words
        .chain(quoted)
        .map(|word| word.trim_end_matches([':', '.']))
        .filter(|word| word.contains(['/', '.']) && word.contains(char::is_alphanumeric))
}

/// Whether the cause is a shell's "./main: Permission denied" for a program that is not executable.
/// That is no doing of the sandbox.
fn is_about_an_execute_bit(cause: &str, folder: &Path) -> bool {
    let subject = cause.strip_suffix(": Permission denied");
    let subject = subject.and_then(|before| before.rsplit(": ").next());
    subject.is_some_and(|name| {
        let path = folder.join(name);
        name.contains('/') && path.is_file() && !is_executable(&path)
    })
}
