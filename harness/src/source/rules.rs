//! The snapshot of a game's folder, which has the rules and all that they may read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::kind::Kind;
use super::listing::{Bounds, Listing, Shape};
use super::litter::{BUILT, is_hidden};
use super::mentions::Mentions;
use super::neighbours::is_installation;
use super::outline::Outliner;
use super::snapshot::Snapshot;
use super::walk::{Links, paths_in};
use super::workspace::Workspace;
use crate::error::Result;
use crate::text;

/// The folders at a game's top that are for its players and its author.
const OTHER_FOLDERS: [&str; 3] = ["strategies", "template", "tests"];
/// The extensions of what runs and people leave at a game's top.
const OTHER_EXTENSIONS: [&str; 4] = ["md", "html", "log", "out"];

impl Snapshot {
    /// Copies a game's folder, which has no links in its path. What is seldom part of a game, and
    /// often changes, is copied only if the rules name it.
    pub fn of_game(
        workspace: &Workspace,
        folder: &Path,
        outliner: &dyn Outliner,
    ) -> Result<Snapshot> {
        let uncopied = workspace.uncopied()?;
        // Cargo's `target` is left out, but a link into it, as the rules may be, is still followed.
        let is_left_out = |path: &Path| {
            uncopied.contains(path) || is_installation(path) || path == folder.join(BUILT)
        };
        let mut paths = paths_in(folder);
        paths.retain(|path| path.exists() && !is_left_out(path));
        let (others, own): (Vec<PathBuf>, _) = paths
            .into_iter()
            .partition(|path| is_copied_only_if_named(path));

        let mut listing = Listing::new(Bounds::WIDE);
        let add = |listing: &mut Listing<PathBuf>, path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().as_ref();
            listing.add_tree(&resolved(path), name, Links::Followed, &is_left_out)
        };
        for path in &own {
            add(&mut listing, path)?;
        }
        if !others.is_empty() {
            let named = named_in(&listing, outliner)?;
            let wanted = others.iter().filter(|path| is_named_by_rules(path, &named));
            for path in wanted {
                add(&mut listing, path)?;
            }
        }
        let mut snapshot = Snapshot::copy(workspace, listing)?;
        snapshot.link_installations(folder, |_| true)?;
        Ok(snapshot.copied_from(workspace, folder.to_owned()))
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Whether something of this name, at a game's top, is for people and not for the rules.
pub fn is_beside_rules(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    is_hidden(name)
        || OTHER_FOLDERS.iter().any(|other| name == *other)
        || OTHER_EXTENSIONS.iter().any(|other| extension == *other)
}

fn is_copied_only_if_named(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_beside_rules(name.as_ref())
        || path.extension() == Some("json".as_ref()) && is_of_a_run(path)
        || path.extension() == Some("csv".as_ref()) && is_standings(path)
}

/// Returns the names in the code of a listing. A compiled program has too many stray words for
/// one of them to mean a folder.
fn named_in(listing: &Listing<PathBuf>, outliner: &dyn Outliner) -> Result<BTreeSet<String>> {
    let mut named = BTreeSet::new();
    for item in &listing.items {
        if let Shape::File(file, _) = &item.shape {
            let mut mentions = Mentions::of(file, outliner)?;
            if Kind::by_extension(file) == Some(Kind::Python) {
                named.append(&mut mentions.modules);
            } else {
                mentions.files.retain(|name| name.contains('.'));
            }
            named.append(&mut mentions.files);
        }
    }
    Ok(named)
}

/// Whether the rules name this file. A name that is worked out, as in `f"level{n}.out"`, leaves
/// only its extension in the code.
fn is_named_by_rules(path: &Path, named: &BTreeSet<String>) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let ending = name.rfind('.').map(|dot| &name[dot..]);
    named.contains(&*name)
        || ending
            .is_some_and(|ending| named.contains(ending) && ![".json", ".csv"].contains(&ending))
}

/// Whether a JSON file is a configuration or a result, or is still empty, as `> result.json` is.
pub(super) fn is_of_a_run(file: &Path) -> bool {
    let Ok(json) = text::read_file(file) else {
        return false;
    };
    let Ok(value) = crate::json::typed_value(&json) else {
        return json.is_empty();
    };
    let first = &value.get("players").unwrap_or(&value)[0];
    let is_list = |key: &str| value.get(key).is_some_and(Value::is_array);
    first.get("name").is_some() && first.get("strategy").is_some()
        || is_list("standings")
        || is_list("winners")
}

fn is_standings(file: &Path) -> bool {
    text::read_file(file).is_ok_and(|sheet| sheet.starts_with("rank,name,"))
}
