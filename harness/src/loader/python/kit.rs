//! The folder that a game shares with its players.

use std::path::PathBuf;
use std::sync::Arc;

/// These tell a module nothing of the game, the player or the time. A launcher itself checks that
/// `random` and NumPy's generator are left alone.
const PURE_MODULES: &str = "__future__ abc array bisect collections copy dataclasses decimal enum \
    fractions functools heapq itertools json kit math numpy operator random re statistics string \
    textwrap types typing";

pub struct Kit {
    pub folder: PathBuf,
}

impl Kit {
    pub fn at(folder: PathBuf) -> Arc<Kit> {
        Arc::new(Kit { folder })
    }
}

/// Whether a kit that imports this from outside itself still loads in the same way in every game.
pub fn is_pure_import(name: &str) -> bool {
    let package = name.split('.').next();
    let mut pure_modules = PURE_MODULES.split_whitespace();
    pure_modules.any(|pure| Some(pure) == package)
}
