//! A temporary folder that no child can read unless it is granted.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::writer::make_folder;
use crate::error::{Blame, Result};
use crate::process::{Supervisor, os, remove_scratch};

/// The folder is removed when this is dropped.
#[derive(Debug)]
pub struct PrivateFolder(PathBuf);

/// Returns the folder that holds every private folder, and makes it if need be. Nobody else may
/// list it.
pub(super) fn copies_in(supervisor: &Supervisor) -> Result<PathBuf> {
    let folder = supervisor.folder().join("copies");
    match fs::create_dir(&folder) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        made => made.and_then(|()| os::set_mode(&folder, 0o711)),
    }
    .blame_machine(format_args!("cannot make {}", folder.display()))?;
    Ok(folder)
}

impl PrivateFolder {
    pub fn new(supervisor: &Supervisor) -> Result<PrivateFolder> {
        let parent = copies_in(supervisor)?;
        let doing = format!("cannot make a folder in {}", parent.display());
        let made = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .tempdir_in(&parent);
        let folder = PrivateFolder(made.blame_machine(&doing)?.keep());
        os::set_mode(&folder.0, 0o755).blame_machine(doing)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Puts a new and empty folder in its place, in which no earlier child has any rights.
    pub fn renew(&self) -> Result<()> {
        remove_scratch(&self.0);
        make_folder(&self.0).blame_machine(format_args!("cannot make {}", self.0.display()))
    }

    /// Returns `text` without this folder's path, which differs from run to run.
    pub fn shorten(&self, text: &str) -> String {
        shorten(text, &self.0)
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        remove_scratch(&self.0);
    }
}

/// Returns `text` as it would be if `folder` were written as the working directory.
pub fn shorten(text: &str, folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    text.replace(&format!("{folder}/"), "")
        .replace(&*folder, ".")
}
