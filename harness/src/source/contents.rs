//! The list of what is to be copied, which is checked before anything is written.

use std::fs::{self, Metadata};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::error::{Blame, Error, Result};
use crate::record::Reader;

/// What tools leave in a folder, and no strategy needs.
const PASSED_OVER: [&str; 7] = [
    "__MACOSX",
    ".DS_Store",
    ".git",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
];
/// Where a run on a cluster keeps its shards.
const SHARDS: &str = "xadmin-shards-";
const MAX_DEPTH: usize = 100;

/// The most that a snapshot may hold, once it is unpacked.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub megabytes: u64,
    /// Folders and links count too.
    pub files: usize,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds {
            megabytes: 256,
            files: 20_000,
        }
    }
}

/// `Source` is how a file's bytes are found again.
pub struct Item<Source> {
    pub path: PathBuf,
    pub shape: Shape<Source>,
}

pub enum Shape<Source> {
    Folder,
    Link(PathBuf),
    File(Source, Traits),
}

#[derive(Clone, Copy)]
pub struct Traits {
    pub bytes: u64,
    pub is_executable: bool,
    /// `make` goes by it.
    pub modified: Option<SystemTime>,
}

pub struct Contents<Source> {
    pub items: Vec<Item<Source>>,
    bytes: u64,
    pub bounds: Bounds,
}

impl<Source> Contents<Source> {
    pub fn new(bounds: Bounds) -> Contents<Source> {
        Contents {
            items: Vec::new(),
            bytes: 0,
            bounds,
        }
    }

    pub fn add(&mut self, path: PathBuf, shape: Shape<Source>) -> Result<()> {
        if path.as_os_str().is_empty() || is_passed_over(&path) {
            return Ok(());
        }
        let bytes = match &shape {
            Shape::File(_, traits) => self.bytes.saturating_add(traits.bytes),
            _ => self.bytes,
        };
        let megabytes = self.bounds.megabytes;
        let problem = if !stays_inside(&path) {
            format!("{path:?} would lie outside it")
        } else if path.iter().count() > MAX_DEPTH {
            format!("its folders nest deeper than the limit of {MAX_DEPTH}")
        } else if bytes > megabytes.saturating_mul(1 << 20) {
            format!("it is over the limit of {megabytes} MB")
        } else {
            self.bounds.check_count(self.items.len() + 1)?;
            self.items.push(Item { path, shape });
            self.bytes = bytes;
            return Ok(());
        };
        Err(Error::Input(problem))
    }

    /// If one folder holds everything, moves all up out of it, and returns its name.
    pub fn remove_wrapper(&mut self) -> Option<PathBuf> {
        let wrapper = PathBuf::from(self.items.first()?.path.iter().next()?);
        let is_wrapped = |item: &Item<Source>| {
            item.path.starts_with(&wrapper)
                && (item.path != wrapper || matches!(item.shape, Shape::Folder))
        };
        if !self.items.iter().all(is_wrapped) {
            return None;
        }
        self.items.retain(|item| item.path != wrapper);
        for item in &mut self.items {
            item.path = item.path.iter().skip(1).collect();
        }
        Some(wrapper)
    }
}

impl Contents<PathBuf> {
    /// All but the `hidden` paths. Links are not followed, and pipes, devices and records are left out.
    pub fn of_folder(root: &Path, hidden: &[PathBuf], bounds: Bounds) -> Result<Self> {
        let hidden = Vec::from_iter(hidden.iter().filter_map(|it| it.canonicalize().ok()));
        let within = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let walk = WalkDir::new(root).min_depth(1).into_iter();
        let wanted = walk.filter_entry(|entry| {
            !is_passed_over(entry.file_name().as_ref())
                && hidden.iter().all(|it| it != entry.path())
        });
        let mut contents = Contents::new(bounds);
        for entry in wanted {
            let entry = entry.map_err(|error| {
                let path = Path::new(".").join(within(error.path().unwrap_or(root)));
                let cause = error
                    .io_error()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                Error::input(format!("{} cannot be read: {cause}", path.display()))
            })?;
            let (path, real) = (within(entry.path()), entry.path());
            let unreadable = format!("{} cannot be read", path.display());
            let found = real.symlink_metadata().blame_input(&unreadable)?;
            let shape = if found.is_dir() {
                Shape::Folder
            } else if found.is_file() && !is_record(real) {
                Shape::File(real.to_owned(), Traits::of(&found))
            } else if found.is_symlink() {
                Shape::Link(fs::read_link(real).blame_input(&unreadable)?)
            } else {
                continue;
            };
            contents.add(path, shape)?;
        }
        Ok(contents)
    }

    pub fn of_files(files: &[(PathBuf, PathBuf)], bounds: Bounds) -> Result<Self> {
        let mut contents = Contents::new(bounds);
        for (name, file) in files {
            let found = file.metadata();
            let found = found.blame_input(format_args!("{} cannot be read", name.display()))?;
            if !found.is_file() {
                return Err(Error::input(format!("{} is not a file", name.display())));
            }
            contents.add(name.clone(), Shape::File(file.clone(), Traits::of(&found)))?;
        }
        Ok(contents)
    }
}

impl Bounds {
    pub(super) fn check_count(self, count: usize) -> Result<()> {
        if count > self.files {
            let most = self.files;
            return Err(Error::input(format!(
                "it is over the limit of {most} files"
            )));
        }
        Ok(())
    }
}

impl Traits {
    fn of(file: &Metadata) -> Traits {
        Traits {
            bytes: file.len(),
            is_executable: file.permissions().mode() & 0o111 != 0,
            modified: file.modified().ok(),
        }
    }
}

/// A record gives away its seed, and may be growing as another machine takes its copy.
fn is_record(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "jsonl") && Reader::open(file).is_ok()
}

pub fn is_passed_over(path: &Path) -> bool {
    let mut names = path.iter().filter_map(|name| name.to_str());
    names.any(|name| PASSED_OVER.contains(&name) || name.starts_with(SHARDS))
}

/// Whether `path` only goes down.
pub fn stays_inside(path: &Path) -> bool {
    (path.components()).all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
}
