//! The endless supply of tiles.

use super::TileIndex;
use xadmin_game::Rng;

/// Deals pass after pass of the 35 tiles.
pub(super) struct Deck {
    pass: [TileIndex; TileIndex::ALL.len()],
    dealt: usize,
    /// Shuffles each pass, starting from index order.
    shuffler: Option<Rng>,
}

impl Deck {
    pub fn new(shuffler: Option<Rng>) -> Deck {
        Deck {
            pass: TileIndex::ALL,
            dealt: 0,
            shuffler,
        }
    }

    pub fn deal<const N: usize>(&mut self) -> [TileIndex; N] {
        std::array::from_fn(|_| self.draw())
    }

    fn draw(&mut self) -> TileIndex {
        let next = self.dealt % self.pass.len();
        if let (0, Some(rng)) = (next, &mut self.shuffler) {
            self.pass = TileIndex::ALL;
            rng.shuffle(&mut self.pass);
        }
        self.dealt += 1;
        self.pass[next]
    }
}
