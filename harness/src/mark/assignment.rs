//! The assignment file, checked. `docs/reference/marking.md` lists the keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::overrides::{self, Override};
use crate::config::node::{Members, Node, Source, located};
use crate::error::{Error, Result};
use crate::grade::Tolerance;
use crate::loader::is_folder_or_zip;
use crate::record::Limits;
use crate::text;

const KINDS: [&str; 3] = ["tests", "gauntlet", "league"];
const TESTS_KEYS: [&str; 8] = [
    "name",
    "tests",
    "run",
    "points",
    "hidden",
    "timeout",
    "memory_mb",
    "tolerance",
];
/// A part's name heads a column beside these.
const COLUMNS: [&str; 5] = ["id", "name", "late", "total", "note"];
const MOST_POINTS: f64 = 1e6;

pub struct Assignment {
    pub path: PathBuf,
    pub build: Option<String>,
    pub parts: Vec<Part>,
    /// By id.
    pub overrides: BTreeMap<String, Override>,
}

pub struct Part {
    pub name: String,
    /// Of its tests or its configuration, from the assignment's folder.
    pub path: PathBuf,
    pub is_hidden: bool,
    pub kind: Kind,
    /// The file and line that name the path.
    place: (String, usize),
}

pub enum Kind {
    Tests(Tests),
    Gauntlet(Games),
    League(Games),
}

pub struct Tests {
    pub run: Vec<String>,
    pub points: f64,
    /// Whole steps of the paths of the tests that students do not see.
    pub hidden: Vec<String>,
    pub timeout: f64,
    pub memory_mb: u64,
    pub tolerance: Tolerance,
}

pub struct Games {
    pub entry: Option<String>,
    /// A score or a position, and the points for it.
    pub marks: Vec<(f64, f64)>,
}

