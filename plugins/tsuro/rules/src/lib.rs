//! Tsuro as the course plays it, on a 10 × 10 board. `docs/reference/tsuro.md` has the rules.

mod board;
mod deck;
mod frame;
mod harnesses;
mod json;
mod place;
mod table;
mod tile;
mod turn;
mod wire;

use std::ops::RangeInclusive;

pub use board::{Board, Effect, Kind, Start};
pub use place::{Colour, Port, Position, SIZE, Square};
pub use tile::{Rotation, Tile, TileIndex};
pub use turn::Turn;
pub use wire::{read_turn, write_turn};

use xadmin_game::error::{Error, Result};
use xadmin_game::words::show;
use xadmin_game::{
    Format, Harness, League, Match, OptionError, Options, PythonCalls, Rng, Rulebook,
};

const FEWEST: usize = 3;
const MOST: usize = Colour::ALL.len();

/// The rulebook of Tsuro.
pub struct Tsuro;

impl Rulebook for Tsuro {
    fn name(&self) -> &'static str {
        "tsuro"
    }

    fn seats(&self) -> RangeInclusive<usize> {
        FEWEST..=MOST
    }

    fn formats(&self) -> &'static [Format] {
        &[Format::Knockout, Format::Single, Format::League]
    }

    fn option_keys(&self) -> &'static [&'static str] {
        &["deck", "table_size"]
    }

    fn options(
        &self,
        given: &Options,
        format: Format,
        players: usize,
    ) -> Result<Options, OptionError> {
        let is_league = format == Format::League;
        let shuffled = is_shuffled(given)?.unwrap_or(is_league);
        let deck = if shuffled { "shuffled" } else { "cycle" };
        let mut options = Options::from_iter([("deck".to_owned(), deck.into())]);

        let largest = players.clamp(FEWEST, MOST);
        let refuse = |message| {
            Err(OptionError {
                key: "table_size",
                message,
            })
        };
        match table_size(given)? {
            Some(_) if !is_league => refuse("table_size is only for a league".to_owned()),
            Some(size) if size > largest => refuse(format!(
                "table_size is {size}, but there are only {players} players"
            )),
            size => {
                if is_league {
                    options.insert("table_size".to_owned(), size.unwrap_or(largest).into());
                }
                Ok(options)
            }
        }
    }

    fn league(&self, options: &Options) -> League {
        let table_size = table_size(options).ok().flatten().unwrap_or(MOST);
        League {
            table_size,
            variants: vec![options.clone()],
        }
    }

    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        if !self.seats().contains(&seats) {
            return Err(Error::input(format!(
                "Tsuro is for {FEWEST} to {MOST} players, not {seats}"
            )));
        }
        let shuffled = is_shuffled(options).map_err(|error| Error::Input(error.message))?;
        let deck = deck::Deck::new((shuffled == Some(true)).then(|| Rng::new(seed)));
        Ok(Box::new(table::Table::new(seats, deck)))
    }

    fn ranks_that_go_on(&self) -> usize {
        2
    }

    fn harnesses(&self) -> &'static [Harness] {
        &harnesses::HARNESSES
    }

    fn course_strategies(&self) -> Option<&'static [&'static str]> {
        Some(&["first-s", "second-s", "third-s"])
    }

    fn python_calls(&self) -> PythonCalls {
        PythonCalls {
            informing: &["playing-as", "others", "end-of-tournament"],
            one_list: &["others"],
            tuples: &[],
            telltale: Some(("initial", None)),
        }
    }
}

fn is_shuffled(options: &Options) -> Result<Option<bool>, OptionError> {
    match options.get("deck") {
        None => Ok(None),
        Some(deck) if deck == "cycle" || deck == "shuffled" => Ok(Some(deck == "shuffled")),
        Some(deck) => Err(OptionError {
            key: "deck",
            message: format!(r#"deck must be "cycle" or "shuffled", not {}"#, show(deck)),
        }),
    }
}

fn table_size(options: &Options) -> Result<Option<usize>, OptionError> {
    let read = |value: &serde_json::Value| {
        (FEWEST..=MOST)
            .find(|size| value == size)
            .ok_or_else(|| OptionError {
                key: "table_size",
                message: format!("table_size must be 3, 4 or 5, not {}", show(value)),
            })
    };
    options.get("table_size").map(read).transpose()
}
