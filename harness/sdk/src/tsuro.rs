//! Tsuro strategies, and the rules that they play by.

use serde_json::Value;
use xadmin_tsuro::read_turn;
pub use xadmin_tsuro::{
    Board, Colour, Effect, Kind, Port, Position, Rotation, SIZE, Square, Start, Tile, TileIndex,
    Turn,
};

use crate::Setup;
use crate::export::{Responder, read_call, write_reply};

/// A Tsuro player. In a knockout one value plays all of a player's games.
pub trait Strategy: Sized + 'static {
    /// Makes a player.
    fn new(setup: &Setup) -> Self;

    /// A game begins, with this colour.
    fn playing_as(&mut self, _colour: Colour) {}

    /// The other seats' colours, in seat order.
    fn others(&mut self, _colours: &[Colour]) {}

    /// Chooses a first tile and where the avatar starts; see [`Board::starts`].
    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start;

    /// Chooses the tile for the square that the avatar faces; see [`Turn::legal_moves`].
    fn take_turn(&mut self, turn: &Turn) -> Tile;

    /// The tournament is over for this player.
    fn end_of_tournament(&mut self, _won: bool) {}
}

/// Makes this `cdylib` a plugin that plays the given [`tsuro::Strategy`](Strategy).
#[macro_export]
macro_rules! export_tsuro {
    ($strategy:ty) => {
        $crate::export_responder!($crate::tsuro::Exported<$strategy>);
    };
}

#[doc(hidden)]
pub struct Exported<S> {
    strategy: S,
    colour: Option<Colour>,
}

impl<S: Strategy> Exported<S> {
    fn take_turn(&mut self, board: &Board, hand: [TileIndex; 2]) -> Result<String, String> {
        let colour = self.colour.ok_or("take-turn came before playing-as")?;
        let turn = Turn::new(board, colour, hand);
        let turn = turn.ok_or_else(|| format!("{colour} is not on the board"))?;
        write_reply(self.strategy.take_turn(&turn))
    }
}

impl<S: Strategy> Responder for Exported<S> {
    fn game() -> &'static str {
        "tsuro"
    }

    fn create(setup: &Setup) -> Self {
        Exported {
            strategy: S::new(setup),
            colour: None,
        }
    }

    fn respond(&mut self, call: &str) -> Result<String, String> {
        if let Some((board, hand)) = read_turn(call) {
            return self.take_turn(&board, hand);
        }
        let (name, arguments) = read_call(call)?;
        let index = TileIndex::from_json;
        match (name.as_str(), arguments.as_slice()) {
            ("playing-as", [colour]) => {
                let colour = *self.colour.insert(Colour::from_json(colour)?);
                self.strategy.playing_as(colour);
            }
            ("others", colours) => {
                let colours: Result<Vec<_>, _> = colours.iter().map(Colour::from_json).collect();
                self.strategy.others(&colours?);
            }
            ("initial", [board, a, b, c]) => {
                let hand = [index(a)?, index(b)?, index(c)?];
                return write_reply(self.strategy.initial(&Board::from_json(board)?, hand));
            }
            ("take-turn", [board, a, b]) => {
                return self.take_turn(&Board::from_json(board)?, [index(a)?, index(b)?]);
            }
            ("end-of-tournament", [Value::Bool(won)]) => self.strategy.end_of_tournament(*won),
            _ => return Err(format!("Tsuro has no call {name:?} with these arguments")),
        }
        write_reply("void")
    }
}
