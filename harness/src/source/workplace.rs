//! The folder in which a player starts, with its own files already in it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::writer::make_folder;
use crate::error::{Blame, Result};
use crate::process::os::{self, symlink};
use crate::process::{Supervisor, hand_over, remove_scratch};

/// The most that is copied for one game. What does not fit this and the next is linked, and can
/// only be read.
const COPIED_BYTES: u64 = 16 << 20;
pub(super) const COPIED_ENTRIES: usize = 500;

/// A folder that no child can read unless it is given it. It is removed when this is dropped.
#[derive(Debug)]
pub struct PrivateFolder(PathBuf);

/// How to fill a folder: each path in it, parents first, with what is to be there.
#[derive(Debug, Default)]
pub struct Layout(Vec<(PathBuf, LayoutItem)>);

/// What is to be at one path of a layout.
#[derive(Debug)]
pub(super) enum LayoutItem {
    Folder,
    Copy { from: PathBuf, bytes: u64 },
    Link(PathBuf),
}

/// Returns the folder that holds every private folder, and makes it if need be. Nobody else may list it.
pub(super) fn copies_in(supervisor: &Supervisor) -> Result<PathBuf> {
    let folder = supervisor.folder().join("copies");
    match fs::create_dir(&folder) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        made => made.and_then(|()| os::set_mode(&folder, 0o711)),
    }
    .blame_machine(format_args!("cannot make {}", folder.display()))?;
    Ok(folder)
}

impl PrivateFolder {
    pub fn new(supervisor: &Supervisor) -> Result<PrivateFolder> {
        let parent = copies_in(supervisor)?;
        let doing = format!("cannot make a folder in {}", parent.display());
        let made = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .tempdir_in(&parent);
        let folder = PrivateFolder(made.blame_machine(&doing)?.keep());
        os::set_mode(&folder.0, 0o755).blame_machine(doing)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Puts a new and empty folder in its place, in which no earlier child has any rights.
    pub fn renew(&self) -> Result<()> {
        remove_scratch(&self.0);
        make_folder(&self.0).blame_machine(format_args!("cannot make {}", self.0.display()))
    }

    /// Returns `text` without this folder's path, which differs from run to run.
    pub fn shorten(&self, text: &str) -> String {
        shorten(text, &self.0)
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        remove_scratch(&self.0);
    }
}

/// Returns `text` as it would be if `folder` were written as the working directory.
pub fn shorten(text: &str, folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    text.replace(&format!("{folder}/"), "")
        .replace(&*folder, ".")
}

impl Layout {
    /// Returns a full copy of `tree`, to be called `name`.
    pub fn whole(tree: &Path, name: &Path) -> Layout {
        let walk = WalkDir::new(tree)
            .follow_root_links(false)
            .sort_by_file_name();
        let steps = walk.into_iter().flatten().filter_map(|entry| {
            let found = entry.metadata().ok()?;
            let from = entry.path().to_owned();
            let path: PathBuf = name.iter().chain(from.strip_prefix(tree).ok()?).collect();
            let step = if found.is_dir() {
                LayoutItem::Folder
            } else if found.is_file() {
                let bytes = found.len();
                LayoutItem::Copy { from, bytes }
            } else {
                LayoutItem::Link(fs::read_link(from).ok()?)
            };
            Some((path, step))
        });
        Layout(steps.collect())
    }

    /// Returns a layout of these files and folders, side by side. The smallest are copied, and take
    /// no more than a quarter of the scratch space.
    pub fn of(trees: impl Iterator<Item = PathBuf>, scratch_mb: u64) -> Layout {
        let mut trees: Vec<_> = trees
            .filter_map(|tree| {
                let name = PathBuf::from(tree.file_name()?);
                Some((Layout::whole(&tree, &name).0, name, tree))
            })
            .collect();
        trees.sort_by_key(|(whole, name, _)| (whole.len(), name.clone()));
        let mut steps = Vec::new();
        for (whole, name, tree) in trees {
            if whole.len() == 1 || steps.len() + whole.len() <= COPIED_ENTRIES {
                steps.extend(whole);
            } else {
                steps.push((name, LayoutItem::Link(tree)));
            }
        }
        Layout::within_budget(steps, scratch_mb)
    }

    /// Returns these steps, with a link in place of each file that is too large to copy.
    pub(super) fn within_budget(mut steps: Vec<(PathBuf, LayoutItem)>, scratch_mb: u64) -> Layout {
        let mut copies: Vec<_> = steps
            .iter_mut()
            .filter_map(|(_, step)| match *step {
                LayoutItem::Copy { bytes, .. } => Some((bytes, step)),
                _ => None,
            })
            .collect();
        copies.sort_by_key(|&(bytes, _)| bytes);
        let mut total = 0;
        let most = COPIED_BYTES.min((scratch_mb << 20) / 4);
        for (bytes, step) in copies {
            total += bytes;
            if total > most
                && let LayoutItem::Copy { from, .. } = step
            {
                *step = LayoutItem::Link(std::mem::take(from));
            }
        }
        Layout(steps)
    }

    /// Returns the targets of its links that lead to originals.
    pub(super) fn links(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter_map(|(_, step)| match step {
            LayoutItem::Link(target) if target.is_absolute() => Some(target),
            _ => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn furnish(&self, folder: &PrivateFolder) -> Result<()> {
        let place = |(path, step): &(PathBuf, LayoutItem)| {
            let path = folder.0.join(path);
            match step {
                LayoutItem::Folder => fs::create_dir(&path)?,
                LayoutItem::Copy { from, .. } => copy(from, &path)?,
                LayoutItem::Link(target) => symlink(target, &path)?,
            }
            hand_over(&path)
        };
        let placed = self.0.iter().try_for_each(place);
        placed
            .and_then(|()| hand_over(&folder.0))
            .blame_machine(format_args!(
                "cannot copy a strategy's files into {} (set TMPDIR to another)",
                std::env::temp_dir().display()
            ))
    }
}

/// Copies a file. A file that cannot be opened is linked, so that its owner meets the error itself.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(mut source) = File::open(from) else {
        return symlink(from, to);
    };
    let found = source.metadata()?;
    let mut copy = File::create_new(to)?;
    io::copy(&mut source, &mut copy)?;
    os::set_mode(to, os::mode(&found) & 0o755)?;
    copy.set_modified(found.modified()?)
}
