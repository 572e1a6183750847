//! Paths as people write them, on whatever system they use.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::listing::{composed, stays_inside};
use super::walk::paths_in;

/// Reads `\` as `/`, even where JSON took `\t` in `bots\third.py` for an escape, and `~` as home.
pub fn unix_path(written: &str) -> PathBuf {
    let escapes = [
        ('\\', "/"),
        ('\t', "/t"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\x08', "/b"),
        ('\x0c', "/f"),
    ];
    let path = escapes.iter().fold(written.to_owned(), |path, (from, to)| {
        path.replace(*from, to)
    });
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// Returns what `path` names within `folder`, which has no links in its own path. As on Windows and
/// macOS, `Player.py` does for `player.py`.
pub fn find_in(folder: &Path, path: &Path) -> Option<PathBuf> {
    if !stays_inside(path) {
        return None;
    }
    let mut found = folder.to_owned();
    for step in composed(path).iter().filter(|&step| step != ".") {
        found = in_any_case(&found, step)?;
    }
    // A build may have left a link to anywhere.
    let is_inside = found.canonicalize().ok()?.starts_with(folder);
    is_inside.then_some(found)
}

fn in_any_case(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let plain = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = plain(name);
    let mut paths = paths_in(folder).into_iter();
    paths.find(|path| path.file_name().is_some_and(|name| plain(name) == wanted))
}

/// Returns the paths in `folder` that fit a pattern, in which a step may have one `*`.
pub(super) fn matches(folder: &Path, pattern: &Path) -> Vec<PathBuf> {
    if !stays_inside(pattern) {
        return Vec::new();
    }
    let mut found = vec![folder.to_owned()];
    for step in pattern {
        let step = step.to_string_lossy();
        let below = |folder: PathBuf| -> Vec<PathBuf> {
            let Some((start, end)) = step.split_once('*') else {
                return find_in(&folder, Path::new(&*step)).into_iter().collect();
            };
            let mut paths = paths_in(&folder);
            paths.retain(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                name.starts_with(start) && name.ends_with(end.trim_start_matches('*'))
            });
            paths
        };
        found = found.into_iter().flat_map(below).collect();
    }
    found
}
