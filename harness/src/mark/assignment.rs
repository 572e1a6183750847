//! The assignment file, checked. `docs/reference/marking.md` lists the keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::late::LatePolicy;
use super::overrides::{self, Override};
use super::part::{Part, PartKind, string};
use crate::class::Class;
use crate::config::node::{Node, TypedFile, located};
use crate::error::{Error, Result};
use crate::source::is_folder_or_archive;
use crate::text;

const KEYS: [&str; 5] = ["build", "overlay", "parts", "late", "overrides"];
const MOST_PARTS: usize = 1000;

/// What is to be marked, and for how many points.
pub struct Assignment {
    pub path: PathBuf,
    /// The file as it was written.
    pub text: String,
    pub build: Option<String>,
    /// The folder of the staff's files that is laid over each hand-in.
    pub overlay: Option<PathBuf>,
    pub parts: Vec<Part>,
    pub late: Option<LatePolicy>,
    /// The overrides, by student id.
    pub overrides: BTreeMap<String, Override>,
}

/// Whose marking this is, which decides the parts that are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Class,
    /// One hand-in, with no league and no manual part.
    Autograder,
    /// The same, on a machine that need not have what is hidden from students.
    OwnCheck,
}

impl Assignment {
    pub fn read(path: &Path) -> Result<Assignment> {
        let origin = path.display().to_string();
        if is_folder_or_archive(path) {
            return Err(Error::input(format!(
                "{origin} is not an assignment file; name that first, and then the hand-ins"
            )));
        }
        let json = text::read_file(path)?;
        let source = TypedFile::new(&origin, &json);
        let root = source.root()?;
        let members = root.members("the assignment", &KEYS)?;
        let list = members.get("parts");
        let list = list.ok_or_else(|| root.error("the assignment has no \"parts\""))?;
        let items = list.items("\"parts\"")?;
        if items.is_empty() {
            return Err(list.error("there are no parts"));
        }
        if items.len() > MOST_PARTS {
            let count = items.len();
            return Err(list.error(format_args!("{count} parts is over the limit of 1,000")));
        }
        let mut parts: Vec<Part> = Vec::new();
        for item in items {
            let part = Part::read(item, &origin)?;
            if parts.iter().any(|other| other.name == part.name) {
                return Err(item.error(format_args!("the name {:?} is used twice", part.name)));
            }
            parts.push(part);
        }
        Ok(Assignment {
            path: path.to_owned(),
            build: string(&members, "build")?,
            overlay: members
                .get("overlay")
                .map(|node| overlay(node, path))
                .transpose()?,
            late: members.get("late").map(LatePolicy::read).transpose()?,
            overrides: overrides::read(&members, &parts)?,
            parts,
            text: json.clone(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Returns where a part's tests or configuration are.
    pub fn path_of(&self, part: &Part) -> PathBuf {
        self.folder().join(&part.path)
    }

    /// Returns the files and folders of the staff's that no hand-in may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let is_run = |part: &&Part| !matches!(part.kind, PartKind::Manual(_));
        let paths = self.parts.iter().filter(is_run);
        let paths = paths.map(|part| self.path_of(part));
        paths
            .chain(self.overlay.clone())
            .chain([self.path.clone()])
            .collect()
    }

    /// Returns why a part is not marked on this occasion, if it is not.
    pub fn why_left_out(&self, part: &Part, occasion: Occasion) -> Option<String> {
        match (&part.kind, occasion) {
            (_, Occasion::Class) => None,
            (PartKind::League(_), _) => Some("it needs the whole class".to_owned()),
            (PartKind::Manual(_), _) => Some("staff mark it themselves".to_owned()),
            (_, Occasion::OwnCheck) if part.is_hidden && !self.path_of(part).exists() => {
                Some(format!("it is hidden, and {:?} is not here", part.path))
            }
            _ => None,
        }
    }

    /// Refuses an override for nobody in the class, and different ones for the members of a group.
    pub fn check_overrides(&self, class: &Class) -> Result<()> {
        let origin = self.path.to_string_lossy();
        let refusal =
            |changes: &Override, cause| Error::input(located(&origin, changes.line, cause));
        let ids: Vec<&str> = class.students().map(|(_, student)| &*student.id).collect();
        for (id, changes) in &self.overrides {
            if !ids.contains(&id.as_str()) {
                let advice = text::suggestion(id, ids);
                let cause = format!("no hand-in has the id {id:?}{advice}");
                return Err(refusal(changes, cause));
            }
        }
        for hand_in in &class.hand_ins {
            let members = hand_in.students.iter();
            let mut own = members.filter_map(|student| self.overrides.get_key_value(&student.id));
            if let Some((first, usual)) = own.next()
                && let Some((other, changes)) = own.find(|(_, changes)| !changes.agrees_with(usual))
            {
                let cause =
                    format!("{first:?} and {other:?} share a hand-in, so give them one override");
                return Err(refusal(changes, cause));
            }
        }
        Ok(())
    }
}

/// Returns the folder that an `overlay` names from the assignment file at `path`.
fn overlay(node: Node, path: &Path) -> Result<PathBuf> {
    let folder = path.with_file_name("").join(node.string("\"overlay\"")?);
    if !folder.is_dir() {
        return Err(node.error(format_args!(
            "\"overlay\": there is no folder {}",
            folder.display()
        )));
    }
    Ok(folder)
}
