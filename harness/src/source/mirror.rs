//! A stand-in for a graded program's folders, in which it may write. Each run gets a fresh one.
//!
//! The program's own files are copied, as far as that is cheap. Whatever else it may read is
//! linked, so that relative paths lead where they would among the originals.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::{COPIED_ENTRIES, Layout, LayoutItem};
use super::litter::NODE_MODULES;
use super::neighbours::is_installation;
use super::private_folder::PrivateFolder;
use super::snapshot::Snapshot;
use super::workspace::Workspace;
use crate::error::Result;
use crate::process::{Readable, check_reach, is_personal};

/// The plan of such a copy, which is made once and then furnishes each run's home.
pub struct Mirror {
    /// The original that is above all the others.
    top: PathBuf,
    /// Where that lies within a run's home.
    place: PathBuf,
    /// The folders that are real in every copy, however much they hold.
    opened: BTreeSet<PathBuf>,
    layout: Layout,
}

impl Mirror {
    /// Mirrors the user's folder `start` and the program's `own`, none of which has a link in its
    /// path.
    pub fn of_folder(
        workspace: &Workspace,
        start: &Path,
        own: &[PathBuf],
        readable: &Readable,
    ) -> Result<Mirror> {
        let granted = workspace.policy().allow_read.iter();
        let mut granted: Vec<_> = granted.flat_map(|path| path.canonicalize()).collect();
        // A repository keeps one set of packages at its top, for the programs in all its folders.
        for above in start.ancestors().take_while(|above| !is_personal(above)) {
            let packages = [".venv", "venv", NODE_MODULES].map(|name| above.join(name));
            granted.extend(
                packages
                    .into_iter()
                    .filter(|path| path.is_dir() && is_installation(path)),
            );
        }
        let holds_all = |above: &&Path| {
            let mut all = own.iter().chain(&granted);
            all.all(|path| path.starts_with(above))
        };
        let top = start.ancestors().find(holds_all).unwrap_or(start);
        let name = top.file_name().unwrap_or("root".as_ref());
        let mut mirror = Mirror::empty(top, name.as_ref());
        mirror.open(start);
        mirror.fill(workspace, own, readable)?;
        Ok(mirror)
    }

    /// Mirrors a snapshot with its build's home, so that what the build installed there is found.
    pub fn of_snapshot(
        workspace: &Workspace,
        snapshot: &Snapshot,
        own: &[PathBuf],
        readable: &Readable,
    ) -> Result<Mirror> {
        let mut mirror = Mirror::empty(snapshot.home(), Path::new(""));
        mirror.open(snapshot.home());
        mirror.fill(workspace, own, readable)?;
        Ok(mirror)
    }

    fn empty(top: &Path, place: &Path) -> Mirror {
        Mirror {
            top: top.to_owned(),
            place: place.to_owned(),
            opened: BTreeSet::new(),
            layout: Layout::default(),
        }
    }

    fn open(&mut self, folder: &Path) {
        let within = folder
            .ancestors()
            .take_while(|above| above.starts_with(&self.top));
        self.opened.extend(within.map(Path::to_owned));
    }

    fn fill(&mut self, workspace: &Workspace, own: &[PathBuf], readable: &Readable) -> Result<()> {
        for folder in own {
            self.open(folder);
        }
        let is_own = |path: &Path| own.iter().any(|own| path.starts_with(own));
        let mut steps = Vec::new();
        let mut trees = Vec::new();
        for folder in &self.opened {
            let place = self.place_of(folder);
            if place != Path::new("") {
                steps.push((place, LayoutItem::Folder));
            }
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                if self.opened.contains(&path) || !is_shown(&path, readable) {
                    continue;
                }
                if is_own(folder) {
                    trees.push((self.walk(&path, readable), path));
                } else {
                    steps.push((self.place_of(&path), LayoutItem::Link(path)));
                }
            }
        }
        trees.sort_by_key(|(whole, path)| (whole.len(), path.clone()));
        let mut room = COPIED_ENTRIES;
        for (whole, path) in trees {
            if whole.len() <= room.max(1) {
                room = room.saturating_sub(whole.len());
                steps.extend(whole);
            } else {
                steps.push((self.place_of(&path), LayoutItem::Link(path)));
            }
        }
        let policy = workspace.policy();
        self.layout = Layout::within_budget(steps, policy.allowance.scratch_mb);
        // What is only linked must be readable where it lies, or the program would take the blame.
        let mut linked = self
            .layout
            .links()
            .filter(|target| !policy.no_sandbox && is_own(target));
        linked.try_for_each(|target| check_reach(target, true))
    }

    /// Returns the steps that copy a tree, or enough of them to show that it is too large.
    fn walk(&self, tree: &Path, readable: &Readable) -> Vec<(PathBuf, LayoutItem)> {
        let mut steps = Vec::new();
        let mut walk = WalkDir::new(tree).follow_root_links(false).into_iter();
        while let Some(entry) = walk.next().filter(|_| steps.len() <= COPIED_ENTRIES) {
            let Ok(entry) = entry else { continue };
            let kind = entry.file_type();
            let from = entry.path().to_owned();
            let place = self.place_of(&from);
            let is_shown = is_shown(&from, readable);
            if kind.is_dir() && (!is_shown || is_installation(&from)) {
                walk.skip_current_dir();
            }
            let step = if !is_shown {
                continue;
            } else if kind.is_dir() && !is_installation(&from) {
                LayoutItem::Folder
            } else if kind.is_file() {
                let bytes = entry.metadata().map_or(0, |file| file.len());
                LayoutItem::Copy { from, bytes }
            } else {
                LayoutItem::Link(self.relative_target(&from).unwrap_or(from))
            };
            steps.push((place, step));
        }
        steps
    }

    /// Returns the target of a link that will lead to the same file's copy.
    fn relative_target(&self, link: &Path) -> Option<PathBuf> {
        let target = fs::read_link(link).ok()?;
        let stays_inside = link.canonicalize().ok()?.starts_with(&self.top);
        (target.is_relative() && stays_inside).then_some(target)
    }

    fn place_of(&self, original: &Path) -> PathBuf {
        let within = original.strip_prefix(&self.top).unwrap_or(original);
        self.place.iter().chain(within).collect()
    }

    pub fn furnish(&self, home: &PrivateFolder) -> Result<()> {
        self.layout.furnish(home)
    }

    /// Returns what stands in for an opened folder, or for an entry of one.
    pub fn copy_of(&self, original: &Path, home: &PrivateFolder) -> Option<PathBuf> {
        let is_mirrored =
            self.opened.contains(original) || self.opened.contains(original.parent()?);
        let copy = home.path().join(self.place_of(original));
        (is_mirrored && copy.symlink_metadata().is_ok()).then_some(copy)
    }

    /// Returns a run's log with the paths in the copy of `folder` made relative to it.
    pub fn shorten(&self, log: &str, folder: &Path, home: &PrivateFolder) -> String {
        let log = log.replace(&*home.path().to_string_lossy(), "$TMPDIR");
        let copy = Path::new("$TMPDIR").join(self.place_of(folder));
        log.replace(&format!("{}/", copy.display()), "")
    }
}

/// Whether a mirror has an entry for `path`. A link grants nothing, so any may be shown.
fn is_shown(path: &Path, readable: &Readable) -> bool {
    !path.ends_with(".git") && (readable.leads_to_any(path) || path.is_symlink())
}
