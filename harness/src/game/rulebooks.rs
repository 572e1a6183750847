//! The list of the games that are compiled in.

use xadmin_game::Rulebook;
use xadmin_melburnia::Melburnia;
use xadmin_tsuro::Tsuro;

/// Every compiled-in game. The first is the default.
pub const GAMES: [&dyn Rulebook; 2] = [&Tsuro, &Melburnia];

/// Returns the compiled-in game of this name.
pub fn rulebook(name: &str) -> Option<&'static dyn Rulebook> {
    GAMES.into_iter().find(|game| game.name() == name)
}
