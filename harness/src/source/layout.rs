//! The plan of copies and links with which a child's starting folder is filled.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::private_folder::PrivateFolder;
use crate::error::{Blame, Result};
use crate::process::hand_over;
use crate::process::os::{self, symlink};

/// The most bytes that are copied for one game. Files beyond that are linked, and so are read-only.
const COPIED_BYTES: u64 = 16 << 20;
/// The most files and folders that are copied for one game.
pub(super) const COPIED_ENTRIES: usize = 500;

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

impl Layout {
    /// Returns the layout that copies all of `tree` under the name `name`.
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
            let path = folder.path().join(path);
            match step {
                LayoutItem::Folder => fs::create_dir(&path)?,
                LayoutItem::Copy { from, .. } => copy(from, &path)?,
                LayoutItem::Link(target) => symlink(target, &path)?,
            }
            hand_over(&path)
        };
        let placed = self.0.iter().try_for_each(place);
        placed
            .and_then(|()| hand_over(folder.path()))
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
