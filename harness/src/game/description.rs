//! What a plugin game says of itself. `docs/reference/games.md` lists the keys.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xadmin_game::Options;

use super::limits::{LimitChanges, Limits};
use crate::text;

/// The fewest and the most seats that any game may have.
pub const SEATS: RangeInclusive<usize> = 2..=100;
const KEYS: [&str; 17] = [
    "name",
    "seats",
    "options",
    "variants",
    "informing",
    "knockout",
    "harnesses",
    "lists_moves",
    "draws",
    "ejects",
    "entry",
    "limits",
    "sides",
    "seat_names",
    "seat_colours",
    "names_moves",
    "keeps_score",
];

/// A plugin's reply to `describe`, checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub name: String,
    /// The fewest and the most.
    pub seats: [usize; 2],
    /// With their defaults.
    pub options: Options,
    pub variants: Vec<Options>,
    /// The game's own variants, where a configuration has put others in their place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_variants: Option<Vec<Options>>,
    pub informing: Vec<String>,
    pub knockout: Option<Knockout>,
    pub harnesses: Vec<String>,
    pub lists_moves: bool,
    /// Whether it can draw a position, and so is sent `draw`.
    pub draws: bool,
    pub ejects: bool,
    /// The module or package that a hand-in must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Its players' limits, unless a configuration or a flag changes them.
    #[serde(skip_serializing_if = "LimitChanges::is_empty")]
    pub limits: LimitChanges,
    /// The seats that play together. One entrant takes a whole side.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Vec<usize>>,
    /// The colour of each seat's pieces, as CSS writes one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seat_colours: Vec<String>,
    /// What the game calls each seat, such as `North`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seat_names: Vec<String>,
    /// Whether it can say what a move is called.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub names_moves: bool,
    /// Whether it can give the scores before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_score: bool,
}

/// How a plugin game is played as a knockout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Knockout {
    /// How many ranks of each game go on.
    pub ranks: usize,
    /// The name and arguments of the call that every player gets first.
    pub opening: Option<(String, Vec<Value>)>,
    /// The name of the call that tells a player whether it won.
    pub closing: Option<String>,
}

impl Description {
    /// Reads the reply to `describe`. A game that gives no name is called `name`.
    pub fn read(reply: &Value, name: &str) -> Result<Description, String> {
        let Some(given) = reply.as_object() else {
            let shown = text::show(reply);
            return Err(format!("its description must be an object, not {shown}"));
        };
        let mut keys = Options::from_iter([("name".to_owned(), name.into())]);
        for (key, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            if !KEYS.contains(&key.as_str()) {
                let advice = text::advice(key, &KEYS);
                return Err(format!("its description has the key {key:?}{advice}"));
            }
            let value = match value {
                Value::Number(_) if key == "seats" => [value.clone(), value.clone()].into(),
                _ => value.clone(),
            };
            // Each value is read alone, so that an error can name its key.
            if let Err(cause) = Description::deserialize(Value::from_iter([(key, value.clone())])) {
                return Err(match key.as_str() {
                    "seats" => bad_seats(),
                    _ => format!("{key} cannot be {}: {cause}", text::show(&given[key])),
                });
            }
            keys.insert(key.clone(), value);
        }
        let description = Description::deserialize(Value::from(keys));
        let description = description.map_err(|cause| cause.to_string())?;
        description.check().map(|()| description)
    }

    /// Whether this call, within a game, only informs.
    pub fn informs(&self, call: &str) -> bool {
        self.informing.iter().any(|name| name == call)
    }

    /// Returns the fewest and the most entrants at a table.
    pub fn entrants(&self) -> [usize; 2] {
        match self.sides.len() {
            0 => self.seats,
            sides => [sides; 2],
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let [fewest, most] = self.seats;
        if !(SEATS.contains(&fewest) && SEATS.contains(&most) && fewest <= most) {
            return Err(bad_seats());
        }
        let mut seated: Vec<usize> = self.sides.concat();
        seated.sort_unstable();
        let is_partition = fewest == most
            && seated.into_iter().eq(0..most)
            && self.sides.iter().all(|side| !side.is_empty());
        if self.sides.len() == 1 || !self.sides.is_empty() && !is_partition {
            return Err("sides must be two or more lists that have each seat once, as [[0, 2], [1, 3]], and seats must be one number".to_owned());
        }
        let limits = self.limits.applied_to(Limits::default()).checked();
        limits.map_err(|why| format!("in its limits, {why}"))?;
        if self
            .entry
            .as_ref()
            .is_some_and(|entry| entry.is_empty() || entry.starts_with('/') || entry.contains(".."))
        {
            return Err("entry must be a path within a hand-in, such as \"agent\"".to_owned());
        }
        if self
            .knockout
            .as_ref()
            .is_some_and(|knockout| knockout.ranks == 0)
        {
            return Err("at least one rank must go on in its knockout".to_owned());
        }
        let mut keys = self.variants.iter().flat_map(Options::keys);
        match keys.find(|&key| !self.options.contains_key(key)) {
            Some(key) => Err(format!(
                "a variant sets {key:?}, which is not in its options"
            )),
            None => Ok(()),
        }
    }
}

fn bad_seats() -> String {
    let (least, greatest) = SEATS.into_inner();
    format!(
        "seats must be a number from {least} to {greatest}, or the fewest and the most, as (2, 4)"
    )
}
