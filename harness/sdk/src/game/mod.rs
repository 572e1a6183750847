//! Write a game in Rust: implement [`Game`], and export it from a `cdylib` as `game.so`.
//!
//! ```
//! use xadmin_sdk::Setup;
//! use xadmin_sdk::game::{Description, Game, Illegal, Seat, Start};
//!
//! struct Nim {
//!     left: u32,
//!     turn: Seat,
//! }
//!
//! impl Game for Nim {
//!     type View = u32;
//!     type Move = u32;
//!
//!     fn describe(_: &Setup) -> Description<Self> {
//!         Description::new(2..=2).option("stones", 21).legal(Nim::legal)
//!     }
//!
//!     fn new(start: &Start) -> Result<Self, Illegal> {
//!         Ok(Nim { left: start.option("stones")?, turn: 0 })
//!     }
//!
//!     fn to_move(&self) -> Vec<Seat> {
//!         if self.left > 0 { vec![self.turn] } else { vec![] }
//!     }
//!
//!     fn view(&self, _: Seat) -> u32 {
//!         self.left
//!     }
//!
//!     fn play(&mut self, seat: Seat, taken: u32) -> Result<(), Illegal> {
//!         (self.left, self.turn) = (self.left - taken, 1 - seat);
//!         Ok(())
//!     }
//!
//!     fn scores(&self) -> Vec<f64> {
//!         (0..2).map(|seat| f64::from(seat != self.turn)).collect()
//!     }
//! }
//!
//! impl Nim {
//!     fn legal(&self, _: Seat) -> Vec<u32> {
//!         (1..=self.left.min(3)).collect()
//!     }
//! }
//!
//! xadmin_sdk::export_game!(Nim);
//! ```

mod description;
mod protocol;

use std::fmt;

pub use description::Description;
#[doc(hidden)]
pub use protocol::Exported;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use xadmin_game::Seat;
use xadmin_game::words::show;

use crate::{Options, Setup};

/// The rules of a game. One process serves many games, and each has a new value.
///
/// What is optional, such as listing the legal moves or drawing, is named in the [`Description`].
/// A panic is reported as the game's bug, with its file and line, and costs no player anything.
pub trait Game: Sized + 'static {
    /// What a player is shown on its turn.
    type View: Serialize;

    /// What a player replies. A reply that cannot be read as one is an illegal move.
    type Move: Serialize + DeserializeOwned;

    /// Says how many play, and what else the game offers. It is called once.
    fn describe(setup: &Setup) -> Description<Self>;

    /// Starts a game.
    ///
    /// # Errors
    /// The game cannot be played with these options.
    fn new(start: &Start) -> Result<Self, Illegal>;

    /// The seats that act now, and none once the game is over. Several move at once: all their
    /// views are taken first, and then their moves are played in this order.
    fn to_move(&self) -> Vec<Seat>;

    /// All that this seat may know.
    fn view(&self, seat: Seat) -> Self::View;

    /// Plays a move.
    ///
    /// # Errors
    /// The rules forbid the move. Refuse it before you change anything.
    fn play(&mut self, seat: Seat, choice: Self::Move) -> Result<(), Illegal>;

    /// A finite number for each seat, at the end. Higher is better, and equal is a tie.
    fn scores(&self) -> Vec<f64>;
}

/// Makes this `cdylib` a plugin that holds the rules of the given [`Game`](crate::game::Game).
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        $crate::export_responder!($crate::game::Exported<$game>);
    };
}

/// What one game begins with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// How many play.
    pub seats: usize,
    /// Every option, with this game's variant laid over them.
    pub options: Options,
    /// Draw all chance from [`Rng::new(seed)`](crate::Rng::new), so that the game can be repeated.
    pub seed: u64,
    /// What the game's process was started with, such as the path of its kit.
    pub setup: Setup,
}

impl Start {
    /// A start for a game's own tests.
    pub fn new(seats: usize, options: Options, seed: u64) -> Start {
        Start {
            seats,
            options,
            seed,
            setup: Setup::new("", 0),
        }
    }

    /// Reads one option. One that is absent is read as `null`.
    ///
    /// # Errors
    /// Its value is not a `T`.
    pub fn option<T: DeserializeOwned>(&self, key: &str) -> Result<T, Illegal> {
        let value = self.options.get(key).unwrap_or(&Value::Null);
        T::deserialize(value)
            .map_err(|cause| Illegal(format!("{key} cannot be {}: {cause}", show(value))))
    }
}

/// Why a move, the options or a harness's input is refused, in words that its author can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Illegal(pub String);

impl From<&str> for Illegal {
    fn from(why: &str) -> Illegal {
        Illegal(why.to_owned())
    }
}

impl From<String> for Illegal {
    fn from(why: String) -> Illegal {
        Illegal(why)
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Illegal {}

/// Reads someone else's value. `wanted` is what it should have been, such as "a move".
fn read<T: DeserializeOwned>(value: &Value, wanted: &str) -> Result<T, Illegal> {
    T::deserialize(value)
        .map_err(|cause| Illegal(format!("{} is not {wanted}: {cause}", show(value))))
}
