//! Analytica Melburnia strategies, and the rules that they play by.

use serde_json::Value;
pub use xadmin_melburnia::{
    COLUMNS, CONDITIONS, Condition, LIMIT, Matrix, Row, RuleSet, TURNS, Victory,
};

use crate::Setup;
use crate::export::{Responder, read_call, write_reply};

/// A Melburnia player. Each game has a new one.
pub trait Strategy: Sized + 'static {
    /// Makes a player. [`RuleSet::from_options`] tells from `setup.options` which rules are played.
    fn new(setup: &Setup) -> Self;

    /// Chooses this turn's row, with every value in `-LIMIT..=LIMIT`.
    fn take_turn(&mut self, data: &Matrix, victory: Victory) -> Row;
}

/// Makes this `cdylib` a plugin that plays the given [`melburnia::Strategy`](Strategy).
#[macro_export]
macro_rules! export_melburnia {
    ($strategy:ty) => {
        $crate::export_responder!($crate::melburnia::Exported<$strategy>);
    };
}

#[doc(hidden)]
pub struct Exported<S>(S);

impl<S: Strategy> Responder for Exported<S> {
    fn game() -> &'static str {
        "melburnia"
    }

    fn create(setup: &Setup) -> Self {
        Exported(S::new(setup))
    }

    fn respond(&mut self, call: &str) -> Result<String, String> {
        let (name, arguments) = read_call(call)?;
        match (name.as_str(), arguments.as_slice()) {
            ("take-turn", [data, victory]) => {
                let data = Matrix::from_json(data)?;
                let victory = Victory::from_json(victory, &data.names)?;
                let row = self.0.take_turn(&data, victory).map(number);
                write_reply(data.names.into_iter().zip(row).collect::<Value>())
            }
            _ => Err(format!(
                "Melburnia has no call {name:?} with these arguments"
            )),
        }
    }
}

/// JSON has no NaN or infinity. These strings let the referee say which it was.
fn number(value: f64) -> Value {
    if value.is_finite() {
        value.into()
    } else {
        format!("<{value}>").to_lowercase().into()
    }
}
