//! The private folders in which children may write.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempDir;

use crate::error::{Blame, Result};

pub fn make_scratch_root() -> Result<TempDir> {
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
    builder.tempdir_in(parent).blame_machine(doing)
}

/// One child's folder, removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(root: &Path) -> Result<Scratch> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let path = root.join(NEXT.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path).blame_machine(format_args!("cannot make {}", path.display()))?;
        Ok(Scratch(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_scratch(&self.0);
    }
}

/// Removes a tree, even one with folders that we may not list or one made very deep on purpose.
pub fn remove_scratch(root: &Path) {
    if fs::remove_dir(root).is_ok() {
        return;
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
            moved += 1;
            let place = root.join(format!(".removing-{}-{moved}", std::process::id()));
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            if fs::rename(&path, &place).is_ok() {
                pending.push(place);
            }
        }
        let _ = fs::remove_dir(&folder);
    }
    let _ = fs::remove_dir(root);
}
