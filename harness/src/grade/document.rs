//! A test's file or a program's output: a stream of JSON values, or plain text.

use serde_json::value::RawValue;

use crate::json::{self, Flaw, Json, Kind};
use crate::text;

/// The kind of a test, which its files' names give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Json,
    Text,
}

/// A file or an output, as written and as values.
#[derive(Clone, Debug)]
pub struct Document {
    pub form: Form,
    pub text: String,
    /// Plain text has none.
    pub values: Vec<Json>,
}

/// Returns the words of a text, which white space parts as it does for C's `scanf`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_space = |letter: char| letter.is_ascii_whitespace() || letter == '\x0b';
    text.split(is_space).filter(|word| !word.is_empty())
}

impl Document {
    /// Reads a text of either form. Plain text loses what an editor on Windows would have added.
    pub fn read(form: Form, text: String) -> Result<Document, String> {
        match form {
            Form::Json => Document::parse(text),
            Form::Text => Ok(Document::of_text(
                text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            )),
        }
    }

    /// Reads JSON. The error names the line, the cause and the text there.
    pub fn parse(text: String) -> Result<Document, String> {
        match json::parse_stream(&text) {
            Ok(values) => Ok(Document {
                form: Form::Json,
                text,
                values,
            }),
            Err(Flaw::Meaning { line, cause }) => Err(format!("line {line}: {cause}")),
            Err(Flaw::Syntax {
                line,
                column,
                cause,
            }) => Err(complaint(&text, line, column, &cause)),
        }
    }

    fn of_text(text: String) -> Document {
        Document {
            form: Form::Text,
            text,
            values: Vec::new(),
        }
    }

    /// Returns its values, or for plain text an array of words and whole numbers for each line.
    pub fn parts(&self) -> Vec<Json> {
        if self.form == Form::Json {
            return self.values.clone();
        }
        let part = |word: &str| match word.parse::<i64>() {
            Ok(number) if number.to_string() == word => Kind::Number(word.to_owned()).into(),
            _ => Kind::String(word.to_owned()).into(),
        };
        let line = |line| Kind::Array(words(line).map(part).collect()).into();
        self.text.lines().map(line).collect()
    }

    /// Returns the fixed layout of some [`Document::parts`], which has a part a line.
    pub fn of_parts(form: Form, parts: Vec<Json>) -> Document {
        if form == Form::Json {
            let text = parts.iter().map(|value| format!("{value}\n")).collect();
            return Document {
                form,
                text,
                values: parts,
            };
        }
        let word = |part: &Json| part.string().map_or(part.to_string(), str::to_owned);
        let line = |line: &Json| {
            let words: Vec<_> = line.items().iter().map(word).collect();
            words.join(" ") + "\n"
        };
        Document::of_text(parts.iter().map(line).collect())
    }

    pub fn is_empty(&self) -> bool {
        words(&self.text).next().is_none()
    }

    /// Returns its text, ending in one line break unless it is empty.
    pub fn as_saved(&self) -> String {
        let end = if self.is_empty() { "" } else { "\n" };
        [self.text.trim_ascii_end(), end].concat()
    }

    /// Whether each line holds one whole value, as in the fixed layout.
    pub fn has_a_value_a_line(&self) -> bool {
        let is_value = |line| serde_json::from_str::<&RawValue>(line).is_ok();
        self.text.trim_end().lines().all(is_value)
    }
}

/// Words a mistake in the grammar, and quotes the text around it.
fn complaint(json: &str, number: usize, column: usize, cause: &str) -> String {
    let line = json.lines().nth(number.saturating_sub(1)).unwrap_or("");
    let from = (0..=column.saturating_sub(40)).rfind(|&at| line.is_char_boundary(at));
    let near = text::clip(line[from.unwrap_or(0)..].trim(), 80);
    let is_prose = |letter: char| letter.is_alphabetic() || letter.is_whitespace();
    match near.as_str() {
        "" => format!("line {number}: {cause}"),
        _ if json.chars().all(is_prose) => {
            format!("line {number}: `{near}` is bare text; a JSON string needs double quotes")
        }
        _ if near.contains('\x1b') => format!("line {number}: `{near}` holds terminal colours"),
        _ if near.starts_with('\u{feff}') => format!("line {number} has a byte-order mark"),
        _ => format!("line {number}: {cause}, in `{near}`"),
    }
}
