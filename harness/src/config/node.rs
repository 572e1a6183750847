//! Checked reading of a file that a person typed, in which every complaint gives its line.

use std::fmt::Display;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::json::{self, Flaw, Json, Kind};
use crate::text;

/// A whole file, and the name that errors give it.
pub struct TypedFile<'a> {
    origin: &'a str,
    text: &'a str,
    line_breaks: Vec<usize>,
    root: Result<Json, Flaw>,
}

/// One value of a file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    source: &'a TypedFile<'a>,
    json: &'a Json,
}

/// The members of an object, in the order in which they were written.
pub struct Members<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> TypedFile<'a> {
    pub fn new(origin: &'a str, text: &'a str) -> TypedFile<'a> {
        TypedFile {
            origin,
            text,
            line_breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
            root: json::parse_typed(text),
        }
    }

    /// Returns the file's one value. It fails if the file is not JSON.
    pub fn root(&'a self) -> Result<Node<'a>> {
        match &self.root {
            Ok(json) => Ok(Node { source: self, json }),
            Err(flaw) => Err(self.error(flaw)),
        }
    }

    fn error(&self, flaw: &Flaw) -> Error {
        Error::input(flaw.in_file(self.origin))
    }
}

impl<'a> Node<'a> {
    pub fn line(self) -> usize {
        let start = self.json.span.start;
        1 + self.source.line_breaks.partition_point(|&at| at < start)
    }

    pub fn error(self, cause: impl Display) -> Error {
        Error::input(located(self.source.origin, self.line(), cause))
    }

    /// Returns the error "`what` must be `wanted`, not …".
    pub fn mismatch(self, what: &str, wanted: &str) -> Error {
        let start = text::clip(self.written(), 40);
        let words: Vec<_> = start.split_whitespace().collect();
        let found = words.join(" ");
        self.error(format_args!("{what} must be {wanted}, not {found}"))
    }

    pub fn is_array(self) -> bool {
        self.json.is_array()
    }

    pub fn items(self, what: &str) -> Result<Vec<Node<'a>>> {
        if !self.is_array() {
            return Err(self.mismatch(what, "an array"));
        }
        let items = self.json.items().iter();
        Ok(items.map(|json| Node { json, ..self }).collect())
    }

    /// Returns the members of an object whose keys are the user's to choose.
    pub fn entries(self, what: &str) -> Result<Members<'a>> {
        if !self.json.is_object() {
            return Err(self.mismatch(what, "an object"));
        }
        let members = self.json.members().into_iter();
        let members = members.map(|(key, json)| (key, Node { json, ..self }));
        Ok(Members(members.collect()))
    }

    /// Returns the members of an object. A key that is not among `known` is refused.
    pub fn members(self, what: &str, known: &[&str]) -> Result<Members<'a>> {
        self.members_above(what, known, |_| None)
    }

    /// Does as [`Node::members`]. `home` names the member in which an unknown key belongs, if any.
    pub fn members_above(
        self,
        what: &str,
        known: &[&str],
        home: impl Fn(&str) -> Option<&'static str>,
    ) -> Result<Members<'a>> {
        let members = self.entries(what)?;
        let unknown = members.0.iter().find(|(key, _)| !known.contains(key));
        if let Some(&(key, node)) = unknown {
            let advice = match home(key) {
                Some(home) => format!("; it belongs inside {home:?}"),
                None => text::advice(key, known),
            };
            return Err(node.error(unknown_key(key, what, &advice)));
        }
        Ok(members)
    }

    pub fn value(self) -> Result<Value> {
        let value = self.json.to_value(self.source.text);
        value.map_err(|flaw| self.source.error(&flaw))
    }

    pub fn string(self, what: &str) -> Result<String> {
        let string = self.json.string().map(str::to_owned);
        string.ok_or_else(|| self.mismatch(what, "a string"))
    }

    /// Returns the index of the one of `names` that this string is, in any case.
    pub fn choice(self, what: &str, names: &[&str]) -> Result<usize> {
        let word = self.string(&format!("{what:?}"))?;
        let is_chosen = |name: &&str| name.eq_ignore_ascii_case(word.trim());
        names.iter().position(is_chosen).ok_or_else(|| {
            let advice = text::advice(&word, names);
            let word = text::clip(&word, 60);
            self.error(format_args!("unknown {what} {word:?}{advice}"))
        })
    }

    pub fn number(self, what: &str, most: f64) -> Result<f64> {
        match self.digits().parse() {
            Ok(number) if (0.0..=most).contains(&number) => Ok(number),
            _ => Err(self.mismatch(what, &format!("a number from 0 to {most}"))),
        }
    }

    /// Returns a finite number, which may be negative.
    pub fn any_number(self, what: &str) -> Result<f64> {
        let number = self
            .digits()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.mismatch(what, "a number"))
    }

    /// Returns a whole number within these bounds. `3.0` is as whole as `3`.
    pub fn whole(self, what: &str, least: u64, most: u64) -> Result<u64> {
        let digits = self.digits();
        let digits = match digits.split_once('.') {
            Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
            _ => digits,
        };
        match digits.parse() {
            Ok(number) if (least..=most).contains(&number) => Ok(number),
            _ => Err(self.mismatch(what, &format!("a whole number from {least} to {most}"))),
        }
    }

    pub fn seconds(self, what: &str, most: f64) -> Result<f64> {
        match self.digits().parse() {
            Ok(seconds) if seconds > 0.0 && seconds <= most => Ok(seconds),
            _ => {
                let wanted = format!("a number of seconds above 0 and up to {most}");
                Err(self.mismatch(what, &wanted))
            }
        }
    }

    fn written(self) -> &'a str {
        &self.source.text[self.json.span.clone()]
    }

    /// Returns the text of a number, which means the same in quotes.
    fn digits(self) -> &'a str {
        match &self.json.kind {
            Kind::Number(digits) | Kind::String(digits) => digits.trim(),
            _ => "",
        }
    }
}

pub fn unknown_key(key: &str, what: &str, advice: &str) -> String {
    format!("unknown key {:?} in {what}{advice}", text::clip(key, 60))
}

/// Returns `file:line: cause`, or the cause alone when there is no file.
pub fn located(origin: &str, line: usize, cause: impl Display) -> String {
    if origin.is_empty() {
        cause.to_string()
    } else {
        format!("{origin}:{line}: {cause}")
    }
}

impl<'a> Members<'a> {
    /// Returns the member with this key. One that is `null` counts as absent.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.iter()
            .find(|(name, _)| *name == key)
            .map(|(_, node)| node)
    }

    /// Returns every member that is not `null`.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        let members = self.0.iter().copied();
        members.filter(|(_, node)| node.json.kind != Kind::Null)
    }
}
