//! The matrix, the rows that are added to it, and the rule sets that govern both.

use serde::{Serialize, Serializer};
use serde_json::Value;

use xadmin_game::Violation;
use xadmin_game::words::{list, show};

/// How many columns the matrix has.
pub const COLUMNS: usize = 5;
/// How many turns a game has. Each adds a row from each player.
pub const TURNS: u32 = 10;
/// Every value lies in `-LIMIT..=LIMIT`.
pub const LIMIT: f64 = 1023.0;

/// One value for each column, in column order.
pub type Row = [f64; COLUMNS];

/// The game as its handout describes it, or as its server judged it in 2018.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleSet {
    /// The matrix starts empty, and values are kept as they are played.
    #[default]
    Handout,
    /// The matrix starts with a row of zeros, and values are rounded to five decimal places.
    Of2018,
}

impl RuleSet {
    /// Both rule sets.
    pub const ALL: [RuleSet; 2] = [RuleSet::Handout, RuleSet::Of2018];

    /// What the option `rules` calls it.
    pub fn name(self) -> &'static str {
        ["handout", "2018"][self as usize]
    }

    /// The rule set of this name, if there is one.
    pub fn from_name(name: &str) -> Option<RuleSet> {
        RuleSet::ALL.into_iter().find(|rules| rules.name() == name)
    }

    /// The rows that are there before the first turn.
    pub fn opening_rows(self) -> &'static [Row] {
        match self {
            RuleSet::Handout => &[],
            RuleSet::Of2018 => &[[0.0; COLUMNS]],
        }
    }

    /// A played value as the matrix keeps it.
    pub fn keep(self, value: f64) -> f64 {
        match self {
            RuleSet::Handout => value,
            // Formatting rounds the exact decimal value, ties to even, as Python's `round` does.
            RuleSet::Of2018 => format!("{value:.5}").parse().unwrap_or(value),
        }
    }
}

/// Five named columns. In JSON it maps each name, in column order, to that column's values.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// The columns' names, in order.
    pub names: [String; COLUMNS],
    /// The rows, oldest first.
    pub rows: Vec<Row>,
}

impl Matrix {
    /// A column's values, top to bottom.
    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.rows.iter().map(move |row| row[column])
    }

    /// Reads a matrix as `take-turn` gives it.
    ///
    /// # Errors
    /// The value is not five equally long columns of numbers.
    pub fn from_json(value: &Value) -> Result<Matrix, String> {
        let read = || {
            let data = value.as_object()?;
            let names = data.keys().cloned().collect::<Vec<_>>().try_into().ok()?;
            let height = data.values().next()?.as_array()?.len();
            let mut rows = vec![Row::default(); height];
            for (column, values) in data.values().enumerate() {
                let values = values.as_array().filter(|values| values.len() == height)?;
                for (row, value) in rows.iter_mut().zip(values) {
                    row[column] = value.as_f64()?;
                }
            }
            Some(Matrix { names, rows })
        };
        read().ok_or_else(|| {
            format!(
                "{} is not five equally long columns of numbers",
                show(value)
            )
        })
    }

    /// Checks a player's reply in this turn.
    pub(super) fn read_row(&self, reply: &Value, turn: u32) -> Result<Row, Violation> {
        let malformed = |cause| Violation::Malformed(format!("the row for turn {turn} {cause}"));
        let wanted = || {
            let names = list(self.names.iter().map(|name| format!("{name:?}")), "and");
            format!("it must map exactly the columns {names} to numbers")
        };
        let Some(given) = reply.as_object() else {
            return Err(malformed(format!("is {}; {}", describe(reply), wanted())));
        };
        if let Some(key) = given.keys().find(|key| !self.names.contains(key)) {
            let key = show(&key.as_str().into());
            return Err(malformed(format!(
                "has the unknown column {key}; {}",
                wanted()
            )));
        }
        let mut row = Row::default();
        for (cell, name) in row.iter_mut().zip(&self.names) {
            let Some(value) = given.get(name) else {
                return Err(malformed(format!("lacks column {name:?}; {}", wanted())));
            };
            let has = || format!("has {} in column {name:?}", describe(value));
            *cell = value.as_f64().ok_or_else(|| {
                malformed(format!(
                    "{}, which needs a number from -{LIMIT} to {LIMIT}",
                    has()
                ))
            })?;
            if cell.abs() > LIMIT {
                return Err(Violation::Illegal(format!(
                    "the row for turn {turn} {}, outside the legal range of -{LIMIT} to {LIMIT}",
                    has()
                )));
            }
        }
        Ok(row)
    }
}

/// What JSON cannot hold arrives as a string in angle brackets, such as `"<nan>"`.
fn describe(value: &Value) -> String {
    match value.as_str() {
        Some("<nan>") => "NaN".to_owned(),
        Some("<inf>") => "infinity".to_owned(),
        Some("<-inf>") => "-infinity".to_owned(),
        Some(text) if text.starts_with('<') && text.ends_with('>') => {
            show(value).trim_matches('"').to_owned()
        }
        Some(_) => format!("the string {}", show(value)),
        None if value.is_null() => "null (Python's None)".to_owned(),
        None => show(value),
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns = (0..COLUMNS).map(|column| self.column(column).collect::<Vec<_>>());
        serializer.collect_map(self.names.iter().zip(columns))
    }
}
