//! A plugin game's options and variants.

use std::mem::discriminant;

use serde_json::Value;
use xadmin_game::{Format, Options};

use super::Description;
use crate::text;

/// The option by which a league chooses among a game's range of seats.
pub const TABLE_SIZE: &str = "table_size";

/// Why an option was refused, with its key.
#[derive(Debug)]
pub struct OptionProblem {
    pub key: String,
    pub message: String,
}

impl Description {
    pub(super) fn takes_table_size(&self) -> bool {
        self.seats[0] < self.seats[1] && !self.options.contains_key(TABLE_SIZE)
    }

    pub(super) fn size(&self, value: &Value) -> Option<usize> {
        let [fewest, most] = self.entrants();
        (fewest..=most).find(|size| value.as_f64() == Some(*size as f64))
    }

    /// Returns `options` under each variant.
    pub(super) fn vary(&self, options: &Options) -> Vec<Options> {
        if self.variants.is_empty() {
            return vec![options.clone()];
        }
        let lay_over = |variant: &Options| options.clone().into_iter().chain(variant.clone());
        self.variants
            .iter()
            .map(|variant| lay_over(variant).collect())
            .collect()
    }

    pub(super) fn options(
        &self,
        given: &Options,
        format: Format,
        players: usize,
    ) -> Result<Options, OptionProblem> {
        let mut options = self.options.clone();
        for (key, value) in given {
            let default = self.options.get(key).filter(|usual| !usual.is_null());
            if let Some(default) =
                default.filter(|usual| discriminant(*usual) != discriminant(value))
            {
                let wanted = text::json_type(default);
                let found = text::show(value);
                let message = format!("{key} must be {wanted}, not {found}");
                return Err(OptionProblem::new(key, message));
            }
            options.insert(key.clone(), value.clone());
        }
        if !self.takes_table_size() {
            return Ok(options);
        }
        let [fewest, most] = self.seats;
        let largest = players.clamp(fewest, most);
        let size = given.get(TABLE_SIZE).map(|given| (given, self.size(given)));
        let message = match size {
            None if format != Format::League => return Ok(options),
            Some(_) if format != Format::League => "is only for a league".to_owned(),
            Some((value, None)) => format!("must be {fewest} to {most}, not {}", text::show(value)),
            Some((_, Some(size))) if size > largest => {
                format!("is {size}, but there are only {players} players")
            }
            _ => {
                let size = size.and_then(|sized| sized.1).unwrap_or(largest);
                options.insert(TABLE_SIZE.to_owned(), size.into());
                return Ok(options);
            }
        };
        let message = format!("{TABLE_SIZE} {message}");
        Err(OptionProblem::new(TABLE_SIZE, message))
    }
}

impl OptionProblem {
    pub(super) fn new(key: &str, message: String) -> OptionProblem {
        let key = key.to_owned();
        OptionProblem { key, message }
    }
}
