//! Plays the legal move that leaves it the most empty squares nearby.

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};

struct Lookahead;

impl Strategy for Lookahead {
    fn new(_: &Setup) -> Self {
        Lookahead
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        Start {
            tile: hand[0].unrotated(),
            position: board.starts().last().expect("the rim has room for five"),
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        let room = |&tile: &Tile| {
            let board = turn.after(tile);
            let faced = board.avatar(turn.colour())?.faces()?;
            Some(
                faced
                    .neighbours()
                    .filter(|&next| board.tile(next).is_none())
                    .count(),
            )
        };
        let best = turn.legal_moves().max_by_key(room);
        best.unwrap_or(turn.hand()[0].unrotated())
    }
}

xadmin_sdk::export_tsuro!(Lookahead);
