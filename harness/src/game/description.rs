//! What a plugin game says of itself. `docs/reference/games.md` lists the keys.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xadmin_game::Options;

use crate::text;

/// The fewest and the most seats that any game may have.
pub const SEATS: RangeInclusive<usize> = 2..=100;
const KEYS: [&str; 10] = [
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
];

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
    pub draws: bool,
    pub ejects: bool,
}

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

    pub(super) fn check(&self) -> Result<(), String> {
        let [fewest, most] = self.seats;
        if !(SEATS.contains(&fewest) && SEATS.contains(&most) && fewest <= most) {
            return Err(bad_seats());
        }
        if self.knockout.as_ref().is_some_and(|it| it.ranks == 0) {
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
