//! A test's file or a program's output: a stream of JSON values.

use serde_json::value::RawValue;

pub use crate::json::Json;
use crate::json::{self, Flaw};
use crate::text;

/// A file or an output, as written and as values.
#[derive(Clone, Debug)]
pub struct Document {
    pub text: String,
    pub values: Vec<Json>,
}

impl Document {
    /// The error names the line, the cause and the text there.
    pub fn parse(text: String) -> Result<Document, String> {
        match json::parse_stream(&text) {
            Ok(values) => Ok(Document { text, values }),
            Err(Flaw::Meaning { line, cause }) => Err(format!("line {line}: {cause}")),
            Err(Flaw::Syntax {
                line,
                column,
                cause,
            }) => Err(complaint(&text, line, column, &cause)),
        }
    }

    /// With the one text that all documents of these values share: a value a line.
    pub fn in_fixed_layout(values: Vec<Json>) -> Document {
        Document {
            text: values.iter().map(|value| format!("{value}\n")).collect(),
            values,
        }
    }

    /// Its text, ending in one line break unless it is empty.
    pub fn as_saved(&self) -> String {
        let end = if self.values.is_empty() { "" } else { "\n" };
        [self.text.trim_end(), end].concat()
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
    let is_prose = |c: char| c.is_alphabetic() || c.is_whitespace();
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
