//! The ways in which a file can be run.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::process::is_executable;

/// The file that makes a folder a Python package.
pub(super) const INIT_FILE: &str = "__init__.py";

/// The kind of a strategy, which decides how it is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Library,
    Python,
    Program,
    /// The `random` of a game that lists its moves.
    #[serde(rename = "built-in")]
    BuiltIn,
}

impl Kind {
    /// Returns how the file at `path` would be loaded, if it can be.
    pub fn of(path: &Path) -> Option<Kind> {
        Kind::by_extension(path).or_else(|| is_executable(path).then_some(Kind::Program))
    }

    pub fn by_extension(path: &Path) -> Option<Kind> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let unversioned =
            name.trim_end_matches(|letter: char| letter == '.' || letter.is_ascii_digit());
        if name.ends_with(".py") {
            Some(Kind::Python)
        } else {
            [".so", ".dylib", ".dll"]
                .iter()
                .any(|end| unversioned.ends_with(end))
                .then_some(Kind::Library)
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Library => "library",
            Kind::Python => "python",
            Kind::Program => "program",
            Kind::BuiltIn => "built-in",
        }
    }
}

/// Whether the file starts with `#!`.
pub fn has_shebang(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok()
        && start == *b"#!"
}

/// Whether these first bytes are `#!`, or those of an ELF program and not of an object file.
pub(super) fn starts_as_a_program(start: &[u8]) -> bool {
    start.starts_with(b"#!")
        || start.starts_with(b"\x7fELF") && matches!(start.get(16), Some(2 | 3))
}

/// Whether a file is a program. A Windows disk makes every file executable, so the start of the
/// file counts too.
pub fn is_program(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(18).read_to_end(&mut start));
    read.is_ok() && is_executable(file) && starts_as_a_program(&start)
}
