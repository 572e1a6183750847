//! The list of what is to be copied, which is checked before anything is written.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use super::litter::{
    CACHE_MARK, ENVIRONMENT_MARKS, NODE_MODULES, SITE_PACKAGES, is_litter, is_only_an_environment,
};
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 100;
/// A source may hold this many times its limits, as long as the rest is left out.
const SLACK: u64 = 16;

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

impl Bounds {
    /// The bounds of what the user names one by one: a lone file with its data, a game, or tests.
    pub const WIDE: Bounds = Bounds {
        megabytes: 8192,
        files: 200_000,
    };

    pub(super) fn check(self, files: usize, bytes: u64) -> Result<()> {
        let limit = if bytes > self.megabytes.saturating_mul(1 << 20) {
            format!("{} MB", self.megabytes)
        } else if files > self.files {
            format!("{} files", self.files)
        } else {
            return Ok(());
        };
        Err(Error::input(format!("it is over the limit of {limit}")))
    }

    /// The same for a source from which nothing has been left out yet.
    pub(super) fn check_loosely(self, files: usize, bytes: u64) -> Result<()> {
        self.check(files / SLACK as usize, bytes / SLACK)
    }
}

/// One file, folder or link. `Place` is how a file's bytes are found again.
pub(super) struct Item<Place> {
    pub path: PathBuf,
    pub shape: Shape<Place>,
}

/// What an item is, with what is needed to make it.
pub(super) enum Shape<Place> {
    Folder,
    Link(PathBuf),
    File(Place, Attributes),
}

/// What a copy keeps of a file besides its bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes {
    pub bytes: u64,
    pub is_executable: bool,
    /// `make` goes by this time.
    pub modified: Option<SystemTime>,
}

/// The items of one source, which are held to its bounds.
pub(super) struct Listing<Place> {
    pub items: Vec<Item<Place>>,
    pub bounds: Bounds,
}

impl<Place> Listing<Place> {
    pub fn new(bounds: Bounds) -> Listing<Place> {
        Listing {
            items: Vec::new(),
            bounds,
        }
    }

    /// Adds an item, unless it is litter. A path that could not be written safely is an error.
    pub fn add(&mut self, path: PathBuf, shape: Shape<Place>) -> Result<()> {
        if path == Path::new("") || path.iter().any(is_litter) {
            return Ok(());
        }
        if !stays_inside(&path) {
            return Err(Error::input(format!("{path:?} would lie outside it")));
        }
        if path.iter().count() > MAX_DEPTH {
            return Err(Error::input(format!(
                "its folders nest deeper than the limit of {MAX_DEPTH}"
            )));
        }
        self.items.push(Item { path, shape });
        self.bounds.check_loosely(self.items.len(), 0)
    }

    /// Leaves out Python environments, and holds the rest to the bounds. If that is too much, it
    /// also leaves out the folders that a tool can make again, and returns their paths.
    pub fn fit(&mut self) -> Result<Vec<PathBuf>> {
        self.remove(&self.environments());
        if self.check().is_ok() {
            return Ok(Vec::new());
        }
        let mut generated = self.folders_with(&[CACHE_MARK]);
        generated.extend(self.items.iter().filter_map(|item| {
            let packages = item.path.ancestors();
            let outermost = packages
                .filter(|above| above.ends_with(NODE_MODULES) || above.ends_with(SITE_PACKAGES))
                .last();
            outermost.map(Path::to_owned)
        }));
        self.remove(&generated);
        self.check()?;
        Ok(generated.into_iter().collect())
    }

    /// Writes each accent as one character, as source code does and macOS does not.
    pub fn compose_accents(&mut self) {
        let mut taken: HashSet<PathBuf> = self.items.iter().map(|item| item.path.clone()).collect();
        for item in &mut self.items {
            if let Shape::Link(target) = &mut item.shape {
                *target = composed(target);
            }
            let path = composed(&item.path);
            if taken.insert(path.clone()) {
                item.path = path;
            }
        }
    }

    /// Moves everything up out of the one folder that holds it all, if there is one, and returns
    /// its name.
    pub fn remove_wrapper(&mut self) -> Option<PathBuf> {
        let wrapper = PathBuf::from(self.items.first()?.path.iter().next()?);
        let is_wrapped = |item: &Item<Place>| {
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

    fn check(&self) -> Result<()> {
        let sizes = self.items.iter().map(|item| match item.shape {
            Shape::File(_, attributes) => attributes.bytes,
            _ => 0,
        });
        let bytes = sizes.fold(0, u64::saturating_add);
        self.bounds.check(self.items.len(), bytes)
    }

    /// Returns the folders that are Python environments, and hold no work besides.
    fn environments(&self) -> BTreeSet<PathBuf> {
        let mut marked = self.folders_with(&ENVIRONMENT_MARKS);
        let mut contents: HashMap<&Path, HashSet<&OsStr>> = HashMap::new();
        for path in self.items.iter().flat_map(|item| item.path.ancestors()) {
            if let Some((folder, name)) = path.parent().zip(path.file_name())
                && marked.contains(folder)
            {
                contents.entry(folder).or_default().insert(name);
            }
        }
        marked.retain(|folder| is_only_an_environment(contents[folder.as_path()].iter().copied()));
        marked
    }

    /// Returns the folders, below the top, that hold something of one of these names.
    fn folders_with(&self, marks: &[&str]) -> BTreeSet<PathBuf> {
        let paths = self.items.iter().flat_map(|item| item.path.ancestors());
        paths
            .filter(|path| marks.iter().any(|mark| path.ends_with(mark)))
            .filter_map(Path::parent)
            .filter(|&folder| folder != Path::new(""))
            .map(Path::to_owned)
            .collect()
    }

    fn remove(&mut self, folders: &BTreeSet<PathBuf>) {
        self.items
            .retain(|item| !item.path.ancestors().any(|above| folders.contains(above)));
    }
}

pub(super) fn composed(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if !text.is_ascii() => text.nfc().collect::<String>().into(),
        _ => path.to_owned(),
    }
}

/// Whether `path` only goes down.
pub(super) fn stays_inside(path: &Path) -> bool {
    let mut steps = path.components();
    steps.all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
}
