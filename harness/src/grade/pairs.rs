//! A test's files, and reading them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::document::{Document, Form};
use super::names::{self, MOVES, OTHER_ANSWER, PLAIN, Side};
use super::verdict::{Judgement, Verdict};
use crate::text::{self, name_of};

/// One test. Any of its files may be missing.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The path without `-in.json` or `.in`.
    pub name: String,
    pub form: Form,
    pub input: PathBuf,
    pub expected: PathBuf,
    /// The snapshot of a tournament's moves, which few tests have.
    pub moves: PathBuf,
    /// Set when this stands for a folder that could not be searched, and may hold tests.
    obstacle: Option<String>,
    /// Strings of the input, and what the program gets in place of each.
    replacements: Vec<(String, String)>,
}

impl Pair {
    /// Returns the test whose files have the usual endings after this stem.
    pub(super) fn of(stem: &[u8], form: Form) -> Pair {
        let mut input = names::join(stem, names::ending(form, Side::Input));
        let plain = names::join(stem, PLAIN);
        if form == Form::Json && !input.exists() && plain.is_file() {
            input = plain;
        }
        Pair {
            name: name_of(stem),
            form,
            input,
            expected: names::join(stem, names::ending(form, Side::Expected)),
            moves: names::join(stem, MOVES),
            obstacle: None,
            replacements: Vec::new(),
        }
    }

    pub(super) fn unsearched(folder: &Path, cause: &std::io::Error) -> Pair {
        Pair {
            input: folder.to_owned(),
            expected: folder.to_owned(),
            obstacle: Some(format!("cannot search this folder: {cause}")),
            ..Pair::of(names::bytes(folder), Form::Json)
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.input.exists() && self.expected.exists()
    }

    /// Whether its name ends in a number. One that does not, such as `built-in.json`, may be no
    /// test's.
    pub(super) fn is_numbered(&self) -> bool {
        self.name.ends_with(|last: char| last.is_ascii_digit())
    }

    pub fn folder(&self) -> &Path {
        self.input.parent().unwrap_or(Path::new(""))
    }

    /// Returns the paths of its files, which no graded program may read.
    pub fn files(&self) -> [&PathBuf; 3] {
        [&self.input, &self.expected, &self.moves]
    }

    pub(super) fn has_other_answer(&self) -> bool {
        names::without(&self.expected, OTHER_ANSWER).is_some()
    }

    /// Returns the same test, with each of these strings replaced in its input.
    pub fn replacing(&self, replacements: &[(String, String)]) -> Pair {
        Pair {
            replacements: replacements.to_vec(),
            ..self.clone()
        }
    }

    /// Returns the texts of the input and the expected output, or why the test is broken.
    pub fn texts(&self) -> Result<[String; 2], String> {
        let input = self.read_input().map_err(|broken| broken.message)?;
        let expected = self.read_expected().map_err(|broken| broken.message)?;
        Ok([input.text, expected.text])
    }

    /// Returns what messages call the input.
    pub(super) fn input_name(&self) -> String {
        file_name(&self.input)
    }

    pub fn read_input(&self) -> Result<Document, Judgement> {
        if let Some(obstacle) = &self.obstacle {
            return Err(Verdict::BrokenTest.because(obstacle));
        }
        self.read(&self.input, &self.replacements)
    }

    pub fn read_expected(&self) -> Result<Document, Judgement> {
        self.read(&self.expected, &[])
    }

    pub(super) fn read_moves(&self) -> Result<Document, Judgement> {
        self.read(&self.moves, &[])
    }

    fn read(&self, path: &Path, replacements: &[(String, String)]) -> Result<Document, Judgement> {
        let name = file_name(path);
        let broken = |cause: String| Verdict::BrokenTest.because(cause);
        let mut text = read_text(path, &name).map_err(broken)?;
        for (from, to) in replacements {
            text = text.replace(from, to);
        }
        Document::read(self.form, text)
            .map_err(|cause| broken(format!("{name} is not JSON: {cause}")))
    }
}

pub(super) fn file_name(path: &Path) -> String {
    name_of(path.file_name().unwrap_or_default().as_encoded_bytes())
}

fn read_text(path: &Path, name: &str) -> Result<String, String> {
    let unreadable = |cause: std::io::Error| match cause.kind() {
        ErrorKind::NotFound => format!("{name} is missing"),
        _ => format!("cannot read {name}: {cause}"),
    };
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(format!("{name} is not a regular file"));
    }
    let file = fs::File::open(path).map_err(unreadable)?;
    text::read(file, name).map_err(|error| error.to_string())
}
