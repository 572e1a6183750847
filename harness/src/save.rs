//! Writes files whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Blame, Result};

/// Makes the folder for a report and tries it, so that a long run does not end in a bad path.
pub fn prepare(path: &Path) -> Result<()> {
    let made = fs::create_dir_all(folder_of(path));
    made.blame_input(format_args!("cannot write {}", path.display()))?;
    check(path)
}

/// Whether [`write()`] could write there, given room on the disk.
pub fn check(path: &Path) -> Result<()> {
    let tried = if path.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else if is_special(path) {
        Ok(())
    } else {
        draft_beside(path).map(drop)
    };
    tried.blame_input(format_args!("cannot write {}", path.display()))
}

/// A link is followed, and the file keeps its permissions.
pub fn write(path: &Path, contents: &str) -> Result<()> {
    let saved = if is_special(path) {
        fs::write(path, contents)
    } else {
        replace(&path.canonicalize().unwrap_or(path.into()), contents)
    };
    saved.blame_machine(format_args!("cannot write {}", path.display()))
}

/// Such as `/dev/stdout`, which must not be replaced.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.is_file())
}

fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents.as_bytes())?;
    draft.as_file().sync_data()?;
    draft.persist(path)?;
    Ok(())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))
}

fn folder_of(path: &Path) -> &Path {
    (path.parent().filter(|&it| it != "")).unwrap_or(Path::new("."))
}
