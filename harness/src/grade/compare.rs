//! Where two streams of values differ, and a short diff of them.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;

use super::placings;
use crate::json::{Json, Kind};
use crate::text;

const SHOWN_CHARACTERS: usize = 160;
const SHOWN_DIFF_LINES: usize = 20;
/// A value that is longer than this is spread over several lines of the diff.
const WIDTH: usize = 60;
/// Deeper values stay on one line, which bounds the work on a hostile output.
const SPREAD_DEPTH: usize = 4;
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// Where the expected and the actual output differ. A side is `None` if it has no value there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// Which value of the stream, or which word of a text, from 1.
    pub value: usize,
    pub path: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

/// Returns the first difference, unless both sides are a tournament's result, where some parts
/// matter more.
pub fn chief_difference(expected: &[Json], actual: &[Json]) -> Option<Difference> {
    let index = first_unequal(expected, actual)?;
    let whole = [expected.get(index), actual.get(index)];
    let (mut path, mut sides) = placings::weightiest(whole).unwrap_or(("$".to_owned(), whole));
    loop {
        match sides.map(|side| side.map(|value| &value.kind)) {
            [Some(Kind::Array(one)), Some(Kind::Array(other))] => {
                let index = first_unequal(one, other)?;
                path += &format!("[{index}]");
                sides = [one.get(index), other.get(index)];
            }
            [Some(Kind::Object(one)), Some(Kind::Object(other))] => {
                let keys: BTreeSet<_> = one.keys().chain(other.keys()).collect();
                let key = keys
                    .into_iter()
                    .find(|&key| one.get(key) != other.get(key))?;
                path += &member(key);
                sides = [one.get(key), other.get(key)];
            }
            _ => break,
        }
    }
    let [expected, actual] = excerpts(sides.map(|side| side.map(Json::to_string)));
    Some(Difference {
        value: index + 1,
        path,
        expected,
        actual,
    })
}

pub fn first_unequal(one: &[Json], other: &[Json]) -> Option<usize> {
    (0..one.len().max(other.len())).find(|&index| one.get(index) != other.get(index))
}

fn member(key: &str) -> String {
    let key = text::clip(key, WIDTH);
    if key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        format!(".{key}")
    } else {
        format!("[{}]", Json::from(Kind::String(key)))
    }
}

/// Cuts long values so that the place where they part stays in view.
pub fn excerpts(sides: [Option<String>; 2]) -> [Option<String>; 2] {
    let [one, other] = sides
        .each_ref()
        .map(|side| side.as_deref().unwrap_or("").chars());
    let common = one
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count();
    let (skipped, mark) = match common {
        0..SHOWN_CHARACTERS => (0, ""),
        _ => (common - 20, "…"),
    };
    let cut = |side: String| {
        let rest: String = mark.chars().chain(side.chars().skip(skipped)).collect();
        text::clip(&rest, SHOWN_CHARACTERS)
    };
    sides.map(|side| side.map(cut))
}

/// Returns lines that start with `-` (expected), `+` (actual) or a space.
pub fn diff(expected: &[Json], actual: &[Json]) -> Vec<String> {
    let [expected, actual] = [expected, actual].map(|values| {
        let mut lines = String::new();
        for value in values {
            spread(value, "", 0, &mut lines);
        }
        lines
    });
    diff_lines(&expected, &actual)
}

/// Returns the same for two texts.
pub fn diff_lines(expected: &str, actual: &str) -> Vec<String> {
    let diff = TextDiff::configure()
        .timeout(DIFF_PATIENCE)
        .diff_lines(expected, actual);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(2) {
        if !lines.is_empty() {
            lines.push("  …".to_owned());
        }
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            if lines.len() >= SHOWN_DIFF_LINES {
                lines.push("  … and more".to_owned());
                return lines;
            }
            let line = text::clip(change.value().trim_end(), SHOWN_CHARACTERS);
            lines.push(format!("{} {line}", change.tag()));
        }
    }
    lines
}

/// Writes a value over several lines. They end in no commas, which could differ where values do
/// not.
fn spread(value: &Json, label: &str, depth: usize, lines: &mut String) {
    let indent = "  ".repeat(depth);
    let whole = value.to_string();
    // A result's lists are always spread, or a short one would share no line with a long one.
    let is_list = depth == 1 && !label.is_empty() && !value.items().is_empty();
    let is_long = is_list || whole.len() > WIDTH && depth < SPREAD_DEPTH;
    match &value.kind {
        Kind::Array(items) if is_long => {
            *lines += &format!("{indent}{label}[\n");
            for item in items {
                spread(item, "", depth + 1, lines);
            }
            *lines += &format!("{indent}]\n");
        }
        Kind::Object(members) if is_long || depth == 0 && !members.is_empty() => {
            *lines += &format!("{indent}{label}{{\n");
            for (key, member) in members {
                let label = format!("{}: ", Json::from(Kind::String(key.clone())));
                spread(member, &label, depth + 1, lines);
            }
            *lines += &format!("{indent}}}\n");
        }
        _ => *lines += &format!("{indent}{label}{whole}\n"),
    }
}
