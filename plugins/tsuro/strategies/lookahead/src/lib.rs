//! Searches a few moves ahead over every hand that could be dealt, and prefers positions in which
//! it has more room than its rivals. It uses no clock and no chance, so it always plays the same.

mod junction;
mod search;
mod space;

use xadmin_sdk::Setup;
use xadmin_sdk::tsuro::{Board, Start, Strategy, Tile, TileIndex, Turn};

use crate::space::Space;

struct Lookahead;

impl Strategy for Lookahead {
    fn new(_: &Setup) -> Self {
        Lookahead
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        let tile = hand[0].unrotated();
        let starts = board.starts().map(|position| Start { tile, position });
        let space = Space::of(board);
        let room = |Start { position, .. }| space.without(position.square).room(position);
        best(starts, room).expect("the rim has room for five")
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        search::best_move(turn).unwrap_or(turn.hand()[0].unrotated())
    }
}

/// The item with the highest score.
fn best<T: Copy>(items: impl Iterator<Item = T>, mut score: impl FnMut(T) -> f32) -> Option<T> {
    let scored = items.map(|item| (score(item), item));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, item)| item)
}

xadmin_sdk::export_tsuro!(Lookahead);
