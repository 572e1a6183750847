//! Measures how much room an avatar has.

use xadmin_sdk::tsuro::{Board, Position, Square};

/// Squares count up to this many steps away, each step for less.
const REACH: usize = 4;
const DECAY: f32 = 0.6;

const WEST_COLUMN: u128 = ((1 << 100) - 1) / ((1 << 10) - 1);
const EAST_COLUMN: u128 = WEST_COLUMN << 9;

/// The empty squares: a bit for each, by [`Square::index`].
#[derive(Clone, Copy)]
pub struct Space(u128);

impl Space {
    pub fn of(board: &Board) -> Space {
        let empty = Square::all().filter(|&square| board.tile(square).is_none());
        Space(empty.map(bit).sum())
    }

    pub fn without(self, square: Square) -> Space {
        Space(self.0 & !bit(square))
    }

    /// The empty squares that spread out from the one that `position` faces.
    pub fn room(self, position: Position) -> f32 {
        let mut front = position.faces().map_or(0, bit);
        let mut unseen = self.0;
        let (mut room, mut worth) = (0.0, 1.0);
        for _ in 0..REACH {
            room += worth * front.count_ones() as f32;
            worth *= DECAY;
            unseen &= !front;
            front = beside(front) & unseen;
        }
        room
    }
}

fn bit(square: Square) -> u128 {
    1 << square.index()
}

fn beside(squares: u128) -> u128 {
    (squares & !EAST_COLUMN) << 1 | (squares & !WEST_COLUMN) >> 1 | squares << 10 | squares >> 10
}
