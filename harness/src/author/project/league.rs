//! The league in which a new strategy meets the house.

use std::env;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::terms::Terms;
use crate::config::node::TypedFile;
use crate::error::{Blame, Result};
use crate::game::Game;
use crate::loader::{Setup, house_players};
use crate::text;

/// What it is called in a project, and in a game's `template/` folder.
pub const FILE: &str = "league.json";
const ROUNDS: u32 = 5;

/// What a game's `template/league.json` changes.
#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
pub struct Changes {
    /// The house players that take part. By default they all do.
    house: Option<Vec<String>>,
    /// What a Python project gets a copy of: the rules, and house players by their names.
    pub share: Option<Vec<String>>,
    /// Any keys of a configuration.
    #[serde(flatten)]
    keys: Map<String, Value>,
}

impl Changes {
    pub fn read(file: Option<&[u8]>) -> Result<Changes> {
        let origin = "the game's template/league.json";
        let Some(bytes) = file else {
            return Ok(Changes::default());
        };
        let typed = text::read(bytes, origin)?;
        let value = TypedFile::new(origin, &typed).root()?.value()?;
        serde_json::from_value(value).blame_input(origin)
    }
}

/// Names for a game that lead to it with no plugins folder.
pub struct Address {
    pub from_here: String,
    /// From a folder in the working directory.
    from_project: String,
}

impl Address {
    pub fn of(game: &Game) -> Address {
        let written = game.rules.written();
        let on_disk = game.home.private.first();
        let Some(place) = on_disk.filter(|_| game.home.bundled.is_none()) else {
            return Address {
                from_here: written.to_owned(),
                from_project: written.to_owned(),
            };
        };
        let argument = game
            .home
            .argument
            .as_ref()
            .map_or(String::new(), |argument| format!(":{argument}"));
        // A game under the working directory may well be moved together with the project.
        let relative = env::current_dir()
            .ok()
            .and_then(|here| place.strip_prefix(here).ok());
        let from = |start: &str| match relative {
            Some(relative) => format!("{start}/{}{argument}", relative.display()),
            None => format!("{}{argument}", place.display()),
        };
        Address {
            from_here: from("."),
            from_project: from(".."),
        }
    }
}

/// Returns the league. `name` and `strategy` are the new player's.
pub fn write(
    game: &Game,
    terms: &Terms,
    address: &Address,
    name: &str,
    strategy: &str,
    changes: Changes,
) -> Value {
    let Changes { house, keys, .. } = changes;
    let house = house.unwrap_or_else(|| {
        house_players(game)
            .into_iter()
            .map(|named| named.0)
            .collect()
    });
    let mut league = json!({"game": address.from_project, "format": "league", "rounds": ROUNDS});
    for (key, value) in keys {
        league[key] = value;
    }
    if let Some(limits) = &terms.limits {
        league["options"] = Setup::new(game, &terms.options, 0).options.into();
        let seats = game.rules.seats();
        if seats.start() < seats.end() {
            league["options"]["table_size"] = terms.seats.into();
        }
        league["limits"] = json!(limits);
    }
    league["players"] = players(name, strategy, &house, terms.seats);
    league
}

/// Returns the new player and the house, with copies of the last if a table needs more.
fn players(name: &str, strategy: &str, house: &[String], fewest: usize) -> Value {
    // No strategy's name has a space, so none is the same as a house player's.
    let mut players = vec![(name.to_owned(), strategy)];
    players.extend(
        house
            .iter()
            .map(|name| (format!("house {name}"), name.as_str())),
    );
    let (name, strategy) = players[house.len()].clone();
    let copies = (2..).map(|copy| (format!("{name} {copy}"), strategy));
    players.extend(copies.take(fewest.saturating_sub(players.len())));
    let player = |(name, strategy)| json!({"name": name, "strategy": strategy});
    players.into_iter().map(player).collect()
}
