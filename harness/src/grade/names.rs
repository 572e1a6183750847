//! What the files of a test are called.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The ending of an input's name, and then that of an expected output's.
pub const ENDINGS: [&str; 2] = ["-in.json", "-out.json"];
/// The ending of a snapshot of moves. The sandbox hides it, as it does whatever ends in `out.json`.
pub const MOVES: &str = "-moves.out.json";
/// The ending of an input that keeps a name of its own, such as `league.json`.
pub const PLAIN: &str = ".json";

/// The path without `ending`, which may be in any case.
pub fn without<'a>(file: &'a Path, ending: &str) -> Option<&'a [u8]> {
    let path = file.as_os_str().as_bytes();
    let (stem, rest) = path.split_at(path.len().checked_sub(ending.len())?);
    rest.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
}

pub fn join(stem: &[u8], ending: &str) -> PathBuf {
    OsStr::from_bytes(&[stem, ending.as_bytes()].concat()).into()
}

/// The path without its ending, and that ending's index in [`ENDINGS`].
pub fn split(file: &Path) -> Option<(&[u8], usize)> {
    (ENDINGS.iter().zip(0..)).find_map(|(ending, side)| Some((without(file, ending)?, side)))
}

/// Whether it holds what a test expects: an output or moves.
pub fn is_expected(file: &Path) -> bool {
    [ENDINGS[1], MOVES]
        .iter()
        .any(|it| without(file, it).is_some())
}

/// Whether a file that is no test was probably meant for one: `3_in.json`, `2-in.json.txt`.
pub fn is_near_miss(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .as_bytes()
        .to_ascii_lowercase();
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = name.chunk_by(|one, other| kind(one) == kind(other));
    let words: Vec<_> = runs.filter(|it| it[0].is_ascii_alphanumeric()).collect();
    let is_side = |word: &[u8]| matches!(word, b"in" | b"out" | b"input" | b"output");
    let is_label = |one: &[u8], other: &[u8]| one[0].is_ascii_digit() && is_side(other);
    let is_data = words.contains(&&b"json"[..])
        || [".txt", "-in", "-out"]
            .iter()
            .any(|it| name.ends_with(it.as_bytes()));
    is_data && (words.windows(2)).any(|it| is_label(it[0], it[1]) || is_label(it[1], it[0]))
}
