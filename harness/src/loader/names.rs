//! What files are called, and how people write their names.

use std::path::{Path, PathBuf};

use crate::source::{Kind, archive_stem, is_archive, paths_in};

/// Returns the files in `folder` that could be strategies, sorted.
pub fn plugin_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = paths_in(folder);
    files.retain(|path| {
        let is_visible = !stem(path).is_empty() && path.is_file();
        is_visible && Kind::of(path).is_some() && !is_archive(path)
    });
    files
}

/// Returns the name that a file in a plugins folder goes by: `libmine.so.1` is `mine`.
pub fn stem(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_library = Kind::by_extension(file) == Some(Kind::Library);
    let stem = if name.starts_with('.') {
        ""
    } else if file.is_dir() {
        &name
    } else if is_library && let Some((stem, _)) = name.rsplit_once(".so") {
        stem.strip_prefix("lib").unwrap_or(stem)
    } else {
        let without_extension = name.rsplit_once('.').map(|(stem, _)| stem);
        archive_stem(&name).or(without_extension).unwrap_or(&name)
    };
    stem.to_owned()
}

pub(super) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// Returns the plain names that count as `name`: with and without a `lib` prefix.
pub(super) fn spellings(name: &str) -> impl Iterator<Item = String> {
    let plain = plain_name(name);
    let shorter = plain.strip_prefix("lib").map(str::to_owned);
    [format!("lib{plain}"), plain].into_iter().chain(shorter)
}

pub(super) fn same_name(one: &str, other: &str) -> bool {
    let other = plain_name(other);
    spellings(one).any(|spelling| spelling == other)
}
