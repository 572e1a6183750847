//! One part of an assignment file, checked.

use std::fmt::Display;
use std::path::PathBuf;

use super::steps::{MOST_POINTS, Steps};
use crate::config::node::{Members, Node, located};
use crate::error::{Error, Result};
use crate::grade::Tolerance;
use crate::record::Limits;

const KINDS: [&str; 4] = ["tests", "gauntlet", "league", "manual"];
const TESTS_KEYS: [&str; 9] = [
    "name",
    "tests",
    "run",
    "points",
    "hidden",
    "timeout",
    "memory_mb",
    "tolerance",
    "checker",
];
const GAMES_KEYS: [&str; 4] = ["entry", "marks", "between", "hidden"];
/// The names that a part may not have, since it heads a column beside these in the marks or the
/// adjustments.
const COLUMNS: [&str; 10] = [
    "id",
    "name",
    "late",
    "penalty",
    "total",
    "note",
    "group",
    "days_late",
    "extension_days",
    "comment",
];

/// One column of the marks, and how it is earned.
pub struct Part {
    pub name: String,
    /// The path of its tests or its configuration, from the assignment's folder. A manual part
    /// has an empty one.
    pub path: PathBuf,
    pub is_hidden: bool,
    pub kind: PartKind,
    /// The assignment file, and the line that names the path.
    origin: String,
    line: usize,
}

/// How a part is marked.
pub enum PartKind {
    Tests(TestsPart),
    Gauntlet(GamesPart),
    League(GamesPart),
    /// Staff give up to this many points themselves.
    Manual(f64),
}

/// The settings of a part that runs tests.
pub struct TestsPart {
    pub run: Vec<String>,
    pub points: f64,
    /// Whole steps of the paths of the tests that students do not see.
    pub hidden: Vec<String>,
    pub timeout: f64,
    pub memory_mb: u64,
    pub tolerance: Tolerance,
    /// The command that judges each output. It is empty if outputs are compared.
    pub checker: Vec<String>,
}

/// The settings of a gauntlet or a league.
pub struct GamesPart {
    pub entry: Option<String>,
    pub steps: Steps,
}

impl Part {
    pub fn read(item: Node, origin: &str) -> Result<Part> {
        let mut every_key = TESTS_KEYS.to_vec();
        for key in KINDS.into_iter().chain(GAMES_KEYS) {
            if !every_key.contains(&key) {
                every_key.push(key);
            }
        }
        let members = item.members("a part", &every_key)?;
        let present = KINDS
            .iter()
            .filter_map(|&key| Some((key, members.get(key)?)));
        let [(key, value)] = present.collect::<Vec<_>>()[..] else {
            return Err(item.error(
                "a part needs exactly one of \"tests\", \"gauntlet\", \"league\" and \"manual\"",
            ));
        };
        let keys = match key {
            "tests" => TESTS_KEYS.to_vec(),
            "manual" => vec!["name", "manual", "points", "hidden"],
            _ => [&["name", key][..], &GAMES_KEYS].concat(),
        };
        item.members(&format!("a {key:?} part"), &keys)?;

        let fields = Fields { item, members };
        let name = fields.name()?;
        let kind = match key {
            "tests" => PartKind::Tests(fields.tests()?),
            "gauntlet" => PartKind::Gauntlet(fields.games(false)?),
            "league" => PartKind::League(fields.games(true)?),
            _ if value.value()? == true => PartKind::Manual(fields.points()?),
            _ => return Err(value.mismatch("\"manual\"", "true")),
        };
        Ok(Part {
            name,
            path: match kind {
                PartKind::Manual(_) => PathBuf::new(),
                _ => value.string(&format!("{key:?}"))?.into(),
            },
            is_hidden: fields.is_hidden(key)?,
            kind,
            origin: origin.to_owned(),
            line: value.line(),
        })
    }

    pub fn most_points(&self) -> f64 {
        match &self.kind {
            PartKind::Tests(tests) => tests.points,
            PartKind::Gauntlet(games) | PartKind::League(games) => games.steps.most_points(),
            PartKind::Manual(points) => *points,
        }
    }

    /// Returns the settings of a gauntlet or a league.
    pub fn games(&self) -> Option<&GamesPart> {
        match &self.kind {
            PartKind::Gauntlet(games) | PartKind::League(games) => Some(games),
            PartKind::Tests(_) | PartKind::Manual(_) => None,
        }
    }

    /// Gives an input error this part's name and line.
    pub fn blame(&self, error: Error) -> Error {
        match error {
            Error::Input(cause) => {
                self.error_at(self.line, format_args!("part {:?}: {cause}", self.name))
            }
            other => other,
        }
    }

