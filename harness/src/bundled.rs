//! The games that come inside the binary: each folder of `plugins/`, as it is in the source.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

pub static PLUGINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/plugins");

/// A file's path within some folder, and what it holds.
pub type File = (&'static Path, &'static [u8]);

/// Returns the names of the bundled games, sorted.
pub fn games() -> impl Iterator<Item = &'static str> {
    PLUGINS.dirs().filter_map(|game| game.path().to_str())
}

/// Returns every file under a folder of `plugins/`, such as `GAME/template`. A missing folder has
/// none.
pub fn files(folder: impl AsRef<Path>) -> Vec<File> {
    PLUGINS.get_dir(folder).map(files_of).unwrap_or_default()
}

/// Returns every file under `folder`, but for what tools have left in the checkout.
pub fn files_of(folder: &'static Dir) -> Vec<File> {
    let mut files = Vec::new();
    let mut unvisited: Vec<_> = folder.entries().iter().collect();
    while let Some(entry) = unvisited.pop() {
        match entry {
            DirEntry::Dir(inner) if is_leftover(inner.path().file_name()) => {}
            DirEntry::Dir(inner) => unvisited.extend(inner.entries()),
            DirEntry::File(file) => {
                let path = file.path().strip_prefix(folder.path());
                files.extend(path.map(|path| (path, file.contents())));
            }
        }
    }
    files.sort_unstable();
    files
}

/// Whether a folder of this name is one that tools make.
pub fn is_leftover(folder: Option<&OsStr>) -> bool {
    folder.is_some_and(|name| name == "__pycache__" || name == "target")
}

/// Writes `files` under `folder`.
pub fn unpack(files: &[(&Path, &[u8])], folder: &Path) -> io::Result<()> {
    files.iter().try_for_each(|(path, bytes)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)
    })
}
