//! Text from users: reading it as they saved it, and showing it without letting it act.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;
use xadmin_game::Fault;
pub use xadmin_game::words::show;

use crate::error::{Blame, Error, Result};

/// The most that any file written by a user may hold.
pub const MAX_INPUT_BYTES: u64 = 16 << 20;
const SHOWN_LOG_LINES: usize = 12;

/// Returns a file, or standard input for `-`, with what errors should call it.
pub fn read_input(path: &Path) -> Result<(String, String)> {
    if path == "-" {
        return Ok((read(io::stdin().lock(), "<stdin>")?, "<stdin>".to_owned()));
    }
    Ok((read_file(path)?, path.display().to_string()))
}

pub fn read_file(path: &Path) -> Result<String> {
    let file = File::open(path).blame_input(format_args!("cannot read {}", path.display()))?;
    read(file, &path.display().to_string())
}

/// Reads up to [`MAX_INPUT_BYTES`] and decodes them. `origin` names the source in errors.
pub fn read(source: impl Read, origin: &str) -> Result<String> {
    let bytes = read_bytes(source, origin)?;
    decode(&bytes).map_err(|(line, cause)| Error::input(format!("{origin}:{line}: {cause}")))
}

pub fn read_bytes(source: impl Read, origin: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut bytes)
        .blame_input(format_args!("cannot read {origin}"))?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(Error::input(format!("{origin}: over the limit of 16 MB")));
    }
    Ok(bytes)
}

/// Returns the text of a file that must be sound. An error is a line and a cause.
pub fn decode(bytes: &[u8]) -> Result<String, (usize, &'static str)> {
    let (text, is_sound) = decode_loosely(bytes);
    // No text holds a zero, but UTF-16 that has no mark and UTF-32 both seem to.
    let is_bad = |letter| letter == '\0' || letter == char::REPLACEMENT_CHARACTER && !is_sound;
    match text.find(is_bad) {
        None => Ok(text),
        Some(_) if text.starts_with("PK\x03\x04") => Err((1, "this is a zip, and not a text file")),
        Some(at) => Err((
            line_after(&text.as_bytes()[..at]),
            "this is not UTF-8 text; save the file as UTF-8",
        )),
    }
}

/// Decodes a file as UTF-8, unless a byte-order mark says otherwise. Returns the text, with U+FFFD
/// in place of each bad byte, and whether there was no such byte.
pub fn decode_loosely(bytes: &[u8]) -> (String, bool) {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), !had_errors)
}

/// Returns a file's name or path. Bytes that are not UTF-8 are escaped, so that names stay
/// distinct.
pub fn name_of(path: &[u8]) -> String {
    let chunks = path.utf8_chunks();
    chunks
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

/// Returns the number, from 1, of the line on which `before` ends.
pub fn line_after(before: &[u8]) -> usize {
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}

/// Returns what `serde_json` found wrong, without its note of where.
pub fn json_cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ")
        .map_or(&*text, |(cause, _)| cause)
        .to_owned()
}

/// Returns one line for a terminal: control and text-direction characters are written as escapes.
pub fn printable(text: &str) -> String {
    escape(text, &[])
}

/// Does as [`printable`], but keeps line breaks and tabs, and drops the codes that only set a
/// colour.
pub fn printable_lines(text: &str) -> String {
    escape(&without_colours(text).replace("\r\n", "\n"), &['\n', '\t'])
}

fn without_colours(text: &str) -> String {
    const START: &str = "\x1b[";
    let mut pieces = text.split(START);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers =
            piece.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
        match after_numbers.strip_prefix('m') {
            Some(rest) => plain += rest,
            None => plain.extend([START, piece]),
        }
    }
    plain
}

fn escape(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let acts = letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if acts && !kept.contains(&letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Returns at most `limit` characters, with an ellipsis where some were cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns a text such as `crashed: its process …`, then the end of its log. Lines after the first
/// are indented.
pub fn describe_fault(fault: &Fault) -> String {
    // The server's public records hold no reason.
    let link = match (&*fault.reason, fault.line) {
        ("", Some(line)) => format!(" at line {line}"),
        ("", None) => String::new(),
        _ => ": ".to_owned(),
    };
    format!("{}{link}{}", fault.kind.phrase(), describe_cause(fault))
}

/// Does as [`describe_fault`], without the kind.
pub fn describe_cause(fault: &Fault) -> String {
    let mut lines = vec![fault.reason.clone()];
    let log: Vec<&str> = fault.log.lines().collect();
    if !log.is_empty() {
        lines.push("the end of its output:".to_owned());
        let last = &log[log.len().saturating_sub(SHOWN_LOG_LINES)..];
        lines.extend(last.iter().map(|line| format!("| {}", tail(line, 300))));
    }
    printable_lines(&lines.join("\n")).replace('\n', "\n    ")
}

fn tail(line: &str, characters: usize) -> String {
    match line.char_indices().nth_back(characters) {
        Some((at, _)) => format!("…{}", &line[at..]),
        None => line.to_owned(),
    }
}

/// Returns a text such as `1 game`, `2 games`.
pub fn count(number: impl TryInto<u64> + Copy + std::fmt::Display, noun: &str) -> String {
    let plural = if number.try_into().ok() == Some(1) {
        ""
    } else {
        "s"
    };
    format!("{number} {noun}{plural}")
}

/// Returns `; did you mean "players"?` when one of `known` is near `word`; else nothing.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map_or(String::new(), |name| format!("; did you mean {name:?}?"))
}

/// Returns a suggestion if there is one, and otherwise all the choices.
pub fn advice(word: &str, known: &[&str]) -> String {
    match suggestion(word, known.iter().copied()) {
        _ if known.is_empty() => "; there are none".to_owned(),
        near if near.is_empty() => format!("; the choices are {}", known.join(", ")),
        near => near,
    }
}

/// Returns a name such as `a number`.
pub fn json_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

/// Returns the one of `known` that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 100).to_lowercase();
    let tolerance = (word.chars().count() / 3).max(1);
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, name)| {
            distance <= tolerance || word.len() > 3 && name.starts_with(&word)
        })
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "[\"Zoë 😀\"]\r\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let bodies: [(&[u8], Vec<u8>); 3] = [
            (b"\xef\xbb\xbf", text.into()),
            (b"\xff\xfe", utf16(u16::to_le_bytes)),
            (b"\xfe\xff", utf16(u16::to_be_bytes)),
        ];
        for (mark, body) in bodies {
            assert_eq!(decode(&[mark, &body].concat()).as_deref(), Ok(text));
        }
    }

    #[test]
    fn utf_16_with_no_mark_is_refused() {
        assert!(decode(b"[\x001\x00]\x00").is_err());
    }

    #[test]
    fn a_bad_byte_is_reported_with_its_line() {
        assert_eq!(decode(b"[\n\"Zo\xeb\"]").unwrap_err().0, 2);
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}"), "é\\u{1b}[2J\\n\\u{202e}");
        assert_eq!(printable_lines("a\r\nb\r"), "a\nb\\r");
        assert_eq!(printable_lines("\x1b[1;31mR\x1b[m\x1b[2J"), "R\\u{1b}[2J");
    }

    #[test]
    fn only_near_words_are_suggested() {
        let known = ["players", "seed"];
        assert_eq!(suggestion("Palyers", known), "; did you mean \"players\"?");
        assert_eq!(suggestion("colour", known), "");
    }
}
