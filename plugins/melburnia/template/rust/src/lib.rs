//! A Melburnia strategy that plays for its own condition, and ignores its opponent's.

use xadmin_sdk::Setup;
use xadmin_sdk::melburnia::{COLUMNS, Condition, LIMIT, Matrix, Row, Strategy, TURNS, Victory};

/// Whatever you want to remember between calls. Each game has a new player.
struct Player;

/// What to play in our own column.
fn pursue(data: &Matrix, victory: Victory) -> f64 {
    // From 0 to 1 over the game. Each turn adds two rows.
    let progress = (data.rows.len() / 2) as f64 / f64::from(TURNS - 1);
    match victory.condition {
        // An extreme counts only if it occurs once, so there is a better way to play Max and Min.
        Condition::Max | Condition::SumPos => LIMIT,
        Condition::Min | Condition::SumNeg => -LIMIT,
        Condition::Linear | Condition::Quadratic => LIMIT * progress,
        Condition::ZeroM => -data.column(victory.column).sum::<f64>(),
    }
}

impl Strategy for Player {
    /// Draw random numbers from `xadmin_sdk::Rng::new(setup.seed)`, and your games can be repeated.
    fn new(_setup: &Setup) -> Self {
        Player
    }

    /// Chooses a value from `-LIMIT` to `LIMIT` for each column.
    fn take_turn(&mut self, data: &Matrix, victory: Victory) -> Row {
        let mut row = [0.0; COLUMNS];
        row[victory.column] = pursue(data, victory).clamp(-LIMIT, LIMIT);
        row
    }
}

xadmin_sdk::export_melburnia!(Player);
