//! What the files of a test are called.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::document::Form;
use crate::process::os;

/// What a user is told whose folder has no tests.
pub const WHAT_A_TEST_IS: &str =
    "a test is a pair such as 1-in.json and 1-out.json, or 1.in and 1.ans";
/// The ending of a snapshot of moves. The sandbox hides it, as it does whatever ends in `out.json`.
pub const MOVES: &str = "-moves.out.json";
/// The ending of an input that keeps a name of its own, such as `league.json`.
pub const PLAIN: &str = ".json";
/// The other ending that an answer in plain text may have. Where both are there, this one is
/// likely to be the output of some run.
pub const OTHER_ANSWER: &str = ".out";
/// Files of build tools whose names end in `.in`, without that ending.
const TEMPLATES: [&str; 5] = [
    "makefile",
    "manifest",
    "configure",
    "config.h",
    "requirements",
];

/// What a file is to its test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Expected,
}

/// The name of a file that may belong to a test, taken apart.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// The path without its ending.
    pub stem: &'a [u8],
    pub form: Form,
    pub side: Side,
}

/// Returns the usual ending of such a file.
pub fn ending(form: Form, side: Side) -> &'static str {
    match (form, side) {
        (Form::Json, Side::Input) => "-in.json",
        (Form::Json, Side::Expected) => "-out.json",
        (Form::Text, Side::Input) => ".in",
        (Form::Text, Side::Expected) => ".ans",
    }
}

pub fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Returns the path without `ending`, which may be in any case.
pub fn without<'a>(file: &'a Path, ending: &str) -> Option<&'a [u8]> {
    let path = bytes(file);
    let (stem, rest) = path.split_at(path.len().checked_sub(ending.len())?);
    rest.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
}

pub fn join(stem: &[u8], ending: &str) -> PathBuf {
    os::name_from_bytes(&[stem, ending.as_bytes()].concat()).into()
}

/// Takes a path apart, if it has the ending of a test's file.
pub fn split(file: &Path) -> Option<Name<'_>> {
    for form in [Form::Json, Form::Text] {
        for side in [Side::Input, Side::Expected] {
            if let Some(stem) = without(file, ending(form, side)) {
                return Some(Name { stem, form, side });
            }
        }
    }
    let stem = without(file, OTHER_ANSWER).filter(|_| !is_binary_program(file))?;
    Some(Name {
        stem,
        form: Form::Text,
        side: Side::Expected,
    })
}

/// Whether a file is a compiled program. A compiler's `a.out` may lie beside an `a.in`, and is no
/// answer.
fn is_binary_program(path: &Path) -> bool {
    let mut start = [0; 4];
    if path.is_file() {
        let _ = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    }
    start == *b"\x7fELF"
}

/// Whether a file holds what a test expects: an output or moves.
pub fn is_expected(file: &Path) -> bool {
    let has_input = |stem| [".in", ".IN"].iter().any(|end| join(stem, end).exists());
    match split(file) {
        Some(name) if name.side == Side::Input => false,
        Some(name) => name.form == Form::Json || has_input(name.stem),
        None => without(file, MOVES).is_some(),
    }
}

/// Whether a file that ends in `.in` belongs to a build tool.
pub fn is_template(input: &Path) -> bool {
    let stem = input.file_stem().unwrap_or_default();
    TEMPLATES.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

/// Whether a file that is no test was probably meant for one: `3_in.json`, `2.in.txt`.
pub fn is_near_miss(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = name.chunk_by(|one, other| kind(one) == kind(other));
    let words: Vec<_> = runs.filter(|run| run[0].is_ascii_alphanumeric()).collect();
    let is_side = |word: &[u8]| matches!(word, b"in" | b"out" | b"ans" | b"input" | b"output");
    let is_label = |one: &[u8], other: &[u8]| one[0].is_ascii_digit() && is_side(other);
    let is_data = words.contains(&&b"json"[..])
        || [".txt", "-in", "-out"]
            .iter()
            .any(|end| name.ends_with(end.as_bytes()));
    let is_labelled = |two: &[&[u8]]| is_label(two[0], two[1]) || is_label(two[1], two[0]);
    is_data && words.windows(2).any(is_labelled)
}
