//! The seven victory conditions, under both rule sets.

use serde_json::Value;

use super::{Matrix, RuleSet};
use xadmin_game::words::{list, show};

/// The conditions' names, in the order of [`Condition::ALL`].
pub const CONDITIONS: [&str; 7] = [
    "Max",
    "Min",
    "Linear",
    "Quadratic",
    "ZeroM",
    "SumNeg",
    "SumPos",
];

pub(super) const MIN_CORRELATION: f64 = 0.9;
pub(super) const MAX_MEAN: f64 = 0.000001;

/// What must hold of a player's column at the end. The [`RuleSet`] settles the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The column holds the matrix's greatest value, which occurs only once.
    Max,
    /// The column holds the matrix's least value, which occurs only once.
    Min,
    /// The column rises in a line: its correlation with the row number reaches 0.9.
    Linear,
    /// The same holds of the column's squares, or under the 2018 rules of its square roots.
    Quadratic,
    /// The column's mean is within 0.000001 of zero.
    ZeroM,
    /// The column's sum is below zero.
    SumNeg,
    /// The column's sum is above zero.
    SumPos,
}

impl Condition {
    /// Every condition.
    pub const ALL: [Condition; 7] = {
        use Condition::*;
        [Max, Min, Linear, Quadratic, ZeroM, SumNeg, SumPos]
    };

    /// Its name in JSON, such as `SumNeg`.
    pub fn name(self) -> &'static str {
        CONDITIONS[self as usize]
    }

    /// The condition of this name, if there is one.
    pub fn from_name(name: &str) -> Option<Condition> {
        Condition::ALL.into_iter().find(|one| one.name() == name)
    }

    /// Reads a condition's name.
    ///
    /// # Errors
    /// The value is not one of the seven names.
    pub fn from_json(value: &Value) -> Result<Condition, String> {
        value
            .as_str()
            .and_then(Condition::from_name)
            .ok_or_else(|| {
                format!(
                    "{} is not a condition ({})",
                    show(value),
                    list(CONDITIONS, "or")
                )
            })
    }
}

/// What one player must bring about. In JSON it is `[condition, column name]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Victory {
    /// What must hold.
    pub condition: Condition,
    /// The column of which it must hold, from 0 to 4.
    pub column: usize,
}

impl Victory {
    /// Reads `[condition, column name]`. `names` are the columns'.
    ///
    /// # Errors
    /// The value is not a condition and one of `names`.
    pub fn from_json(value: &Value, names: &[String]) -> Result<Victory, String> {
        let Some([condition, name]) = value.as_array().map(Vec::as_slice) else {
            return Err(format!("{} is not [condition, column]", show(value)));
        };
        let condition = Condition::from_json(condition)?;
        let column = names
            .iter()
            .position(|known| name == known)
            .ok_or_else(|| {
                let names = list(names.iter().map(|name| format!("{name:?}")), "or");
                format!("{} is not a column ({names})", show(name))
            })?;
        Ok(Victory { condition, column })
    }

    /// Whether it would hold if the game ended with this matrix.
    pub fn is_met(self, matrix: &Matrix, rules: RuleSet) -> bool {
        let sum = || self.sum(matrix);
        match self.condition {
            Condition::Max | Condition::Min => self
                .extreme(matrix, rules)
                .is_some_and(|extreme| extreme.count == 1 && extreme.column == self.column),
            Condition::Linear | Condition::Quadratic => self
                .correlation(matrix, rules)
                .is_some_and(|r| match rules {
                    RuleSet::Handout => r >= MIN_CORRELATION,
                    RuleSet::Of2018 => r > MIN_CORRELATION,
                }),
            Condition::ZeroM => self.mean(matrix).is_some_and(|mean| mean.abs() < MAX_MEAN),
            Condition::SumNeg => sum() < 0.0,
            Condition::SumPos => sum() > 0.0,
        }
    }

    /// Added from top to bottom: the order can change the sign.
    pub(super) fn sum(self, matrix: &Matrix) -> f64 {
        matrix.column(self.column).fold(0.0, |sum, y| sum + y)
    }

    pub(super) fn mean(self, matrix: &Matrix) -> Option<f64> {
        (!matrix.rows.is_empty()).then(|| self.sum(matrix) / matrix.rows.len() as f64)
    }

    /// The value that decides `Max` or `Min`.
    pub(super) fn extreme(self, matrix: &Matrix, rules: RuleSet) -> Option<Extreme> {
        let cells = matrix
            .rows
            .iter()
            .flat_map(|row| row.iter().copied().enumerate());
        let mut cells: Vec<_> = cells.collect();
        cells.sort_unstable_by(|(_, a), (_, b)| a.total_cmp(b));
        if self.condition == Condition::Max {
            cells.reverse();
        }
        // `==` takes 0.0 and -0.0 as one value, and the sort leaves them side by side.
        let mut runs = cells.chunk_by(|(_, a), (_, b)| a == b);
        let run = runs.find(|run| rules == RuleSet::Handout || run.len() == 1)?;
        let (column, value) = run[0];
        Some(Extreme {
            value,
            column,
            count: run.len(),
        })
    }

    /// The r that decides `Linear` or `Quadratic`.
    pub(super) fn correlation(self, matrix: &Matrix, rules: RuleSet) -> Option<f64> {
        let column = matrix.column(self.column);
        let least = column.clone().fold(f64::INFINITY, f64::min);
        let transform = |y: f64| match (self.condition, rules) {
            (Condition::Quadratic, RuleSet::Handout) => y * y,
            (Condition::Quadratic, RuleSet::Of2018) => (y - least).sqrt(),
            _ => y,
        };
        trend(&column.map(transform).collect::<Vec<_>>())
    }
}

pub(super) struct Extreme {
    pub value: f64,
    /// A column that holds it.
    pub column: usize,
    pub count: usize,
}

/// Pearson's r of `values` with 0, 1, 2, …. Constant values have none.
fn trend(values: &[f64]) -> Option<f64> {
    // Measuring from the first value keeps the digits of a column that barely changes.
    let first = values.first()?;
    let offsets = values.iter().map(|y| y - first);
    let spread = offsets.clone().map(f64::abs).fold(0.0, f64::max);
    if spread == 0.0 {
        return None;
    }
    // Squares of tiny values would underflow. A power of two scales them without rounding.
    let scale = if spread < 1e-100 { 2f64.powi(600) } else { 1.0 };
    let ys = offsets.map(|y| y * scale);
    let count = values.len() as f64;
    let mean_x = (count - 1.0) / 2.0;
    let mean_y = ys.clone().sum::<f64>() / count;
    let mut xx = 0.0;
    let mut xy = 0.0;
    let mut yy = 0.0;
    for (x, y) in ys.enumerate() {
        let x = x as f64 - mean_x;
        let y = y - mean_y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    Some(xy / f64::sqrt(xx * yy))
}
