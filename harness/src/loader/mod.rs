//! From a name to a running player or game. `loader.md` is the tour.
//!
//! A [`Finder`] turns a name into a [`Strategy`], a [`Lineup`] starts strategies as players, and
//! [`Games`] does both for a game. All of them work through one [`Loader`].

mod bundled;
mod context;
mod find;
mod game;
mod home;
mod hosted;
mod house;
#[allow(unsafe_code, reason = "it loads and calls libraries")]
mod library;
mod lineup;
mod location;
mod names;
mod player;
mod python;
mod search;
mod spares;
mod spawner;
mod strategy;
mod surroundings;

pub use bundled::{BUNDLED, Bundled};
pub use context::{Loader, Settings};
pub use find::{Finder, Found, PLAYABLE, Remark, plugin_folders};
pub use game::{GameFile, Games, Missing};
pub use hosted::Hosted;
pub use house::{house_players, open_house, open_usual_house_player, usual_house_player};
pub use lineup::Lineup;
pub use location::{Location, open_together};
pub use names::{plugin_files, stem};
pub use player::{Failure, Introduction, LoadTrouble, Player, Response, Roster, Setup, TimeLimit};
pub use python::{BROKEN_ADAPTER, HOST as PYTHON_SOURCES, calls as python_calls};
pub use search::Search;
pub use strategy::{Strategy, recipe_for};

/// Becomes the warden, and never returns, if this process was started as one. Call it first in
/// `main`.
pub fn serve_if_launcher() {
    crate::process::serve_if_warden(library::host);
}
