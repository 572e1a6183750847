//! Starts at the first free place clockwise, then plays its first tile unrotated, legal or not.

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};

struct FirstS;

impl Strategy for FirstS {
    fn new(_: &Setup) -> Self {
        FirstS
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        Start {
            tile: hand[2].unrotated(),
            position: board.starts().next().expect("the rim has room for five"),
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        turn.hand()[0].unrotated()
    }
}

xadmin_sdk::export_tsuro!(FirstS);
