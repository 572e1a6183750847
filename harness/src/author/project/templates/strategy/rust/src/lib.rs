//! A strategy that plays a legal move at random. Make it choose well.
//!
//! If the game has calls of its own, implement `xadmin_sdk::general::Player` instead of `Strategy`.

use xadmin_sdk::general::Strategy;
use xadmin_sdk::{Rng, Setup, Value};

/// Whatever you want to remember between calls.
struct Player {
    rng: Rng,
}

impl Strategy for Player {
    // Any JSON fits a `Value`. Types of the game's own shape, such as `u32`, are handier.
    type View = Value;
    type Move = Value;

    fn new(setup: &Setup) -> Self {
        // Draw random numbers from this seed, and your games can be repeated.
        let rng = Rng::new(setup.seed);
        Player { rng }
    }

    /// Chooses a move. The view is all that this player may know: print it to see its shape.
    fn take_turn(&mut self, _view: Value, legal: Vec<Value>) -> Value {
        match self.rng.choose(&legal) {
            Some(choice) => choice.clone(),
            // Some games do not list their moves. Build one with `xadmin_sdk::json!`, as the rules
            // describe.
            None => todo!("this game lists no moves, so take_turn must build one"),
        }
    }
}

xadmin_sdk::export_strategy!(Player);
