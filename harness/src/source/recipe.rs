//! What is asked of a source: which files it must have, and how it is built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::Bounds;
use super::snapshot::Snapshot;

/// Somebody's work, where it lies.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, a folder or an archive.
    Path(PathBuf),
    /// Files, each given as the name that it is to have, and where it is now.
    Loose(Vec<(PathBuf, PathBuf)>),
    /// A file or an archive that is in memory.
    Bytes { name: String, bytes: Vec<u8> },
}

/// How to open one source.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The entry of each player that it must hold. `None` stands for whichever file is a player.
    pub players: Vec<Option<String>>,
    /// Whether the game has an adapter, so that a player in Python needs no class `Player`.
    pub is_adapted: bool,
    /// The kit of such a game. A hand-in's copy of one of its packages cannot hold the work.
    pub kit: Option<PathBuf>,
    /// The other files that will be run.
    pub files: Vec<String>,
    /// A shell command.
    pub build: Option<String>,
    /// The shell commands that will be run after the build.
    pub scripts: Vec<String>,
    /// The staff's files, which are laid over it before its build.
    pub overlay: Option<Arc<Snapshot>>,
    pub bounds: Bounds,
    /// Absolute paths within a folder that are not to be copied, such as a rival's.
    pub left_out: Vec<PathBuf>,
}

impl Recipe {
    pub fn of_player(entry: Option<&str>, build: Option<&str>) -> Recipe {
        Recipe {
            players: vec![entry.map(str::to_owned)],
            build: build.map(str::to_owned),
            ..Recipe::default()
        }
    }

    /// Returns the files that it names outright, and that the overlay does not supply.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.iter().chain(self.players.iter().flatten());
        let names = names.map(String::as_str);
        names.filter(|name| !self.supplies(name.as_ref()))
    }

    /// Returns its shell commands, whose words may name its files.
    pub(super) fn commands(&self) -> impl Iterator<Item = &String> {
        self.build.iter().chain(&self.scripts)
    }

    pub(super) fn supplies(&self, path: &Path) -> bool {
        let mut overlay = self.overlay.iter();
        overlay.any(|overlay| overlay.folder().join(path).is_file())
    }
}
