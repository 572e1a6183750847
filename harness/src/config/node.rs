//! A JSON value that knows its line, so that every complaint can say where.

use std::fmt::{self, Display};

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::text;

/// A whole file, and the name that errors give it.
pub struct Source<'a> {
    origin: &'a str,
    text: &'a str,
    line_breaks: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    source: &'a Source<'a>,
    /// A slice of the source's text, which is how its line is found.
    json: &'a str,
}

/// The members of an object whose keys have been checked.
pub struct Members<'a>(Vec<(String, Node<'a>)>);

impl<'a> Source<'a> {
    pub fn new(origin: &'a str, text: &'a str) -> Source<'a> {
        Source {
            origin,
            text,
            line_breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
        }
    }

    pub fn root(&'a self) -> Result<Node<'a>> {
        if self.text.trim().is_empty() {
            return Err(Error::input(format!(
                "{}:1: the configuration is empty",
                self.origin
            )));
        }
        match serde_json::from_str::<&RawValue>(self.text) {
            Ok(raw) => Ok(Node {
                source: self,
                json: raw.get(),
            }),
            Err(error) => Err(Error::input(format!(
                "{}:{}:{}: this is not JSON: {}",
                self.origin,
                error.line(),
                error.column(),
                self.explain(&error)
            ))),
        }
    }

    fn explain(&self, error: &serde_json::Error) -> String {
        let line = self
            .text
            .lines()
            .nth(error.line().saturating_sub(1))
            .unwrap_or_default();
        let (before, rest) = line
            .as_bytes()
            .split_at(error.column().saturating_sub(1).min(line.len()));
        let rest = String::from_utf8_lossy(rest);
        let cause = text::json_cause(error);
        match rest.chars().next() {
            _ if cause.contains("escape") => format!("{cause}; in a path, write / or \\\\"),
            Some('/' | '#') => "JSON has no comments".to_owned(),
            Some('\'' | '“' | '”' | '‘') => "JSON needs straight double quotes".to_owned(),
            Some(']' | '}')
                if before.trim_ascii_end().ends_with(b",")
                    || before.trim_ascii().is_empty() && !cause.contains('`') =>
            {
                "remove the comma before this bracket".to_owned()
            }
            Some(_) if cause.starts_with("expected") => {
                format!("{cause}, and found {:?}", text::clip(&rest, 20))
            }
            _ => cause,
        }
    }
}

impl<'a> Node<'a> {
    pub fn line(self) -> usize {
        let offset = self.json.as_ptr().addr() - self.source.text.as_ptr().addr();
        1 + self.source.line_breaks.partition_point(|&at| at < offset)
    }

    pub fn error(self, cause: impl Display) -> Error {
        Error::input(located(self.source.origin, self.line(), cause))
    }

    /// "`what` must be `wanted`, not …".
    pub fn mismatch(self, what: &str, wanted: &str) -> Error {
        let found = text::clip(self.json, 40)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        self.error(format_args!("{what} must be {wanted}, not {found}"))
    }

    pub fn is_array(self) -> bool {
        self.json.starts_with('[')
    }

    pub fn items(self, what: &str) -> Result<Vec<Node<'a>>> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.json).map_err(|_| self.mismatch(what, "an array"))?;
        Ok(items
            .into_iter()
            .map(|raw| Node {
                json: raw.get(),
                ..self
            })
            .collect())
    }

    /// Refuses a key that is not among `known`, and one that is given twice.
    pub fn members(self, what: &str, known: &[&str]) -> Result<Members<'a>> {
        self.members_above(what, known, |_| None)
    }

    /// As [`Node::members`]. `home` names the member in which an unknown key belongs, if any.
    pub fn members_above(
        self,
        what: &str,
        known: &[&str],
        home: impl Fn(&str) -> Option<&'static str>,
    ) -> Result<Members<'a>> {
        let pairs = serde_json::Deserializer::from_str(self.json).deserialize_map(Pairs);
        let mut members = Members(Vec::new());
        for (key, raw) in pairs.map_err(|_| self.mismatch(what, "an object"))? {
            let node = Node {
                json: raw.get(),
                ..self
            };
            if !known.contains(&&*key) {
                let misplaced = home(&key).map(|home| format!("; it belongs inside {home:?}"));
                let advice = misplaced.unwrap_or_else(|| text::advice(&key, known));
                return Err(node.error(unknown_key(&key, what, &advice)));
            }
            if members.0.iter().any(|(earlier, _)| *earlier == key) {
                return Err(node.error(format_args!("the key {key:?} is given twice")));
            }
            members.0.push((key, node));
        }
        Ok(members)
    }

    pub fn value(self) -> Result<Value> {
        serde_json::from_str(self.json).map_err(|error| self.error(text::json_cause(&error)))
    }

    pub fn string(self, what: &str) -> Result<String> {
        serde_json::from_str(self.json).map_err(|_| self.mismatch(what, "a string"))
    }

    /// The one of `names` that this string is, in any case, by its index.
    pub fn choice(self, what: &str, names: &[&str]) -> Result<usize> {
        let word = self.string(&format!("{what:?}"))?;
        let unknown = || {
            self.error(format_args!(
                "unknown {what} {:?}{}",
                text::clip(&word, 60),
                text::advice(&word, names)
            ))
        };
        names
            .iter()
            .position(|&name| name.eq_ignore_ascii_case(word.trim()))
            .ok_or_else(unknown)
    }

    /// The number's text without any quotes, since it means the same in them.
    fn digits(self) -> &'a str {
        self.json.trim_matches('"').trim()
    }

    pub fn number(self, what: &str, most: f64) -> Result<f64> {
        let number = self
            .digits()
            .parse()
            .ok()
            .filter(|it| (0.0..=most).contains(it));
        number.ok_or_else(|| self.mismatch(what, &format!("a number from 0 to {most}")))
    }

    /// `3.0` is as whole as `3`.
    pub fn whole(self, what: &str, least: u64, most: u64) -> Result<u64> {
        let exact = |number: f64| {
            (number.fract() == 0.0 && (0.0..9e15).contains(&number)).then_some(number as u64)
        };
        let number = self
            .digits()
            .parse()
            .ok()
            .or_else(|| exact(self.digits().parse().ok()?));
        let wanted = || self.mismatch(what, &format!("a whole number from {least} to {most}"));
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(wanted)
    }

    pub fn seconds(self, what: &str, most: f64) -> Result<f64> {
        let wanted = || {
            self.mismatch(
                what,
                &format!("a number of seconds above 0 and up to {most}"),
            )
        };
        self.digits()
            .parse()
            .ok()
            .filter(|&seconds| seconds > 0.0 && seconds <= most)
            .ok_or_else(wanted)
    }
}

pub fn unknown_key(key: &str, what: &str, advice: &str) -> String {
    format!("unknown key {:?} in {what}{advice}", text::clip(key, 60))
}

/// `file:line: cause`, or the cause alone when there is no file.
pub fn located(origin: &str, line: usize, cause: impl Display) -> String {
    if origin.is_empty() {
        cause.to_string()
    } else {
        format!("{origin}:{line}: {cause}")
    }
}

impl<'a> Members<'a> {
    /// `null` counts as absent.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.iter()
            .find(|(name, _)| *name == key)
            .map(|(_, node)| node)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Node<'a>)> {
        self.0
            .iter()
            .filter(|(_, node)| node.json != "null")
            .map(|(key, node)| (&**key, *node))
    }
}

/// Reads an object as a list, because a map would lose a repeated key.
struct Pairs;

impl<'a> Visitor<'a> for Pairs {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
