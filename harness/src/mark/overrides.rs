//! What the assignment file changes for one hand-in.

use std::collections::BTreeMap;

use super::part::{Part, PartKind, command, inner_path, string};
use crate::config::node::{Members, Node};
use crate::error::Result;

const KEYS: [&str; 5] = ["build", "entry", "run", "env", "replace"];

/// The changes for one hand-in. It is empty for most.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Override {
    pub build: Option<String>,
    /// The file that plays, by the name of the part.
    pub entry: BTreeMap<String, String>,
    /// The command to test, by the name of the part.
    pub run: BTreeMap<String, Vec<String>>,
    pub env: Vec<(String, String)>,
    pub replace: Vec<(String, String)>,
    pub line: usize,
}

impl Override {
    /// Whether it asks for the same as another, wherever each is written.
    pub fn agrees_with(&self, other: &Override) -> bool {
        *other
            == Override {
                line: other.line,
                ..self.clone()
            }
    }

    /// Returns the command that a part tests. It is empty unless the part has tests.
    pub fn command<'a>(&'a self, part: &'a Part) -> &'a [String] {
        match &part.kind {
            PartKind::Tests(tests) => self.run.get(&part.name).unwrap_or(&tests.run),
            _ => &[],
        }
    }

    /// Returns the file that plays in a part, if one is named.
    pub fn entry<'a>(&'a self, part: &'a Part) -> Option<&'a str> {
        let usual = part.games()?.entry.as_ref();
        self.entry.get(&part.name).or(usual).map(String::as_str)
    }
}

/// Returns the overrides among the assignment's `members`, by student id.
pub fn read(members: &Members, parts: &[Part]) -> Result<BTreeMap<String, Override>> {
    let mut tested = Vec::new();
    let mut played = Vec::new();
    for part in parts {
        match part.kind {
            PartKind::Tests(_) => tested.push(&*part.name),
            PartKind::Gauntlet(_) | PartKind::League(_) => played.push(&*part.name),
            PartKind::Manual(_) => {}
        }
    }
    let mut overrides = BTreeMap::new();
    for (id, node) in entries(members, "overrides")? {
        let members = node.members("an override", &KEYS)?;
        let entry = |node: Node| inner_path(node, "\"entry\"");
        let changes = Override {
            build: string(&members, "build")?,
            entry: by_part(members.get("entry"), &played, entry)?,
            run: by_part(members.get("run"), &tested, command)?,
            env: strings(&members, "env", |name| {
                name.is_empty() || name.contains('=')
            })?,
            replace: strings(&members, "replace", str::is_empty)?,
            line: node.line(),
        };
        overrides.insert(id.trim().to_owned(), changes);
    }
    Ok(overrides)
}

/// Returns one value for all the parts of these `names`, or an object with a value for some of
/// them.
fn by_part<T>(
    node: Option<Node>,
    names: &[&str],
    read: impl Fn(Node) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let one = |(name, node): (&str, Node)| Ok((name.to_owned(), read(node)?));
    match node {
        None => Ok(BTreeMap::new()),
        Some(node) if names.is_empty() => Err(node.error("no part has such a setting")),
        Some(node) if node.value()?.is_object() => {
            let members = node.members("this list of parts", names)?;
            members.iter().map(one).collect()
        }
        Some(node) => names.iter().map(|&name| one((name, node))).collect(),
    }
}

/// Returns the members of an object of strings. A name for which `is_bad` holds is refused.
fn strings(
    members: &Members,
    key: &str,
    is_bad: fn(&str) -> bool,
) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for (name, value) in entries(members, key)? {
        if is_bad(name) {
            return Err(value.error(format_args!("{name:?} cannot be a key of {key:?}")));
        }
        let value = value.string(&format!("a value of {key:?}"))?;
        pairs.push((name.to_owned(), value));
    }
    Ok(pairs)
}

/// Returns the members of the object at `key`, whose own keys are the user's to choose.
fn entries<'a>(members: &Members<'a>, key: &str) -> Result<Vec<(&'a str, Node<'a>)>> {
    match members.get(key) {
        Some(node) => Ok(node.entries(&format!("{key:?}"))?.iter().collect()),
        None => Ok(Vec::new()),
    }
}
