//! The private folders in which children may write.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use nix::unistd::geteuid;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::guards::Guards;
use super::nobody;
use crate::error::{Blame, Result};
use crate::process::linux::own::OwnFile;
use crate::sync::lock;

pub fn make_scratch_root(sandboxed: bool) -> Result<TempDir> {
    let parent = std::env::temp_dir();
    let doing = format!(
        "cannot make a folder in {} (set TMPDIR to another)",
        parent.display()
    );
    let parent = parent.canonicalize().blame_machine(&doing)?;
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("xadmin-")
        .permissions(Permissions::from_mode(0o700));
    let root = builder.tempdir_in(parent).blame_machine(&doing)?;
    if sandboxed && Guards::here().runs_as_nobody {
        fs::set_permissions(&root, Permissions::from_mode(0o711)).blame_machine(doing)?;
    }
    Ok(root)
}

/// Folders that their children left empty. Using one again spares two writes to the disk's journal.
pub type SpareFolders = Arc<Mutex<Vec<PathBuf>>>;

/// One child's folder. On drop it is removed, or kept as a spare.
pub struct Scratch {
    path: PathBuf,
    spares: Option<SpareFolders>,
    is_borrowed: bool,
}

impl Scratch {
    pub fn new(root: &Path, spares: Option<&SpareFolders>) -> Result<Scratch> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let spare = spares
            .and_then(|spares| lock(spares).pop())
            .filter(|path| path.exists());
        let make = || -> Result<PathBuf> {
            let path = root.join(NEXT.fetch_add(1, Ordering::Relaxed).to_string());
            fs::create_dir(&path)
                .and_then(|()| nobody::hand_over(&path))
                .blame_machine(format_args!("cannot make {}", path.display()))?;
            Ok(path)
        };
        Ok(Scratch {
            path: spare.map_or_else(make, Ok)?,
            spares: spares.cloned(),
            is_borrowed: false,
        })
    }

    /// Returns a folder that its owner has made, and will remove.
    pub fn borrowed(path: &Path) -> Scratch {
        Scratch {
            path: path.to_owned(),
            spares: None,
            is_borrowed: true,
        }
    }

    /// Keeps the folder from becoming a spare, even if it is empty. A process that is still dying
    /// may yet write there.
    pub fn discard(&mut self) {
        self.spares = None;
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let is_empty =
            || fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none());
        match &self.spares {
            _ if self.is_borrowed => {}
            Some(spares) if is_empty() => lock(spares).push(std::mem::take(&mut self.path)),
            _ => remove_scratch(&self.path),
        }
    }
}

/// Makes the programs under `folder` executable, where the child that wrote them could not.
pub fn mark_executables(folder: &Path) {
    if !Guards::here().lacks_broker() {
        return;
    }
    let entries = WalkDir::new(folder).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let mut start = Vec::new();
        let _ = File::open(entry.path()).and_then(|file| file.take(4).read_to_end(&mut start));
        if start.starts_with(b"#!") || start == b"\x7fELF" {
            let _ = fs::set_permissions(entry.path(), Permissions::from_mode(0o755));
        }
    }
}

/// Removes a tree, even one with folders that we may not list or one made very deep on purpose.
pub fn remove_scratch(root: &Path) {
    if fs::remove_dir(root).is_ok() {
        return;
    }
    // Other children may run as the user that owns it, and must not lead root astray meanwhile.
    if geteuid().is_root() && lchown(root, Some(0), Some(0)).is_ok() {
        let _ = fs::set_permissions(root, Permissions::from_mode(0o700));
    }
    // Each folder is moved up beside the others, so that no path grows and nothing recurses.
    let mut pending = vec![root.to_owned()];
    let mut moved = 0u64;
    while let Some(folder) = pending.pop() {
        let entries: Vec<_> = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        for entry in entries {
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_file(path);
                continue;
            }
            if fs::remove_dir(&path).is_ok() {
                continue;
            }
            moved += 1;
            let place = root.join(format!(".removing-{}-{moved}", std::process::id()));
            let _ = OwnFile::open(&path, root, false).and_then(|own| own.unlock_folder());
            if fs::rename(&path, &place).is_ok() && fs::remove_file(&place).is_err() {
                pending.push(place);
            }
        }
        let _ = fs::remove_dir(&folder);
    }
    let _ = fs::remove_dir(root);
}
