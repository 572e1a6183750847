//! What is fixed about a game, by which it is configured and scheduled.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Result;
use crate::{Explanation, Harness, Match, Options, PythonCalls};

/// What is fixed about a game: its name, table sizes, options and how a league covers it.
pub trait Rulebook: Sync {
    /// Returns the name by which a configuration asks for the game.
    fn name(&self) -> &'static str;

    /// Returns how many may sit at one table.
    fn seats(&self) -> RangeInclusive<usize>;

    /// Returns the formats it is played in. The first is the default.
    fn formats(&self) -> &'static [Format];

    /// Whether players that outlast their games get the call `end-of-tournament`.
    fn has_closing_call(&self) -> bool {
        self.formats().contains(&Format::Knockout)
    }

    /// Returns the keys that a configuration's `options` may hold.
    fn option_keys(&self) -> &'static [&'static str];

    /// Checks the user's options and fills in their defaults.
    ///
    /// # Errors
    /// An option has a value that the game does not allow, in this format or with so many players.
    fn options(
        &self,
        given: &Options,
        format: Format,
        players: usize,
    ) -> Result<Options, OptionError>;

    /// Returns the options that players may know.
    fn public_options(&self, options: &Options) -> Options {
        options.clone()
    }

    /// Returns the shape of one round of a league, given checked options.
    fn league(&self, options: &Options) -> League;

    /// Starts a game. Options may come from a record, so they are checked again.
    ///
    /// # Errors
    /// The options or the number of seats do not suit the game.
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>>;

    /// Returns how many ranks of each game of a knockout go on.
    fn ranks_that_go_on(&self) -> usize {
        1
    }

    /// Returns the oracles for the course's smaller assignments.
    fn harnesses(&self) -> &'static [Harness] {
        &[]
    }

    /// Returns the only house players that a test in a fest may name, if it may not name them all.
    fn course_strategies(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// Returns how its calls reach the methods of a Python player.
    fn python_calls(&self) -> PythonCalls {
        PythonCalls::default()
    }

    /// Returns how to show what [`Match::summary`] added to a result.
    fn explain(&self, _summary: &Map<String, Value>) -> Explanation {
        Explanation::default()
    }
}

/// How a tournament is organised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// All the players play one game.
    Single,
    /// The best of each game go on to the next round.
    Knockout,
    /// Everyone plays many games, and is ranked by them all.
    League,
}

impl Format {
    /// Every format.
    pub const ALL: [Format; 3] = [Format::Single, Format::Knockout, Format::League];

    /// Returns what a configuration calls it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Single => "single",
            Format::Knockout => "knockout",
            Format::League => "league",
        }
    }
}

/// Who meets whom in one round of a league: with two at a table every ordered pair, and with more
/// each run of neighbours in a shuffled circle.
#[derive(Clone, Debug, PartialEq)]
pub struct League {
    /// How many sit at each table.
    pub table_size: usize,
    /// Complete sets of options. Each table is played under every one, in this order.
    pub variants: Vec<Options>,
}

/// Why an option was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    /// The option that is at fault.
    pub key: &'static str,
    /// What is wrong, in words that name the option.
    pub message: String,
}
