//! Strategies for a game that has no typed interface here.
//!
//! Most games call `take-turn` with a view and the legal moves, and need only a [`Strategy`]:
//!
//! ```
//! use xadmin_sdk::general::Strategy;
//! use xadmin_sdk::{Setup, Value};
//!
//! struct First;
//!
//! impl Strategy for First {
//!     type View = Value;
//!     type Move = Value;
//!
//!     fn new(_: &Setup) -> Self {
//!         First
//!     }
//!
//!     fn take_turn(&mut self, _view: Value, legal: Vec<Value>) -> Value {
//!         legal[0].clone()
//!     }
//! }
//!
//! xadmin_sdk::export_strategy!(First);
//! ```
//!
//! A game with calls of its own needs a [`Player`].

use std::error::Error;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Setup;
use crate::export::{Responder, read_call, write_reply};
use crate::setup::ANY_GAME;

/// A reply, or the error that ejects the player.
pub type Reply = Result<Value, Box<dyn Error>>;

/// A player of a game whose turns are `["take-turn", [view, legal]]`.
pub trait Strategy: Sized + 'static {
    /// The name of the game that it plays. The default, `"*"`, is any game.
    const GAME: &'static str = ANY_GAME;

    /// What the game shows it: a [`Value`], or a type of your own.
    type View: DeserializeOwned;

    /// What it replies: a [`Value`], or a type of your own.
    type Move: Serialize + DeserializeOwned;

    /// Makes a player. In a knockout one value plays all of a player's games.
    fn new(setup: &Setup) -> Self;

    /// Chooses a move. `legal` is empty if the game does not list its moves.
    fn take_turn(&mut self, view: Self::View, legal: Vec<Self::Move>) -> Self::Move;

    /// Hears any other call, such as the one that closes a knockout. It is answered `"void"`.
    fn hear(&mut self, _name: &str, _arguments: &[Value]) {}
}

/// A player that answers every call itself.
pub trait Player: Sized + 'static {
    /// The name of the game that it plays. The default, `"*"`, is any game.
    const GAME: &'static str = ANY_GAME;

    /// Makes a player. In a knockout one value plays all of a player's games.
    fn new(setup: &Setup) -> Self;

    /// Answers one call. A call that only informs is answered with the string `"void"`.
    ///
    /// # Errors
    /// Any error ejects the player, and is shown as the reason.
    fn call(&mut self, name: &str, arguments: &[Value]) -> Reply;
}

impl<S: Strategy> Player for S {
    const GAME: &'static str = <S as Strategy>::GAME;

    fn new(setup: &Setup) -> Self {
        Strategy::new(setup)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Reply {
        match (name, arguments) {
            ("take-turn", [view, legal]) => {
                let view = S::View::deserialize(view)
                    .map_err(|cause| format!("the view is not this strategy's View: {cause}"))?;
                let legal = Option::<Vec<S::Move>>::deserialize(legal).map_err(|cause| {
                    format!("a legal move is not this strategy's Move: {cause}")
                })?;
                let choice = self.take_turn(view, legal.unwrap_or_default());
                Ok(serde_json::to_value(choice)?)
            }
            ("take-turn", _) => {
                Err("this game's take-turn is not [view, legal]; implement Player instead".into())
            }
            _ => {
                self.hear(name, arguments);
                Ok("void".into())
            }
        }
    }
}

/// Makes this `cdylib` a plugin that plays the given
/// [`general::Strategy`](crate::general::Strategy) or [`Player`](crate::general::Player).
#[macro_export]
macro_rules! export_strategy {
    ($player:ty) => {
        $crate::export_responder!($crate::general::Exported<$player>);
    };
}

#[doc(hidden)]
pub struct Exported<P>(P);

impl<P: Player> Responder for Exported<P> {
    fn game() -> &'static str {
        P::GAME
    }

    fn create(setup: &Setup) -> Self {
        Exported(P::new(setup))
    }

    fn respond(&mut self, call: &str) -> Result<String, String> {
        let (name, arguments) = read_call(call)?;
        let reply = self.0.call(&name, &arguments);
        write_reply(reply.map_err(|error| error.to_string())?)
    }
}
