//! The one walker, which lists the files on disk that a snapshot is to have.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::listing::{Attributes, Bounds, Listing, Shape};
use super::litter::{BUILT, is_environment, is_litter, is_only_an_environment};
use crate::error::{Blame, Error, Result};
use crate::process::os;
use crate::record::{MOVES_EXTENSION, Reader};

/// What to do with a symbolic link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Links {
    /// Copy the link itself. In other people's work, one could lead to any file of the user's.
    Kept,
    /// Copy what it leads to.
    Followed,
}

impl Listing<PathBuf> {
    /// Adds the file or folder at `root` under `name`, with all in it that is not `left_out`.
    /// Litter, Python environments, records, pipes and devices are always left out.
    pub fn add_tree(
        &mut self,
        root: &Path,
        name: &Path,
        links: Links,
        left_out: &dyn Fn(&Path) -> bool,
    ) -> Result<()> {
        let named = |path: &Path| -> PathBuf {
            let within = path.strip_prefix(root).unwrap_or(path);
            name.iter().chain(within).collect()
        };
        let is_wanted = |entry: &DirEntry| {
            let is_useless = is_litter(entry.file_name())
                || entry.file_type().is_dir() && is_spare_environment(entry.path());
            entry.depth() == 0 || !is_useless && !left_out(entry.path())
        };
        let walk = WalkDir::new(root).follow_links(links == Links::Followed);
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if is_dead_end(&error, left_out) => continue,
                Err(error) => {
                    let path = Path::new(".").join(named(error.path().unwrap_or(root)));
                    let cause = error.io_error().map(ToString::to_string);
                    let cause = cause.unwrap_or_default();
                    return Err(Error::input(format!(
                        "{} cannot be read: {cause}",
                        path.display()
                    )));
                }
            };
            let path = named(entry.path());
            let unreadable = format!("{} cannot be read", path.display());
            let is_followed = links == Links::Followed || entry.depth() == 0;
            let found = if is_followed {
                entry.path().metadata()
            } else {
                entry.path().symlink_metadata()
            };
            let found = found.blame_input(&unreadable)?;
            let shape = if found.is_dir() {
                Shape::Folder
            } else if found.is_symlink() {
                Shape::Link(fs::read_link(entry.path()).blame_input(&unreadable)?)
            } else if found.is_file() && !is_record(entry.path()) {
                Shape::File(entry.into_path(), attributes(&found))
            } else {
                continue;
            };
            self.add(path, shape)?;
        }
        Ok(())
    }

    pub fn add_file(&mut self, file: &Path, name: &Path) -> Result<()> {
        let shown = name.display();
        let found = file.metadata();
        let found = found.blame_input(format_args!("{shown} cannot be read"))?;
        if !found.is_file() {
            return Err(Error::input(format!("{shown} is not a file")));
        }
        let shape = Shape::File(file.to_owned(), attributes(&found));
        self.add(name.to_owned(), shape)
    }
}

/// Returns the path within `folder` of each file that a copy of it would have, sorted. Links are
/// followed, and what Cargo has built is left out.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut listing = Listing::new(Bounds::WIDE);
    let is_built = |path: &Path| path.ends_with(BUILT) && path.is_dir();
    listing.add_tree(folder, Path::new(""), Links::Followed, &is_built)?;
    listing
        .items
        .retain(|item| matches!(item.shape, Shape::File(..)));
    let mut files: Vec<PathBuf> = listing.items.into_iter().map(|item| item.path).collect();
    files.sort();
    Ok(files)
}

/// Returns the paths of what lies directly in a folder, sorted, without litter. A folder that
/// cannot be read counts as empty.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| !is_litter(entry.file_name()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Whether a folder is a Python environment with none of anybody's work in it.
fn is_spare_environment(folder: &Path) -> bool {
    is_environment(folder)
        && is_only_an_environment(paths_in(folder).iter().filter_map(|path| path.file_name()))
}

/// Whether the walk failed at something unwanted, or at a link that goes round or to nothing.
fn is_dead_end(error: &walkdir::Error, left_out: &dyn Fn(&Path) -> bool) -> bool {
    let is_dead = |path: &Path| left_out(path) || path.is_symlink() && !path.exists();
    error.loop_ancestor().is_some() || error.depth() > 0 && error.path().is_some_and(is_dead)
}

fn attributes(file: &Metadata) -> Attributes {
    Attributes {
        bytes: file.len(),
        is_executable: os::mode(file) & 0o111 != 0,
        modified: file.modified().ok(),
    }
}

/// Whether this is a record, or the file of output beside one. A record gives away its seed, and
/// may be growing as another machine takes its copy.
fn is_record(file: &Path) -> bool {
    if file.extension() == Some(MOVES_EXTENSION.as_ref()) {
        return is_record(&file.with_extension(""));
    }
    file.extension() == Some("jsonl".as_ref()) && file.is_file() && Reader::open(file).is_ok()
}
