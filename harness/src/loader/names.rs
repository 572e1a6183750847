//! What files are called, and how people write their names.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Kind, is_folder_or_zip};

/// The files in `folder` that could be strategies, sorted.
pub fn plugin_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let visible = |path: &PathBuf| !stem(path).is_empty() && path.is_file();
    let mut files: Vec<_> = paths
        .filter(|path| visible(path) && Kind::of(path).is_some() && !is_folder_or_zip(path))
        .collect();
    files.sort();
    files
}

/// The name that a file in a plugins folder goes by: `libmine.so.1` is `mine`.
pub fn stem(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name
        .rsplit_once(".so")
        .filter(|_| Kind::by_extension(file) == Some(Kind::Library))
    {
        _ if name.starts_with('.') => String::new(),
        _ if file.is_dir() => name.into_owned(),
        Some((stem, _)) => stem.strip_prefix("lib").unwrap_or(stem).to_owned(),
        None => file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    }
}

pub(super) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// The plain names that count as `name`: with and without a `lib` prefix.
pub(super) fn spellings(name: &str) -> impl Iterator<Item = String> {
    let plain = plain_name(name);
    let shorter = plain.strip_prefix("lib").map(str::to_owned);
    [format!("lib{plain}"), plain].into_iter().chain(shorter)
}

pub(super) fn same_name(one: &str, other: &str) -> bool {
    let other = plain_name(other);
    spellings(one).any(|it| it == other)
}
