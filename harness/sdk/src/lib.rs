//! Write an xadmin strategy or game in Rust: implement a trait, and export it from a `cdylib`.
//!
//! A strategy for [`tsuro`] or [`melburnia`] has that game's own types, and one for any other game
//! is [`general`]. The rules of a new game are a [`game::Game`].
//!
//! ```
//! use xadmin_sdk::Setup;
//! use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};
//!
//! struct Careful;
//!
//! impl Strategy for Careful {
//!     fn new(_: &Setup) -> Self {
//!         Careful
//!     }
//!
//!     fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
//!         let position = board.starts().next().expect("the rim has room for five");
//!         Start { tile: hand[0].unrotated(), position }
//!     }
//!
//!     fn take_turn(&mut self, turn: &Turn) -> Tile {
//!         turn.legal_moves().next().unwrap_or(turn.hand()[0].unrotated())
//!     }
//! }
//!
//! xadmin_sdk::export_tsuro!(Careful);
//! ```

pub mod abi;
mod bank;
#[doc(hidden)]
pub mod export;
pub mod game;
pub mod general;
pub mod melburnia;
mod panics;
mod setup;
pub mod tsuro;

pub use bank::{bank, split_bank};
pub use serde_json::{Value, json};
pub use setup::Setup;
pub use xadmin_game::{Options, Rng};
pub use {serde, serde_json};
