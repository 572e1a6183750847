//! The one list of what tools and desktops leave among people's files, and of what is only for
//! reading.

use std::ffi::OsStr;
use std::path::Path;

/// The names of what no program needs, and so no copy has.
const LITTER: [&str; 14] = [
    ".DS_Store",
    ".git",
    ".hg",
    ".idea",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".svn",
    ".vscode",
    "Thumbs.db",
    "__MACOSX",
    "__pycache__",
    "desktop.ini",
];
/// How the names begin of macOS's resource forks, and of the folders of a run on a cluster.
const LITTER_PREFIXES: [&str; 2] = ["._", "xadmin-shards-"];
/// A folder that holds one of these is a Python environment, which works only where it was made.
pub(super) const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", CONDA_MARK];
const CONDA_MARK: &str = "conda-meta";
/// What a virtual environment holds at its top, on any system.
const VENV_PARTS: &str =
    "bin CACHEDIR.TAG etc include lib lib64 local man pip-selfcheck.json pyvenv.cfg Scripts share";
/// Python installs packages in a folder of this name.
pub(super) const SITE_PACKAGES: &str = "site-packages";
pub(super) const NODE_MODULES: &str = "node_modules";
/// Cargo builds in this folder.
pub(super) const BUILT: &str = "target";
/// Cargo's `target`, among others, holds this file.
pub(super) const CACHE_MARK: &str = "CACHEDIR.TAG";

const DOCUMENT_EXTENSIONS: &str = "bib bmp doc docx gif heic htm html jpeg jpg key markdown md mov \
    mp4 odp ods odt pages pdf png ppt pptx rst rtf svg tex txt webp xls xlsx";
const DOCUMENT_NAMES: [&str; 6] = [
    "authors",
    "changelog",
    "copying",
    "licence",
    "license",
    "readme",
];

/// Whether a file or folder of this name is left out of every copy.
pub fn is_litter(name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref().to_string_lossy();
    let has_prefix = |prefix: &&str| name.starts_with(prefix);
    LITTER.contains(&&*name) || LITTER_PREFIXES.iter().any(has_prefix)
}

pub fn is_hidden(name: impl AsRef<OsStr>) -> bool {
    name.as_ref().as_encoded_bytes().starts_with(b".")
}

/// Whether a file looks like a README, a report or a picture. It is copied all the same, since a
/// program may read it, but it says nothing of where the work is.
pub fn is_document(file: &Path) -> bool {
    let is = |found: &OsStr, known: &str| found.eq_ignore_ascii_case(known);
    match (file.extension(), file.file_name()) {
        (Some(extension), _) => DOCUMENT_EXTENSIONS
            .split_whitespace()
            .any(|known| is(extension, known)),
        (None, Some(name)) => DOCUMENT_NAMES.iter().any(|known| is(name, known)),
        (None, None) => false,
    }
}

pub(super) fn is_environment(folder: &Path) -> bool {
    let mut marks = ENVIRONMENT_MARKS.iter();
    marks.any(|mark| folder.join(mark).exists())
}

/// Whether a folder with these names in it is an environment and no more. After `python3 -m venv .`
/// it is a student's project too, and must be kept.
pub(super) fn is_only_an_environment<'a>(names: impl Iterator<Item = &'a OsStr>) -> bool {
    let names: Vec<&OsStr> = names.collect();
    let is_usual = |name: &&OsStr| {
        let is_part = VENV_PARTS
            .split(' ')
            .any(|part| name.eq_ignore_ascii_case(part));
        is_part || is_hidden(name) || is_litter(name) || is_document(name.as_ref())
    };
    names.iter().any(|name| *name == CONDA_MARK) || names.iter().all(is_usual)
}

/// Whether this is the copy of our Python package that `xadmin new` puts in a project. The host has
/// its own, so the copy is no part of what plays.
pub fn is_copy_for_tests(path: &Path) -> bool {
    path.ends_with("xadmin") && path.join("project.json").exists()
}
