//! A Tsuro strategy that heads for the middle of the board.

use std::cmp::Reverse;

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Colour, SIZE, Start, Strategy, Tile, TileIndex, Turn};

/// Whatever you want to remember between calls. In a knockout a player has several games.
struct Player {
    /// Draw random numbers from `xadmin_sdk::Rng::new(seed)`, and your games can be repeated.
    seed: u64,
}

/// How good a board is for us: how far from the edge our next tile would go, if we are still on it.
fn score(board: &Board, colour: Colour) -> Option<u8> {
    let square = board.avatar(colour)?.faces()?;
    let x = square.x();
let y = square.y();
    Some(x.min(y).min(SIZE - 1 - x).min(SIZE - 1 - y))
}

impl Strategy for Player {
    fn new(setup: &Setup) -> Self {
        Player { seed: setup.seed }
    }

    /// Chooses a first tile and where the avatar starts.
    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        let starts: Vec<_> = board.starts().collect();
        Start {
            tile: hand[0].unrotated(),
            position: starts[self.seed as usize % starts.len()],
        }
    }

    /// Chooses the tile for the square that the avatar faces.
    fn take_turn(&mut self, turn: &Turn) -> Tile {
        turn.legal_moves()
            .min_by_key(|&tile| Reverse(score(&turn.after(tile), turn.colour())))
            // A rare hand has no legal move, and then any reply loses.
            .unwrap_or(turn.hand()[0].unrotated())
    }
}

xadmin_sdk::export_tsuro!(Player);
