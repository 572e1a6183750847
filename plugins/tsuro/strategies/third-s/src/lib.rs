//! The player interface did not have to change for this strategy. It differs from `second-s` only
//! in the order in which it tries squares, ports and tiles, and the interface leaves that order to
//! the player: it hands over the board and the whole hand, and takes back any move.
//!
//! Starts at the first free place counter-clockwise, then plays the first legal move, trying its
//! second tile before its first.

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Port::*, Square, Start, Strategy, Tile, TileIndex, Turn};

struct ThirdS;

impl Strategy for ThirdS {
    fn new(_: &Setup) -> Self {
        ThirdS
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        let mut starts = board.starts_among(Square::counter_clockwise(), [A, H, G, F, E, D, C, B]);
        Start {
            tile: hand[2].unrotated(),
            position: starts.next().expect("the rim has room for five"),
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        let [first, second] = turn.hand();
        let mut options = second.rotations().into_iter().chain(first.rotations());
        let first_legal = options.find(|&tile| turn.is_legal(tile));
        first_legal.unwrap_or(second.unrotated())
    }
}

xadmin_sdk::export_tsuro!(ThirdS);
