//! Where names and paths are looked for.

use std::path::{Path, PathBuf};

use crate::game::Rules;
use crate::source::unix_path;

/// Where strategies and games are looked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// A relative path is tried here first, and then in the working directory.
    pub folder: PathBuf,
    /// For bare names, in order.
    pub plugins: Vec<PathBuf>,
    /// One of `plugins`, whose files cannot hide a house player.
    pub last_resort: Option<PathBuf>,
    /// Whether a missing `.py` or library path may be resolved by its stem.
    pub by_name: bool,
    /// Whether a bundled game gives each seat to an entrant of its own, even if it has sides.
    pub ignores_sides: bool,
}

impl Search {
    /// Returns the same for a record or a contest that began under the `stored` rules, which may be
    /// from before their game had sides.
    pub fn continuing(&self, stored: &Rules) -> Search {
        Search {
            ignores_sides: stored.team_size() == 1,
            ..self.clone()
        }
    }

    /// The same, with relative paths tried in `folder` first.
    pub fn from(&self, folder: &Path) -> Search {
        Search {
            folder: folder.to_owned(),
            ..self.clone()
        }
    }

    /// Returns what `written` names, if it is a path.
    pub fn existing(&self, written: &str) -> Option<PathBuf> {
        let paths = [PathBuf::from(written), unix_path(written)];
        let candidates = paths
            .into_iter()
            .flat_map(|path| [self.folder.join(&path), path]);
        candidates
            .filter(|_| !written.is_empty())
            .find(|path| path.exists())
    }
}
