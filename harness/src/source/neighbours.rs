//! The snapshot of a lone file: itself, the neighbours that it names, and those that they name.
//! The rest of its folder, which may be anyone's home, is never read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::kind::INIT_FILE;
use super::listing::{Bounds, Listing, Shape};
use super::litter::{BUILT, NODE_MODULES, is_copy_for_tests, is_environment, is_hidden};
use super::mentions::{Mentions, has_any_extension, module_of, words};
use super::outline::Outliner;
use super::snapshot::Snapshot;
use super::walk::{Links, paths_in};
use super::workspace::Workspace;
use crate::error::{Blame, Result};
use crate::process::{Secrets, is_personal, os};

/// The one folder, besides Python packages, that a lone strategy gets just by naming it.
const LIBRARIES: &str = "lib";
/// Node reads this file to learn what kind of module its neighbours are.
const NODE_SETTINGS: &str = "package.json";
const NODE_EXTENSIONS: &str = "js mjs cjs ts";
/// A vendored package with more files than this is taken to name nothing outside itself.
const MAX_SEARCHED_FILES: usize = 2000;

/// What the lone files in one folder may take with them.
pub struct Neighbourhood<'a> {
    by_name: BTreeMap<String, PathBuf>,
    by_module: BTreeMap<String, Vec<PathBuf>>,
    secrets: &'a Secrets,
}

impl<'a> Neighbourhood<'a> {
    /// Lists `folder`, which has no links in its path. Links, hidden files and secrets stay out. So
    /// do most folders, since any of them may hold tests or a rival.
    pub fn of(workspace: &Workspace, folder: &Path, secrets: &'a Secrets) -> Neighbourhood<'a> {
        let mut by_name = BTreeMap::new();
        let mut by_module = BTreeMap::<String, Vec<PathBuf>>::new();
        for path in paths_in(folder) {
            let name = path.file_name().and_then(|name| name.to_str());
            let (Some(name), Ok(found)) = (name, path.symlink_metadata()) else {
                continue;
            };
            if is_hidden(name) || is_copy_for_tests(&path) || secrets.cover(&path, &found) {
                continue;
            }
            let is_open = found.is_dir() && !secrets.lie_under(&path) && !is_installation(&path);
            let is_package = is_open && path.join(INIT_FILE).is_file();
            let is_granted = is_open
                && (name == LIBRARIES && !is_personal(folder)
                    || name != BUILT && workspace.grants(&path));
            let module = if found.is_file() {
                module_of(&path)
            } else {
                (is_package || is_granted).then_some(name)
            };
            if let Some(module) = module {
                let paths = by_module.entry(module.to_owned()).or_default();
                paths.push(path.clone());
            }
            if found.is_file() || is_granted {
                by_name.insert(name.to_owned(), path.clone());
            }
        }
        Neighbourhood {
            by_name,
            by_module,
            secrets,
        }
    }

    /// Copies `file`, which lies in this folder, with all that it names.
    pub fn copy(
        &self,
        workspace: &Workspace,
        file: &Path,
        outliner: &dyn Outliner,
    ) -> Result<Snapshot> {
        let is_left_out = |path: &Path| {
            let found = path.symlink_metadata();
            path.file_name().is_some_and(is_hidden)
                || found.is_ok_and(|found| self.secrets.cover(path, &found))
        };
        let mut listing = Listing::new(Bounds::WIDE);
        let mut taken = BTreeSet::from([file.to_owned()]);
        let mut waiting = vec![file.to_owned()];
        let mut named = BTreeSet::new();
        while let Some(path) = waiting.pop() {
            let listed = listing.items.len();
            let name = path.file_name().unwrap_or_default().as_ref();
            listing.add_tree(&path, name, Links::Kept, &is_left_out)?;
            for item in listing.items[listed..].iter().take(MAX_SEARCHED_FILES) {
                let Shape::File(code, _) = &item.shape else {
                    continue;
                };
                let mut mentions = Mentions::of(code, outliner)?;
                if has_any_extension(code, NODE_EXTENSIONS) || is_for_node(code, &mentions) {
                    let implied = [NODE_SETTINGS, NODE_MODULES];
                    mentions.files.extend(implied.map(String::from));
                }
                if has_any_extension(code, "py") {
                    mentions.files.insert(INIT_FILE.to_owned());
                }
                let found = self.named_by(&mentions).cloned();
                waiting.extend(found.filter(|path| taken.insert(path.clone())));
                named.append(&mut mentions.files);
            }
        }
        let mut snapshot = Snapshot::copy(workspace, listing)?;
        let folder = file.parent().unwrap_or(file);
        snapshot.link_installations(folder, |name| named.contains(name))?;
        snapshot.facts.is_lone = true;
        snapshot.name_top(folder);
        Ok(snapshot.copied_from(workspace, file.to_owned()))
    }

    fn named_by(&self, mentions: &Mentions) -> impl Iterator<Item = &PathBuf> {
        let files = mentions.files.iter();
        let files = files.filter_map(|name| self.by_name.get(name));
        let modules = mentions.modules.iter();
        let modules = modules.filter_map(|name| self.by_module.get(name));
        files.chain(modules.flatten())
    }
}

/// Whether this is a script with no extension that has Node run it.
fn is_for_node(file: &Path, mentions: &Mentions) -> bool {
    file.extension().is_none() && mentions.files.contains("node")
}

/// Whether a folder holds installed packages, which belong to the machine as an interpreter's do.
pub fn is_installation(folder: &Path) -> bool {
    folder.ends_with(NODE_MODULES) || is_environment(folder)
}

impl Snapshot {
    /// Links to the `wanted` installations of the `folder` that it was copied from. As Node does,
    /// this looks for `node_modules` in the folders above too.
    pub(super) fn link_installations(
        &mut self,
        folder: &Path,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let environments = [".venv", "venv"].map(|name| folder.join(name));
        let above = folder
            .ancestors()
            .skip(1)
            .take_while(|above| !is_personal(above));
        let mut places = [folder]
            .into_iter()
            .chain(above)
            .map(|place| place.join(NODE_MODULES));
        let packages = places.find(|packages| packages.is_dir());
        for path in environments.into_iter().chain(packages) {
            let name = path.file_name().unwrap_or_default();
            let link = self.folder.join(name);
            // A link could lead to any folder of the user's.
            let is_real = path.is_dir() && !path.is_symlink() && is_installation(&path);
            if is_real && wanted(&name.to_string_lossy()) && !link.exists() {
                let doing = format!("cannot make a link to {}", path.display());
                os::symlink(&path, link).blame_machine(doing)?;
                self.facts.installations.push(path);
            }
        }
        Ok(())
    }

    /// Returns the neighbour that a lone file seems to have needed, going by the `cause` of its
    /// failure, and that the copy lacks.
    pub fn missed_neighbour(&self, cause: &str) -> Option<String> {
        let folder = self.source().filter(|_| self.is_lone())?.parent()?;
        let quoted = cause.split(['\'', '"']).skip(1).step_by(2);
        let paths = cause.split_whitespace();
        let paths = paths.filter(|word| word.contains(['.', '/']));
        let steps = quoted.chain(paths).flat_map(|path| {
            let words = words(path.as_bytes());
            path.split('/').chain(words)
        });
        let mut names = steps
            .filter(|name| !name.is_empty() && !is_hidden(name))
            .flat_map(|name| [name.to_owned(), format!("{name}.py")]);
        names.find(|name| folder.join(name).exists() && !self.folder.join(name).exists())
    }
}
