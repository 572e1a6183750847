//! The folder that a marking writes to. It replaces only what the same marking wrote before, and
//! moves anything else that is in the way to `earlier/`.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::assignment::Assignment;
use super::cache;
use super::sheet::some_of;
use crate::error::{Blame, Error, Result};
use crate::process::os;
use crate::tournament::seeds;
use crate::{report, save};

const CACHE: &str = "cache";
const EARLIER: &str = "earlier";

/// The open folder, which no other marking can write to meanwhile.
pub struct OutFolder {
    path: PathBuf,
    /// What tells this marking from that of another assignment or another class.
    marking: String,
    /// The file that lists what has been written, a fingerprint to a line. It is also the lock.
    ledger: File,
    written: HashSet<String>,
    /// Where this run puts what is in the way, once there is any.
    aside: Option<PathBuf>,
    moved: Vec<String>,
}

impl OutFolder {
    /// Makes the folder if need be. `hand_ins` is the path of the class.
    pub fn open(path: &Path, assignment: &Assignment, hand_ins: &Path) -> Result<OutFolder> {
        let doing = format!("cannot write {}", path.display());
        let cache = OutFolder::cache_in(path)?;
        let ledger_path = cache.join("written");
        let ledger = os::open_private_file(&ledger_path).blame_input(&doing)?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = ledger.try_lock() {
            return Err(Error::input(format!(
                "another marking is writing to {}; wait for it, or give another --out",
                path.display()
            )));
        }
        let lines = fs::read_to_string(&ledger_path).unwrap_or_default();
        let real = |path: &Path| {
            path.canonicalize()
                .unwrap_or(path.into())
                .display()
                .to_string()
        };
        let names: Vec<&str> = assignment.parts.iter().map(|part| &*part.name).collect();
        Ok(OutFolder {
            path: path.to_owned(),
            marking: cache::digest(&json!([real(&assignment.path), real(hand_ins), names])),
            ledger,
            written: lines.lines().map(str::to_owned).collect(),
            aside: None,
            moved: Vec::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the cache of the folder at `path`, and makes it if need be. Any number of shards
    /// may use that at once.
    pub fn cache_in(path: &Path) -> Result<PathBuf> {
        let cache = path.join(CACHE);
        // The cache quotes hidden tests, and one that is there already may be open to other users.
        let made = os::make_private_folder(&cache).and_then(|()| os::set_mode(&cache, 0o700));
        made.blame_input(format_args!("cannot write {}", path.display()))?;
        Ok(cache)
    }

    /// Returns the assignment's secret seed, and the file of the folder at `path` that keeps it.
    pub fn seed_in(path: &Path, assignment: &Assignment) -> Result<(u64, PathBuf)> {
        let name = assignment.path.file_stem().unwrap_or_default();
        let file = path.join(save::file_name(&name.to_string_lossy(), "seed"));
        Ok((seeds::kept(&file)?, file))
    }

    /// Whether the file `name` holds just these bytes.
    pub fn has_contents(&self, name: &str, contents: &[u8]) -> bool {
        self.read(name).is_some_and(|old| old == contents)
    }

    /// Whether there is something at `name` that this marking did not write as it is.
    pub fn is_foreign(&self, name: &str) -> bool {
        match self.read(name) {
            Some(old) => !self.written.contains(&self.fingerprint(name, &old)),
            None => self.path.join(name).symlink_metadata().is_ok(),
        }
    }

    /// Writes a file whole. One that has not changed is left alone, so its date says what is new.
    pub fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        let is_current = self.has_contents(name, contents);
        if !is_current && self.is_foreign(name) {
            self.set_aside(name)?;
        }
        let path = self.path.join(name);
        let draft = self.path.join(CACHE).join("draft");
        let fingerprint = self.fingerprint(name, contents);
        let mut write = || -> io::Result<()> {
            // The ledger comes first, so that an interruption leaves no file of ours out of it.
            if self.written.insert(fingerprint.clone()) {
                self.ledger
                    .write_all(format!("\n{fingerprint}").as_bytes())?;
            }
            if is_current {
                return Ok(());
            }
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            fs::write(&draft, contents)?;
            File::open(&draft)?.sync_data()?;
            fs::rename(&draft, &path)
        };
        write().blame_machine(format_args!("cannot write {}", path.display()))
    }

    /// Moves the file `name`, if there is one, to this run's folder in `earlier/`.
    pub fn set_aside(&mut self, name: &str) -> Result<()> {
        let from = self.path.join(name);
        if from.symlink_metadata().is_err() {
            return Ok(());
        }
        let earlier = self.path.join(EARLIER);
        let mut numbered = (1_u64..).map(|number| earlier.join(number.to_string()));
        let unused = || numbered.find(|folder| !folder.exists()).unwrap_or_default();
        let to = self.aside.get_or_insert_with(unused).join(name);
        let moved = fs::create_dir_all(to.parent().unwrap_or(&earlier));
        let moved = moved.and_then(|()| fs::rename(&from, &to));
        moved.blame_machine(format_args!("cannot move {}", from.display()))?;
        self.moved.push(name.to_owned());
        Ok(())
    }

    /// Sets aside each page in `folder` that is not among the `current`, so that none is sent out.
    pub fn set_other_pages_aside(&mut self, folder: &str, current: &HashSet<String>) -> Result<()> {
        let files = self
            .path
            .join(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let mut others: Vec<String> = files
            .flat_map(|file| file.file_name().into_string())
            .collect();
        others.retain(|name| name.ends_with(".html") && !current.contains(name));
        others.sort();
        let mut others = others.iter();
        others.try_for_each(|name| self.set_aside(&format!("{folder}/{name}")))
    }

    /// Tells the user of what was set aside.
    pub fn close(self) {
        if let Some(aside) = &self.aside {
            let names: Vec<&str> = self.moved.iter().map(String::as_str).collect();
            report::note(&format!(
                "what was edited, or is left from another marking, is now in {}: {}",
                aside.display(),
                some_of(&names)
            ));
        }
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        // Reading a FIFO would wait for ever.
        let path = Some(self.path.join(name)).filter(|path| path.is_file())?;
        fs::read(path).ok()
    }

    fn fingerprint(&self, name: &str, contents: &[u8]) -> String {
        let contents = hex::encode(Sha256::digest(contents));
        cache::digest(&json!([self.marking, name, contents]))
    }
}
