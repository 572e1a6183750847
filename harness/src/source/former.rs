//! The hashes that records of versions 1 and 2 hold. They leave out data, and are worked out only
//! to learn whether such a record is of the same players and rules.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};

use super::identity::{Digest, digest_of};
use super::listing::{Bounds, Listing, Shape};
use super::litter::{is_copy_for_tests, is_hidden};
use super::mentions::{Mentions, has_any_extension};
use super::rules::is_of_a_run;
use super::snapshot::Snapshot;
use super::walk::{Links, paths_in};
use crate::process::{Secrets, is_executable};

const CODE: &str = "py so js mjs cjs class jar sh rb rkt";
const IMPORTING: [&str; 3] = ["import", "require", "java"];
/// A larger helper counts by its size alone.
const HASHED_BYTES: u64 = 4 << 20;
const OTHER_FOLDERS: [&str; 5] = ["strategies", "template", "tests", "target", "venv"];
const OTHER_EXTENSIONS: [&str; 5] = ["md", "html", "jsonl", "log", "out"];

/// A player's items of a header's `hashes` and `helper_hashes`.
#[derive(Clone, Debug, Default)]
pub struct FormerHashes {
    pub own: String,
    pub helpers: String,
}

impl Snapshot {
    /// Returns its hashes as those versions worked them out. The `secrets` are what was kept from a
    /// lone file.
    pub fn former_hashes(&self, secrets: &Secrets) -> FormerHashes {
        match self.source().filter(|_| self.is_lone()) {
            Some(file) => FormerHashes {
                own: hex::encode(digest(file)),
                helpers: helpers_hash(file, secrets),
            },
            None => FormerHashes {
                own: self.facts.former_hash.clone(),
                helpers: String::new(),
            },
        }
    }
}

/// Returns a header's `game_hash`, for a game whose files and folders are these.
pub fn former_game_hash(roots: &[PathBuf]) -> String {
    let mut hasher = Sha256::new();
    for root in roots {
        let is_other = |path: &Path| {
            let name = path.file_name().unwrap_or_default();
            let extension = path.extension().unwrap_or_default();
            let is_at_top = path.parent() == Some(root);
            if path.is_dir() {
                return path.is_symlink()
                    || is_at_top && OTHER_FOLDERS.iter().any(|other| name == *other);
            }
            OTHER_EXTENSIONS.iter().any(|other| extension == *other)
                || is_at_top && extension == "json" && is_of_a_run(path)
        };
        for file in files_under(root, Links::Followed, is_other) {
            hasher.update(digest_of(file.strip_prefix(root).unwrap_or(&file)));
            hasher.update(digest(&file));
        }
    }
    hex::encode(hasher.finalize())
}

fn helpers_hash(file: &Path, secrets: &Secrets) -> String {
    let is_secret = |path: &Path| {
        let found = path.symlink_metadata();
        found.is_ok_and(|found| found.is_symlink() || secrets.cover(path, &found))
    };
    let code_under = |path: &Path| {
        let mut files = files_under(path, Links::Kept, is_secret);
        files.retain(|file| is_code(file));
        files
    };
    let mut others = paths_in(file.parent().unwrap_or(file));
    others.retain(|path| {
        let holds_secrets = path.is_dir() && secrets.lie_under(path);
        path != file && !is_secret(path) && !holds_secrets && !is_copy_for_tests(path)
    });
    let mut named = BTreeSet::new();
    let mut unread = vec![file.to_owned()];
    while let Some(code) = unread.pop() {
        let mentions = Mentions::in_lines(&code, &IMPORTING);
        for path in others.iter().filter(|path| is_named(path, &mentions)) {
            if named.insert(path) {
                unread.extend(code_under(path));
            }
        }
    }
    let helpers: Vec<PathBuf> = named.iter().flat_map(|path| code_under(path)).collect();
    if helpers.is_empty() {
        return String::new();
    }
    let mut hasher = Sha256::new();
    for helper in helpers {
        let bytes = helper.metadata().map_or(0, |found| found.len());
        hasher.update(digest_of(helper.file_name().unwrap_or_default().as_ref()));
        hasher.update(if bytes <= HASHED_BYTES {
            digest(&helper)
        } else {
            Digest::default()
        });
        hasher.update(bytes.to_le_bytes());
    }
    hex::encode(hasher.finalize())
}

fn is_named(path: &Path, mentions: &Mentions) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let module = name.split('.').next().unwrap_or_default();
    let is_module = path.is_file() && is_code(path) || path.join("__init__.py").exists();
    let by_name = (path.is_file() || name == "lib") && mentions.files.contains(&*name);
    !is_hidden(&*name) && (by_name || is_module && mentions.modules.contains(module))
}

fn is_code(file: &Path) -> bool {
    has_any_extension(file, CODE) || file.extension().is_none() && is_executable(file)
}

/// Returns the files under `root` in order, without those that are hidden or `left_out`.
fn files_under(root: &Path, links: Links, left_out: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut listing = Listing::new(Bounds::WIDE);
    let left_out = |path: &Path| path.file_name().is_some_and(is_hidden) || left_out(path);
    // What cannot be listed makes the hash differ, which is all that can be said of it.
    let _ = listing.add_tree(root, Path::new("top"), links, &left_out);
    let files = listing
        .items
        .into_iter()
        .filter_map(|item| match item.shape {
            Shape::File(file, _) => Some(file),
            _ => None,
        });
    let mut files: Vec<PathBuf> = files.collect();
    files.sort();
    files
}

/// Returns the hash of a file. One that cannot be read counts as empty.
fn digest(file: &Path) -> Digest {
    let mut hasher = Sha256::new();
    let _ = File::open(file).and_then(|mut file| io::copy(&mut file, &mut hasher));
    hasher.finalize().into()
}
