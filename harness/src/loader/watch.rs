//! Notices a change to files that are played where they lie, so that no run mixes two versions.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::sync::lock;

/// A larger file is known by its stamp alone, and its size stands for it in a hash.
const HASHED_BYTES: u64 = 4 << 20;
/// A group of more files than this is looked at only now and then, unless a player has failed.
const QUICK_FILES: usize = 100;
const SLOW_INTERVAL: Duration = Duration::from_millis(500);

/// A file, or the files of one folder. Several strategies may share it.
#[derive(Debug)]
pub struct Group {
    files: Vec<Watched>,
    looked: Mutex<Instant>,
}

#[derive(Debug)]
struct Watched {
    path: PathBuf,
    digest: Option<[u8; 32]>,
    stamp: Mutex<Option<Stamp>>,
}

/// No program can change a file's bytes and keep its time of change.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    inode: u64,
    bytes: u64,
    mode: u32,
    changed: (i64, i64),
}

#[derive(Clone, Debug, Default)]
pub struct Watch(pub Vec<Arc<Group>>);

impl Watch {
    /// An error if a file is not as it was. Only a `thorough` look is sure to take in every file.
    pub fn confirm(&self, thorough: bool) -> Result<()> {
        let due = self.0.iter().filter(|group| thorough || group.is_due());
        let Some(file) = due.flat_map(|it| &it.files).find(|it| it.has_changed()) else {
            return Ok(());
        };
        Err(Error::input(format!(
            "{} has changed since the run began, so the run stops, and no game with the new version \
             counts. A strategy that is named by its folder is copied first, and may be edited freely",
            file.path.display()
        )))
    }

    /// SHA-256, in hexadecimal, of the `wanted` files' names and bytes. Empty if there are none.
    pub fn hash(&self, wanted: fn(&Path) -> bool) -> String {
        let files = self.0.iter().flat_map(|group| &group.files);
        let files = Vec::from_iter(files.filter(|it| wanted(&it.path)));
        let mut hasher = Sha256::new();
        for file in &files {
            let name = file.path.file_name().unwrap_or_default();
            hasher.update(Sha256::digest(name.as_encoded_bytes()));
            hasher.update(file.digest.unwrap_or_default());
            hasher.update(lock(&file.stamp).map_or(0, |it| it.bytes).to_le_bytes());
        }
        match files.is_empty() {
            true => String::new(),
            false => hex::encode(hasher.finalize()),
        }
    }
}

impl Group {
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Arc<Group> {
        let watched = |path: PathBuf| Watched {
            stamp: Mutex::new(stamp(&path)),
            digest: digest(&path),
            path,
        };
        Arc::new(Group {
            files: files.into_iter().map(watched).collect(),
            looked: Mutex::new(Instant::now()),
        })
    }

    fn is_due(&self) -> bool {
        let mut looked = lock(&self.looked);
        let is_due = self.files.len() <= QUICK_FILES || looked.elapsed() >= SLOW_INTERVAL;
        if is_due {
            *looked = Instant::now();
        }
        is_due
    }
}

impl Watched {
    fn has_changed(&self) -> bool {
        let now = stamp(&self.path);
        let before = *lock(&self.stamp);
        if now == before {
            return false;
        }
        // Saving a file again, or touching it, changes nothing.
        let is_same = self.digest.is_some()
            && now.map(|it| it.mode) == before.map(|it| it.mode)
            && digest(&self.path) == self.digest;
        if is_same {
            *lock(&self.stamp) = now;
        }
        !is_same
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok()?;
    Some(Stamp {
        inode: file.ino(),
        bytes: file.len(),
        mode: file.mode(),
        changed: (file.ctime(), file.ctime_nsec()),
    })
}

fn digest(path: &Path) -> Option<[u8; 32]> {
    let found = path.metadata().ok();
    found.filter(|it| it.is_file() && it.len() <= HASHED_BYTES)?;
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path).ok()?, &mut hasher).ok()?;
    Some(hasher.finalize().into())
}