    pub fn error_at(&self, line: usize, cause: impl Display) -> Error {
        Error::input(located(&self.origin, line, cause))
    }
}

/// The members of a part whose keys have been checked.
struct Fields<'a> {
    item: Node<'a>,
    members: Members<'a>,
}

impl<'a> Fields<'a> {
    fn required(&self, key: &str) -> Result<Node<'a>> {
        let absent = || self.item.error(format_args!("this part has no {key:?}"));
        self.members.get(key).ok_or_else(absent)
    }

    fn optional<T>(&self, key: &str, read: impl Fn(Node, &str) -> Result<T>) -> Result<Option<T>> {
        let node = self.members.get(key);
        node.map(|node| read(node, &format!("{key:?}"))).transpose()
    }

    fn name(&self) -> Result<String> {
        let node = self.required("name")?;
        let name = node.string("\"name\"")?.trim().to_owned();
        if !(1..=60).contains(&name.chars().count()) || COLUMNS.contains(&&*name) {
            let wanted = format!("1 to 60 characters, and none of {}", COLUMNS.join(", "));
            return Err(node.mismatch("\"name\"", &wanted));
        }
        Ok(name)
    }

    fn points(&self) -> Result<f64> {
        self.required("points")?.number("\"points\"", MOST_POINTS)
    }

    fn is_hidden(&self, kind: &str) -> Result<bool> {
        match self.members.get("hidden") {
            None => Ok(false),
            Some(node) if node.is_array() && kind == "tests" => Ok(false),
            Some(node) => {
                let mismatch = || node.mismatch("\"hidden\"", "true, false or a list of its tests");
                node.value()?.as_bool().ok_or_else(mismatch)
            }
        }
    }

    fn tests(&self) -> Result<TestsPart> {
        let (least_mb, most_mb) = Limits::MEMORY_MB.into_inner();
        let hidden = self.members.get("hidden").filter(|node| node.is_array());
        let hidden = hidden.map(|node| words(node, "\"hidden\"")).transpose()?;
        let timeout = self.optional("timeout", |node, key| {
            node.seconds(key, Limits::MAX_SECONDS)
        })?;
        let memory = self.optional("memory_mb", |node, key| node.whole(key, least_mb, most_mb))?;
        let tolerance =
            self.optional("tolerance", |node, key| node.number(key, Tolerance::MOST))?;
        Ok(TestsPart {
            run: command(self.required("run")?)?,
            points: self.points()?,
            hidden: hidden.unwrap_or_default(),
            checker: self.optional("checker", checker)?.unwrap_or_default(),
            timeout: timeout.unwrap_or(10.0),
            memory_mb: memory.unwrap_or(1024),
            tolerance: Tolerance(tolerance.unwrap_or(0.0)),
        })
    }

    fn games(&self, is_league: bool) -> Result<GamesPart> {
        let between = self.members.get("between");
        Ok(GamesPart {
            entry: self.optional("entry", inner_path)?,
            steps: Steps::read(self.required("marks")?, between, is_league)?,
        })
    }
}

/// Returns the value of a `run`.
pub fn command(node: Node) -> Result<Vec<String>> {
    let wanted = r#"a list of words, such as ["python3", "main.py"]"#;
    match words(node, "\"run\"") {
        Ok(words) if words.first().is_some_and(|program| !program.is_empty()) => Ok(words),
        _ => Err(node.mismatch("\"run\"", wanted)),
    }
}

/// Reads a `checker`, which is a file, or else a list of words.
fn checker(node: Node, what: &str) -> Result<Vec<String>> {
    if node.is_array() {
        words(node, what)
    } else {
        Ok(vec![node.string(what)?])
    }
}

/// Returns a path that cannot lead out of a hand-in.
pub fn inner_path(node: Node, what: &str) -> Result<String> {
    let path = node.string(what)?;
    if path.is_empty() || path.starts_with('/') || path.split('/').any(|step| step == "..") {
        return Err(node.mismatch(what, "a path within a hand-in"));
    }
    Ok(path)
}

pub fn string(members: &Members, key: &str) -> Result<Option<String>> {
    let node = members.get(key);
    node.map(|node| node.string(&format!("{key:?}")))
        .transpose()
}

fn words(list: Node, what: &str) -> Result<Vec<String>> {
    let each = format!("each item of {what}");
    let items = list.items(what)?;
    items.into_iter().map(|item| item.string(&each)).collect()
}
