//! A JSON value, and where it was written.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ops::Range;

use serde_json::Value;

/// A value and its place. Two are equal if they mean the same, however and wherever they were
/// written.
#[derive(Clone, Debug, Eq)]
pub struct Json {
    pub kind: Kind,
    /// Its bytes in the text that it was read from. It is empty for a value that xadmin made.
    pub span: Range<usize>,
}

/// What a value is, and what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Null,
    Bool(bool),
    /// A number in its one exact spelling.
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    /// Returns the items of an array. Any other value has none.
    pub fn items(&self) -> &[Json] {
        match &self.kind {
            Kind::Array(items) => items,
            _ => &[],
        }
    }

    /// Returns the members of an object, in the order in which they were written. Any other value
    /// has none.
    pub fn members(&self) -> Vec<(&str, &Json)> {
        let Kind::Object(members) = &self.kind else {
            return Vec::new();
        };
        let mut members: Vec<_> = members.iter().map(|(key, value)| (&**key, value)).collect();
        members.sort_by_key(|(_, value)| value.span.start);
        members
    }

    /// Returns the nearest `f64`, if this is a number within that range.
    pub fn number(&self) -> Option<f64> {
        match &self.kind {
            Kind::Number(digits) => digits.parse().ok().filter(|near: &f64| near.is_finite()),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(string) => Some(string),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        match &self.kind {
            Kind::Object(members) => members.get(key),
            _ => None,
        }
    }
}

impl From<Kind> for Json {
    fn from(kind: Kind) -> Json {
        Json { kind, span: 0..0 }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Json) -> bool {
        self.kind == other.kind
    }
}

impl Hash for Json {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

/// Equal values are shown as the same one line.
impl Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match &self.kind {
            Kind::Null => f.write_str("null"),
            Kind::Bool(truth) => write!(f, "{truth}"),
            Kind::Number(digits) => f.write_str(digits),
            Kind::String(string) => Value::from(&**string).fmt(f),
            Kind::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            Kind::Object(members) => {
                f.write_str("{")?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(index), Value::from(&**key))?;
                }
                f.write_str("}")
            }
        }
    }
}
