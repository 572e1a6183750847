//! Analytica Melburnia, under both rule sets. `docs/reference/melburnia.md` has the rules.

mod condition;
mod deal;
mod frame;
mod matrix;
mod table;

use std::ops::RangeInclusive;

pub use condition::{CONDITIONS, Condition, Victory};
pub use deal::Deal;
pub use matrix::{COLUMNS, LIMIT, Matrix, Row, RuleSet, TURNS};

use serde_json::{Map, Value};
use xadmin_game::error::{Error, Result};
use xadmin_game::{
    Explanation, Format, League, Match, OptionError, Options, PythonCalls, Rulebook,
};

/// The rulebook of Analytica Melburnia.
pub struct Melburnia;

impl Rulebook for Melburnia {
    fn name(&self) -> &'static str {
        "melburnia"
    }

    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }

    fn formats(&self) -> &'static [Format] {
        &[Format::League, Format::Single]
    }

    fn option_keys(&self) -> &'static [&'static str] {
        &["rules", "same_column", "columns", "victories"]
    }

    fn options(&self, given: &Options, format: Format, _: usize) -> Result<Options, OptionError> {
        let mut options = Options::from_iter([
            (
                "rules".to_owned(),
                RuleSet::from_options(given)?.name().into(),
            ),
            ("same_column".to_owned(), deal::same_column(given)?.into()),
        ]);
        for key in ["columns", "victories", "conditions"] {
            let Some(value) = given.get(key) else {
                continue;
            };
            if format != Format::Single {
                let message = format!(r#"{key} is only for "format": "single""#);
                return Err(OptionError { key, message });
            }
            options.insert(key.to_owned(), value.clone());
        }
        Deal::new(&options, 0)?;
        Ok(options)
    }

    fn public_options(&self, options: &Options) -> Options {
        let mut public = options.clone();
        public.retain(|key, _| key != "victories" && key != "conditions");
        public
    }

    fn league(&self, options: &Options) -> League {
        let pairs = CONDITIONS
            .into_iter()
            .flat_map(|first| CONDITIONS.map(|second| [first, second]));
        let variant = |pair: [&str; 2]| {
            let mut variant = options.clone();
            variant.insert("conditions".to_owned(), pair.into());
            variant
        };
        League {
            table_size: 2,
            variants: pairs.map(variant).collect(),
        }
    }

    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        if seats != 2 {
            return Err(Error::input(format!(
                "Melburnia is for 2 players, not {seats}"
            )));
        }
        let deal = Deal::new(options, seed).map_err(|error| Error::Input(error.message))?;
        Ok(Box::new(table::Table::new(deal)))
    }

    fn python_calls(&self) -> PythonCalls {
        PythonCalls {
            // The handout promises that `victory` is a tuple.
            tuples: &["take-turn"],
            telltale: Some(("take_turn", Some(2))),
            ..PythonCalls::default()
        }
    }

    fn explain(&self, summary: &Map<String, Value>) -> Explanation {
        let members = |key| {
            summary
                .get(key)
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
        };
        let cells = |column: &Value| {
            let values = column.as_array().into_iter().flatten();
            values.map(Value::to_string).collect()
        };
        Explanation {
            columns: members("matrix")
                .map(|(name, column)| (name.clone(), cells(column)))
                .collect(),
            remarks: members("met")
                .filter(|(_, met)| *met == true)
                .map(|(name, _)| (name.clone(), "met its condition".to_owned()))
                .collect(),
        }
    }
}
