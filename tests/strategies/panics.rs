//! A library that panics at its first tile. Cargo builds it as an example, for the test suite.

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};

struct Panics;

impl Strategy for Panics {
    fn new(_: &Setup) -> Self {
        Panics
    }

    fn initial(&mut self, _: &Board, _: [TileIndex; 3]) -> Start {
        panic!("no idea where to start")
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        turn.hand()[0].unrotated()
    }
}

xadmin_sdk::export_tsuro!(Panics);
