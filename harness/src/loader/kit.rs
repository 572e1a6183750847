//! The folder that a game shares with its players.

use std::path::PathBuf;
use std::sync::Arc;

use super::held::{module_names, paths_in};

/// These tell a module nothing of the game, the player or the time. A launcher itself checks that
/// `random` and NumPy's generator are left alone.
const PURE_MODULES: &str = "__future__ abc array bisect collections copy dataclasses decimal enum \
    fractions functools heapq itertools json kit math numpy operator random re statistics string \
    textwrap types typing";
/// Files, output and generators belong to one game.
const IMPURE_CALLS: [&str; 6] = [
    "open(",
    "print(",
    "Random(",
    "RandomState(",
    "default_rng(",
    "__import__(",
];

pub(super) struct Kit {
    pub folder: PathBuf,
    pub modules: Vec<String>,
}

impl Kit {
    pub fn at(folder: PathBuf) -> Arc<Kit> {
        let modules = module_names(paths_in(&folder));
        Arc::new(Kit { folder, modules })
    }
}

/// Whether a file of a kit loads in the same way in every game, as far as its own calls go.
pub(super) fn is_pure_source(source: &str) -> bool {
    !IMPURE_CALLS.iter().any(|call| source.contains(call))
}

/// The same for an import that it makes from outside the kit.
pub(super) fn is_pure_import(name: &str) -> bool {
    let package = name.split('.').next();
    (PURE_MODULES.split_whitespace()).any(|pure| Some(pure) == package)
}
