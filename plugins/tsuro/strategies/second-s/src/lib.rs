//! Starts at the first free place clockwise, then plays the first legal move.

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};

struct SecondS;

impl Strategy for SecondS {
    fn new(_: &Setup) -> Self {
        SecondS
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        Start {
            tile: hand[2].unrotated(),
            position: board.starts().next().expect("the rim has room for five"),
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        let first_legal = turn.legal_moves().next();
        first_legal.unwrap_or(turn.hand()[0].unrotated())
    }
}

xadmin_sdk::export_tsuro!(SecondS);
