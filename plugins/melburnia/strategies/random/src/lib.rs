//! Plays values drawn evenly from the whole legal range, whatever its condition.

use xadmin_sdk::melburnia::{LIMIT, Matrix, Row, Strategy, Victory};
use xadmin_sdk::{Rng, Setup};

struct Random(Rng);

impl Strategy for Random {
    fn new(setup: &Setup) -> Self {
        Random(Rng::new(setup.seed))
    }

    fn take_turn(&mut self, _: &Matrix, _: Victory) -> Row {
        std::array::from_fn(|_| (2.0 * self.0.unit() - 1.0) * LIMIT)
    }
}

xadmin_sdk::export_melburnia!(Random);
