//! A test's files, and reading them.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::json::Document;
use super::names::{self, ENDINGS, MOVES, PLAIN};
use super::{Judgement, Verdict};
use crate::text::{self, name_of};

/// One test. Any of its files may be missing.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The path without `-in.json`.
    pub name: String,
    pub input: PathBuf,
    pub expected: PathBuf,
    /// The snapshot of a tournament's moves, which few tests have.
    pub moves: PathBuf,
    /// Set when this stands for a folder that could not be searched, and may hold tests.
    obstacle: Option<String>,
    /// Strings of the input, and what the program gets in place of each.
    replacements: Vec<(String, String)>,
}

/// The sandbox hides every expected output that lies beside a secret, so these few stand for all.
pub fn one_output_per_folder(pairs: &[Pair]) -> Vec<PathBuf> {
    let by_folder = pairs.iter().map(|it| (it.folder(), it.expected.clone()));
    by_folder
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

impl Pair {
    /// `files` are the input and the expected output, where they are known to be there.
    pub(super) fn of(stem: &[u8], [input, expected]: [Option<&Path>; 2]) -> Pair {
        let [usual, plain] = [ENDINGS[0], PLAIN].map(|ending| names::join(stem, ending));
        let unlisted = || {
            if !usual.exists() && plain.is_file() {
                plain
            } else {
                usual
            }
        };
        Pair {
            name: name_of(stem),
            input: input.map_or_else(unlisted, PathBuf::from),
            expected: expected.map_or_else(|| names::join(stem, ENDINGS[1]), PathBuf::from),
            moves: names::join(stem, MOVES),
            obstacle: None,
            replacements: Vec::new(),
        }
    }

    pub(super) fn unsearched(folder: &Path, cause: &std::io::Error) -> Pair {
        Pair {
            obstacle: Some(format!("cannot search this folder: {cause}")),
            ..Pair::of(folder.as_os_str().as_bytes(), [Some(folder); 2])
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.input.exists() && self.expected.exists()
    }

    /// A name without a number, such as `built-in.json`, may be no test's.
    pub(super) fn is_surely_a_test(&self) -> bool {
        self.name.ends_with(|it: char| it.is_ascii_digit()) || self.is_whole()
    }

    pub fn folder(&self) -> &Path {
        self.input.parent().unwrap_or(Path::new(""))
    }

    /// The same test, with each of these strings replaced in its input.
    pub fn replacing(&self, replacements: &[(String, String)]) -> Pair {
        Pair {
            replacements: replacements.to_vec(),
            ..self.clone()
        }
    }

    /// The texts of the input and the expected output, or why the test is broken.
    pub fn texts(&self) -> Result<[String; 2], String> {
        let text =
            |file: Result<Document, Judgement>| file.map(|it| it.text).map_err(|it| it.message);
        Ok([text(self.read_input())?, text(self.read_expected())?])
    }

    /// What messages call the input.
    pub(super) fn input_name(&self) -> String {
        file_name(&self.input)
    }

    pub fn read_input(&self) -> Result<Document, Judgement> {
        let input = self
            .obstacle
            .clone()
            .map_or_else(|| read(&self.input, &self.replacements), Err);
        input.map_err(|cause| Verdict::BrokenTest.because(cause))
    }

    pub fn read_expected(&self) -> Result<Document, Judgement> {
        read(&self.expected, &[]).map_err(|cause| Verdict::BrokenTest.because(cause))
    }

    pub(super) fn read_moves(&self) -> Result<Document, Judgement> {
        read(&self.moves, &[]).map_err(|cause| Verdict::BrokenTest.because(cause))
    }
}

pub(super) fn file_name(path: &Path) -> String {
    name_of(path.file_name().unwrap_or_default().as_bytes())
}

fn read(path: &Path, replacements: &[(String, String)]) -> Result<Document, String> {
    let name = file_name(path);
    let unreadable = |cause: std::io::Error| match cause.kind() {
        ErrorKind::NotFound => format!("{name} is missing"),
        _ => format!("cannot read {name}: {cause}"),
    };
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(format!("{name} is not a regular file"));
    }
    let file = fs::File::open(path).map_err(unreadable)?;
    let text = text::read(file, &name).map_err(|error| error.to_string())?;
    let text = (replacements.iter()).fold(text, |text, (from, to)| text.replace(from, to));
    Document::parse(text).map_err(|cause| format!("{name} is not JSON: {cause}"))
}
