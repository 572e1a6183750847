//! Lists the folders of an export, and tells a student's work from what comes with it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Blame, Result};
use crate::source::{self, Bounds};
use crate::text;

/// What a program may open by name, and no build compiles.
pub const DATA: &str = "txt csv tsv json jsonl yaml yml log dat bin npy npz pkl pt in out";

/// A file's name within its hand-in, and where the file is.
pub type NamedFile = (PathBuf, PathBuf);

/// Returns the name and path of each thing in a folder, in order, without litter.
pub fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    entries_with(folder, std::iter::empty())
}

/// Returns the same as [`entries`], as if the `lost` files were there.
pub fn entries_with<'a>(
    folder: &Path,
    lost: impl Iterator<Item = &'a Path>,
) -> Result<Vec<(String, PathBuf)>> {
    let doing = format!("cannot read {}", folder.display());
    let mut names: Vec<_> = lost
        .filter_map(|file| file.strip_prefix(folder).ok()?.iter().next())
        .map(ToOwned::to_owned)
        .collect();
    for entry in fs::read_dir(folder).blame_input(&doing)? {
        names.push(entry.blame_input(&doing)?.file_name());
    }
    let mut found: Vec<_> = names
        .iter()
        .map(|name| (text::name_of(name.as_encoded_bytes()), folder.join(name)))
        .filter(|(name, _)| !is_hidden_or_litter(name))
        .collect();
    found.sort();
    found.dedup();
    Ok(found)
}

/// Returns the files at any depth of a folder, without litter, or else the file that `root` is.
/// It stops at the most that a hand-in may hold.
pub fn named_files_in(root: &Path) -> Vec<NamedFile> {
    let named = |path: PathBuf| {
        let within = path.strip_prefix(root).ok().filter(|name| *name != "");
        let name = within.or(path.file_name().map(Path::new))?.to_owned();
        Some((name, path))
    };
    WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden_or_litter(entry.file_name()))
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .take(Bounds::default().files)
        .filter_map(|entry| named(entry.into_path()))
        .collect()
}

pub fn is_hidden_or_litter(name: impl AsRef<OsStr>) -> bool {
    source::is_hidden(&name) || source::is_litter(&name)
}

/// Whether a path ends in one of `extensions`, which are separated by spaces.
pub fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    let mut extensions = extensions.split(' ');
    extensions.any(|extension| own.eq_ignore_ascii_case(extension))
}
