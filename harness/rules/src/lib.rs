//! The games that are compiled into xadmin. Each has a crate of its own under `plugins/`.

pub use xadmin_game::*;
pub use xadmin_melburnia as melburnia;
pub use xadmin_tsuro as tsuro;

/// Every compiled-in game. The first is the default.
pub const GAMES: [&dyn Rulebook; 2] = [&tsuro::Tsuro, &melburnia::Melburnia];

/// The compiled-in game of this name.
pub fn rulebook(name: &str) -> Option<&'static dyn Rulebook> {
    GAMES.into_iter().find(|game| game.name() == name)
}
