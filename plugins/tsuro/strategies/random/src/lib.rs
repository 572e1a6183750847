//! Plays a legal move drawn at random.

use xadmin_sdk::tsuro::{Board, Rotation, Start, Strategy, Tile, TileIndex, Turn};
use xadmin_sdk::{Rng, Setup};

struct Random(Rng);

impl Random {
    fn pick<T: Copy>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.0.choose(&Vec::from_iter(items)).copied()
    }
}

impl Strategy for Random {
    fn new(setup: &Setup) -> Self {
        Random(Rng::new(setup.seed))
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        Start {
            tile: hand[self.0.below(3)].rotated(Rotation::ALL[self.0.below(4)]),
            position: self
                .pick(board.starts())
                .expect("the rim has room for five"),
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        let legal = self.pick(turn.legal_moves());
        legal.unwrap_or(turn.hand()[0].unrotated())
    }
}

xadmin_sdk::export_tsuro!(Random);
