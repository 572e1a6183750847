//! What staff change for one hand-in.

use std::collections::BTreeMap;

use super::assignment::{Assignment, Kind, Part, command, inner_path, string};
use crate::class::Class;
use crate::config::node::{Members, Node, located};
use crate::error::{Error, Result};
use crate::text;

const KEYS: [&str; 5] = ["build", "entry", "run", "env", "replace"];

#[derive(Clone, Debug, Default)]
pub struct Override {
    pub build: Option<String>,
    /// These two are by the name of the part.
    pub entry: BTreeMap<String, String>,
    pub run: BTreeMap<String, Vec<String>>,
    pub env: Vec<(String, String)>,
    pub replace: Vec<(String, String)>,
    line: usize,
}

impl Override {
    /// Empty unless the part has tests.
    pub fn command<'a>(&'a self, part: &'a Part) -> &'a [String] {
        match &part.kind {
            Kind::Tests(tests) => self.run.get(&part.name).unwrap_or(&tests.run),
            Kind::Gauntlet(_) | Kind::League(_) => &[],
        }
    }

    pub fn entry<'a>(&'a self, part: &'a Part) -> Option<&'a str> {
        match &part.kind {
            Kind::Tests(_) => None,
            Kind::Gauntlet(games) | Kind::League(games) => {
                (self.entry.get(&part.name).or(games.entry.as_ref())).map(String::as_str)
            }
        }
    }
}

/// By id. `members` are the assignment's.
pub fn read(members: &Members, parts: &[Part]) -> Result<BTreeMap<String, Override>> {
    let read = |(id, node): (String, Node)| Ok((id.trim().to_owned(), one(node, parts)?));
    entries(members, "overrides")?
        .into_iter()
        .map(read)
        .collect()
}

/// An override under a mistyped id would quietly cost the student that it was meant for.
pub fn check_ids(assignment: &Assignment, class: &Class) -> Result<()> {
    let ids = Vec::from_iter(class.students().map(|(_, it)| &*it.id));
    let is_idle = |(id, _): &(&String, &Override)| !ids.contains(&id.as_str());
    assignment
        .overrides
        .iter()
        .find(is_idle)
        .map_or(Ok(()), |(id, it)| {
            let cause = format!(
                "no hand-in has the id {id:?}{}",
                text::suggestion(id, ids.clone())
            );
            Err(Error::input(located(
                &assignment.path.to_string_lossy(),
                it.line,
                cause,
            )))
        })
}

fn one(node: Node, parts: &[Part]) -> Result<Override> {
    let members = node.members("an override", &KEYS)?;
    let names = |of_tests: bool| {
        let alike = (parts.iter()).filter(|it| matches!(it.kind, Kind::Tests(_)) == of_tests);
        Vec::from_iter(alike.map(|it| &*it.name))
    };
    let strings = |key: &str, is_bad: fn(&str) -> bool| -> Result<Vec<_>> {
        let pair = |(from, to): (String, Node)| match is_bad(&from) {
            true => Err(to.error(format_args!("{from:?} cannot be a key of {key:?}"))),
            false => Ok((from, to.string(&format!("a value of {key:?}"))?)),
        };
        entries(&members, key)?.into_iter().map(pair).collect()
    };
    Ok(Override {
        build: string(&members, "build")?,
        entry: by_part(members.get("entry"), &names(false), |it| {
            inner_path(it, "\"entry\"")
        })?,
        run: by_part(members.get("run"), &names(true), command)?,
        env: strings("env", |name| name.is_empty() || name.contains('='))?,
        replace: strings("replace", str::is_empty)?,
        line: node.line(),
    })
}

/// One value for all the parts of these `names`, or an object with a value for some of them.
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

/// The members of the object at `key`, whose own keys are the user's to choose.
fn entries<'a>(members: &Members<'a>, key: &str) -> Result<Vec<(String, Node<'a>)>> {
    let Some(node) = members.get(key) else {
        return Ok(Vec::new());
    };
    let value = node.value()?;
    let keys = value.as_object().into_iter().flat_map(|it| it.keys());
    let inner = node.members(&format!("{key:?}"), &Vec::from_iter(keys.map(|it| &**it)))?;
    Ok(Vec::from_iter(
        inner.iter().map(|(key, node)| (key.to_owned(), node)),
    ))
}