impl Assignment {
    pub fn read(path: &Path) -> Result<Assignment> {
        if is_folder_or_zip(path) {
            return Err(Error::input(format!(
                "{} is not an assignment file; name that first, and then the hand-ins",
                path.display()
            )));
        }
        let (json, origin) = (text::read_file(path)?, path.display().to_string());
        let source = Source::new(&origin, &json);
        let root = source.root()?;
        let members = root.members("the assignment", &["build", "parts", "overrides"])?;
        let list = members.get("parts");
        let list = list.ok_or_else(|| root.error("the assignment has no \"parts\""))?;
        let mut parts = Vec::new();
        for item in list.items("\"parts\"")? {
            let part = part(item, &origin)?;
            if parts.iter().any(|it: &Part| it.name == part.name) {
                return Err(item.error(format_args!("the name {:?} is used twice", part.name)));
            }
            parts.push(part);
        }
        if parts.is_empty() {
            return Err(list.error("there are no parts"));
        }
        Ok(Assignment {
            path: path.to_owned(),
            build: string(&members, "build")?,
            overrides: overrides::read(&members, &parts)?,
            parts,
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

impl Part {
    pub fn most_points(&self) -> f64 {
        match &self.kind {
            Kind::Tests(tests) => tests.points,
            Kind::Gauntlet(games) | Kind::League(games) => games.best(|_| true),
        }
    }

    /// A mistake in what the part names.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        let cause = format_args!("part {:?}: {cause}", self.name);
        Error::input(located(&self.place.0, self.place.1, cause))
    }
}

impl Games {
    /// The most points among the steps that were reached.
    pub fn best(&self, is_reached: impl Fn(f64) -> bool) -> f64 {
        let reached = self.marks.iter().filter(|(step, _)| is_reached(*step));
        reached.map(|&(_, points)| points).fold(0.0, f64::max)
    }

    pub fn for_position(&self, position: usize) -> f64 {
        self.best(|last| position as f64 <= last)
    }
}

fn part(item: Node, origin: &str) -> Result<Part> {
    let all = [&TESTS_KEYS[..], &KINDS[1..], &["entry", "marks"]].concat();
    let members = item.members("a part", &all)?;
    let kinds = Vec::from_iter(KINDS.iter().filter_map(|&it| Some((it, members.get(it)?))));
    let [(kind, path)] = kinds[..] else {
        return Err(
            item.error("a part needs exactly one of \"tests\", \"gauntlet\" and \"league\"")
        );
    };
    let games_keys = ["name", kind, "entry", "marks", "hidden"];
    let keys: &[&str] = if kind == "tests" {
        &TESTS_KEYS
    } else {
        &games_keys
    };
    item.members(&format!("a {kind:?} part"), keys)?;
    let need = |key: &str| {
        let absent = || item.error(format_args!("this part has no {key:?}"));
        members.get(key).ok_or_else(absent)
    };
    let name = need("name")?.string("\"name\"")?.trim().to_owned();
    if !(1..=60).contains(&name.chars().count()) || COLUMNS.contains(&&*name) {
        let wanted = format!("1 to 60 characters, and none of {}", COLUMNS.join(", "));
        return Err(need("name")?.mismatch("\"name\"", &wanted));
    }
    let (is_hidden, hidden) = match members.get("hidden") {
        Some(node) if node.is_array() && kind == "tests" => (false, words(node, "\"hidden\"")?),
        Some(node) => match node.value()?.as_bool() {
            Some(is_hidden) => (is_hidden, Vec::new()),
            None => return Err(node.mismatch("\"hidden\"", "true, false or a list of its tests")),
        },
        None => (false, Vec::new()),
    };
    let games = || -> Result<Games> {
        Ok(Games {
            entry: (members.get("entry").map(|it| inner_path(it, "\"entry\""))).transpose()?,
            marks: marks(need("marks")?, kind)?,
        })
    };
    let (least_mb, most_mb) = Limits::MEMORY_MB.into_inner();
    Ok(Part {
        name,
        path: path.string(&format!("{kind:?}"))?.into(),
        is_hidden,
        place: (origin.to_owned(), path.line()),
        kind: match kind {
            "gauntlet" => Kind::Gauntlet(games()?),
            "league" => Kind::League(games()?),
            _ => Kind::Tests(Tests {
                run: command(need("run")?)?,
                points: need("points")?.number("\"points\"", MOST_POINTS)?,
                hidden,
                timeout: (members.get("timeout")).map_or(Ok(10.0), |it| {
                    it.seconds("\"timeout\"", Limits::MAX_SECONDS)
                })?,
                memory_mb: (members.get("memory_mb"))
                    .map_or(Ok(1024), |it| it.whole("\"memory_mb\"", least_mb, most_mb))?,
                tolerance: Tolerance(
                    (members.get("tolerance"))
                        .map_or(Ok(0.0), |it| it.number("\"tolerance\"", Tolerance::MOST))?,
                ),
            }),
        },
    })
}

fn marks(list: Node, kind: &str) -> Result<Vec<(f64, f64)>> {
    let measure = if kind == "league" {
        "position"
    } else {
        "score"
    };
    let wanted = format!("a list of [{measure}, points]");
    let step = |item: Node| match item.items("").as_deref() {
        Ok(&[step, points]) => Ok((
            match kind {
                "league" => step.whole("a position", 1, 1_000_000)? as f64,
                _ => step.number("a score", 1.0)?,
            },
            points.number("points", MOST_POINTS)?,
        )),
        _ => Err(list.mismatch("\"marks\"", &wanted)),
    };
    match list.items("\"marks\"")? {
        items if items.is_empty() => Err(list.mismatch("\"marks\"", &wanted)),
        items => items.into_iter().map(step).collect(),
    }
}

pub fn command(node: Node) -> Result<Vec<String>> {
    let wrong = || {
        node.mismatch(
            "\"run\"",
            r#"a list of words, such as ["python3", "main.py"]"#,
        )
    };
    let command = words(node, "\"run\"").map_err(|_| wrong())?;
    match command.first() {
        Some(program) if !program.is_empty() => Ok(command),
        _ => Err(wrong()),
    }
}

pub fn inner_path(node: Node, what: &str) -> Result<String> {
    let path = node.string(what)?;
    if path.is_empty() || path.starts_with('/') || path.split('/').any(|it| it == "..") {
        return Err(node.mismatch(what, "a path within a hand-in"));
    }
    Ok(path)
}

fn words(list: Node, what: &str) -> Result<Vec<String>> {
    let each = format!("each item of {what}");
    (list.items(what)?.into_iter().map(|it| it.string(&each))).collect()
}

pub fn string(members: &Members, key: &str) -> Result<Option<String>> {
    (members.get(key).map(|it| it.string(&format!("{key:?}")))).transpose()
}
