//! Streams of JSON values, in a form in which equal values are equal.
//!
//! `serde_json::Value` will not do: it rounds long numbers, and forgets a key that is repeated.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use crate::text;

const MAX_DEPTH: usize = 128;
/// A number that needs more zeros than this is written with an exponent.
const MAX_ZEROS: i128 = 30;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Json {
    /// `null`, `true`, `false`, or a number in its one exact spelling.
    Atom(String),
    String(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

/// A file or an output, as written and as values.
#[derive(Clone, Debug)]
pub struct Document {
    pub text: String,
    pub values: Vec<Json>,
}

impl Document {
    /// The error names the line, the cause and the text there.
    pub fn parse(text: String) -> Result<Document, String> {
        let mut values = Vec::new();
        for raw in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let raw = raw.map_err(|error| complaint(&text, &error))?.get();
            let mut reader = Reader { rest: raw };
            values.push(reader.value(0).map_err(|cause| {
                let at = reader.rest.as_ptr().addr() - text.as_ptr().addr();
                format!("line {}: {cause}", text::line_after(&text.as_bytes()[..at]))
            })?);
        }
        Ok(Document { text, values })
    }

    /// With the one text that all documents of these values share: a value a line.
    pub fn in_fixed_layout(values: Vec<Json>) -> Document {
        Document {
            text: values.iter().map(|it| format!("{it}\n")).collect(),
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

fn complaint(json: &str, error: &serde_json::Error) -> String {
    let (number, cause) = (error.line(), text::json_cause(error));
    let line = json.lines().nth(number.saturating_sub(1)).unwrap_or("");
    let from = (0..=error.column().saturating_sub(40)).rfind(|&at| line.is_char_boundary(at));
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

/// Walks text whose syntax `serde_json` has already accepted.
struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Result<Json, String> {
        if depth > MAX_DEPTH {
            return Err(format!("values are nested more than {MAX_DEPTH} deep"));
        }
        if self.eat('[') {
            let mut items = Vec::new();
            while !self.eat(']') {
                items.push(self.value(depth + 1)?);
            }
            Ok(Json::Array(items))
        } else if self.eat('{') {
            let mut members = BTreeMap::new();
            while !self.eat('}') {
                let key = self.string()?;
                if members.contains_key(&key) {
                    return Err(format!("the key {:?} is repeated", text::clip(&key, 80)));
                }
                members.insert(key, self.value(depth + 1)?);
            }
            Ok(Json::Object(members))
        } else if self.rest.starts_with('"') {
            self.string().map(Json::String)
        } else {
            self.atom().map(Json::Atom)
        }
    }

    /// Skips separators, and then `mark` if it comes next.
    fn eat(&mut self, mark: char) -> bool {
        self.rest = (self.rest).trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn string(&mut self) -> Result<String, String> {
        let mut strings = Deserializer::from_str(self.rest).into_iter();
        let string = strings.next().and_then(Result::ok);
        let string = string.ok_or("a string holds half of a surrogate pair")?;
        self.rest = &self.rest[strings.byte_offset()..];
        Ok(string)
    }

    fn atom(&mut self) -> Result<String, String> {
        let end = self.rest.find([' ', '\t', '\r', '\n', ',', ']', '}']);
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        match word {
            "null" | "true" | "false" => Ok(word.to_owned()),
            _ => exact(word).ok_or_else(|| "a number's exponent is beyond 64 bits".to_owned()),
        }
    }
}

/// One spelling for each number, with no digit lost: `1.50e1` is `15`.
fn exact(number: &str) -> Option<String> {
    let (sign, number) = number.split_at(usize::from(number.starts_with('-')));
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_matches('0');
    if digits.is_empty() {
        return Some("0".to_owned());
    }
    let trailing = all.len() - all.trim_end_matches('0').len();
    let power =
        i128::from(exponent.parse::<i64>().ok()?) + trailing as i128 - fraction.len() as i128;
    let point = digits.len() as i128 + power;
    Some(if power > MAX_ZEROS || point < -MAX_ZEROS {
        format!("{sign}{digits}e{power}")
    } else if power >= 0 {
        format!("{sign}{digits}{}", "0".repeat(power as usize))
    } else if point > 0 {
        let (whole, fraction) = digits.split_at(point as usize);
        format!("{sign}{whole}.{fraction}")
    } else {
        format!("{sign}0.{}{digits}", "0".repeat(-point as usize))
    })
}

impl Json {
    /// Empty unless it is an array.
    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => &[],
        }
    }

    /// The nearest `f64`, if it is a number within that range.
    pub fn number(&self) -> Option<f64> {
        match self {
            Json::Atom(word) => word.parse().ok().filter(|it: &f64| it.is_finite()),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&str> {
        match self {
            Json::String(string) => Some(string),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        match self {
            Json::Object(members) => members.get(key),
            _ => None,
        }
    }
}

impl Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Json::Atom(word) => f.write_str(word),
            Json::String(string) => Value::from(&**string).fmt(f),
            Json::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            Json::Object(members) => {
                f.write_str("{")?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(index), Value::from(&**key))?;
                }
                f.write_str("}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<Json>, String> {
        Document::parse(text.to_owned()).map(|document| document.values)
    }

    #[test]
    fn spelling_does_not_matter() {
        for (one, other) in [
            ("1 100 0 0.015 12.5", "1.0 1e2 -0.0e7 15E-3 1250e-2"),
            ("1e400 1e-400", "10e+399 0.1e-399"),
            (
                r#"{"a":[1,{}],"b":"é,"}[]"#,
                "{\"b\" : \"\\u00e9,\",\r\n\"a\":[ 1 , { } ]} [ ]",
            ),
        ] {
            assert_eq!(values(one).unwrap(), values(other).unwrap());
        }
    }

    #[test]
    fn every_digit_and_type_matters() {
        for (one, other) in [
            ("9007199254740993", "9007199254740992.0"),
            (
                "123456789012345678901234567890",
                "123456789012345678901234567891",
            ),
            ("0.1", "0.10000000000000000001"),
            ("1e-400", "0"),
            ("-1", "1"),
            ("1", "\"1\""),
            ("1 2", "[1, 2]"),
        ] {
            assert_ne!(values(one).unwrap(), values(other).unwrap());
        }
    }

    #[test]
    fn what_has_no_one_meaning_is_refused_with_its_line() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for (text, cause) in [
            (
                "1\n{\"a\": 1,\n\"a\": 1}",
                "line 3: the key \"a\" is repeated",
            ),
            (&deep, "line 1: values are nested more than 128 deep"),
            (
                "\"\\ud800\"",
                "line 1: a string holds half of a surrogate pair",
            ),
            (
                "1e99999999999999999999",
                "line 1: a number's exponent is beyond 64 bits",
            ),
            ("[1,\nNaN]", "line 2: expected value, in `NaN]`"),
        ] {
            assert_eq!(values(text).unwrap_err(), cause);
        }
    }
}
