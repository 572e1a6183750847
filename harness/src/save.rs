//! Writes files whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::error::{Blame, Result};
use crate::text;

const MOST_NAME_BYTES: usize = 255;

/// Returns `NAME.EXTENSION`. A name that no file can have is shortened, and kept distinct by its
/// hash.
pub fn file_name(name: &str, extension: &str) -> String {
    let is_unfit = |letter: char| letter == '/' || letter.is_control();
    let plain = format!("{name}.{extension}");
    if plain.len() <= MOST_NAME_BYTES && !name.contains(is_unfit) {
        return plain;
    }
    let start = text::clip(&name.replace(is_unfit, "_"), 40);
    format!(
        "{start}-{}.{extension}",
        hex::encode(&Sha256::digest(name)[..4])
    )
}

/// Makes the folder for a report and tries it, so that a long run does not end in a bad path.
pub fn prepare(path: &Path) -> Result<()> {
    let made = fs::create_dir_all(folder_of(path));
    made.blame_input(format_args!("cannot write {}", path.display()))?;
    check(path)
}

/// Fails if [`write()`] could not write there, even with room on the disk.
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

/// Replaces the file in one step. A link is followed, and the file keeps its permissions.
pub fn write(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let contents = contents.as_ref();
    let saved = if is_special(path) {
        fs::write(path, contents)
    } else {
        replace(&path.canonicalize().unwrap_or(path.into()), contents)
    };
    saved.blame_machine(format_args!("cannot write {}", path.display()))
}

/// Whether it is something other than a file, such as `/dev/stdout`, and so must not be replaced.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.is_file())
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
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
    path.parent()
        .filter(|&parent| parent != "")
        .unwrap_or(Path::new("."))
}
