//! One hash for an interpreter and what is installed for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::interpreter::Interpreter;

/// Outside a package, only files of these kinds can change what an import does.
const CODE_EXTENSIONS: [&str; 5] = ["py", "so", "pth", "zip", "egg"];

/// Hashes the name, size and time of each file that could be imported. `secrets` are left out,
/// since no player can read them and a marking writes to some. With `only`, it leaves out every
/// package that has none of those modules.
pub fn identity(
    interpreter: &Interpreter,
    secrets: &[PathBuf],
    only: Option<&BTreeSet<String>>,
) -> String {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let has = |module: &String| module.split('.').next() == name.split('.').next();
        entry.depth() != 1 || only.is_none_or(|modules| modules.iter().any(has))
    };
    let secrets: Vec<PathBuf> = secrets
        .iter()
        .flat_map(|path| path.canonicalize())
        .collect();
    let mut hasher = Sha256::new();
    hasher.update(&interpreter.build);
    let folders = interpreter.path.iter().flat_map(|path| path.canonicalize());
    // The build stands for the standard library.
    for top in folders.filter(|folder| !folder.join("os.py").is_file()) {
        let may_be_imported = |entry: &DirEntry| {
            let is_secret = secrets.iter().any(|secret| secret == entry.path());
            !is_secret && is_wanted(entry) && (entry.depth() == 0 || !is_passed_over(entry))
        };
        let walk = WalkDir::new(&top).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(may_be_imported).flatten() {
            if let Ok(found) = entry.metadata()
                && found.is_file()
                && (is_code(entry.path()) || is_in_a_package(entry.path(), &top))
            {
                let stamp = (entry.path(), found.len(), found.modified().ok());
                hasher.update(format!("{stamp:?}"));
            }
        }
    }
    hex::encode(hasher.finalize())
}

/// Whether this is a folder that no import can name, or one that Python fills by itself.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.file_type().is_dir() && (name == "__pycache__" || name.contains(['.', ' ']))
}

fn is_code(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    CODE_EXTENSIONS.iter().any(|code| extension == *code)
}

fn is_in_a_package(file: &Path, top: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != top);
    folders.any(|folder| folder.join("__init__.py").is_file())
}
