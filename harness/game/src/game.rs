//! What a game must provide to be refereed, scheduled and drawn.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Explanation, Fault, Harness, PythonCalls};

/// A place at the table, from 0, oldest player first.
pub type Seat = usize;

/// A game's `options` object.
pub type Options = Map<String, Value>;

/// One game in progress. It asks one seat at a time: a game with simultaneous moves or hidden
/// information holds replies back and leaves secrets out of its calls.
pub trait Game {
    /// The call that the game is waiting on, or `None` once it is over.
    fn request(&self) -> Option<Request>;

    /// Plays the reply to the current request. A refused reply leaves the game as it was.
    ///
    /// # Errors
    /// The reply is malformed, or is a move that the rules forbid.
    fn answer(&mut self, reply: &Value) -> Result<(), Violation>;

    /// Removes the seat of the current request as a cheater.
    fn eject(&mut self);

    /// The result, once there is no request left.
    fn outcome(&self) -> Outcome;

    /// Everything an observer draws now, secrets included, so that a viewer needs no rules.
    fn frame(&self) -> Value;

    /// Keys that a `single` game adds to its result; `names` is by seat.
    fn summary(&self, _names: &[&str]) -> Map<String, Value> {
        Map::new()
    }

    /// Advice for a player that has just failed the current request.
    fn hint(&self, _fault: &Fault) -> Option<String> {
        None
    }

    /// Whether the current request has no legal reply, so that any player would lose here.
    fn is_dead_end(&self) -> bool {
        false
    }

    /// What the players call a seat, such as its colour.
    fn seat_name(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// How the finished game ended for a seat, in words that follow its player's name.
    fn ending(&self, _seat: Seat) -> Option<String> {
        None
    }
}

/// What is fixed about a game: its name, table sizes, options and how a league covers it.
pub trait Rulebook: Sync {
    /// The name by which a configuration asks for the game.
    fn name(&self) -> &'static str;

    /// How many may sit at one table.
    fn seats(&self) -> RangeInclusive<usize>;

    /// The formats it is played in. The first is the default.
    fn formats(&self) -> &'static [Format];

    /// Whether players that outlast their games get [`Call::end_of_tournament`].
    fn has_farewell(&self) -> bool {
        self.formats().contains(&Format::Knockout)
    }

    /// The keys that a configuration's `options` may hold.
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

    /// The options that players may know.
    fn public_options(&self, options: &Options) -> Options {
        options.clone()
    }

    /// The shape of one round of a league, given checked options.
    fn league(&self, options: &Options) -> League;

    /// Starts a game. Options may come from a record, so they are checked again.
    ///
    /// # Errors
    /// The options or the number of seats do not suit the game.
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Game>, String>;

    /// How many ranks of each game of a knockout go on.
    fn ranks_that_go_on(&self) -> usize {
        1
    }

    /// The oracles for the course's smaller assignments.
    fn harnesses(&self) -> &'static [Harness] {
        &[]
    }

    /// The only house players that a test in a fest may name, if it may not name them all.
    fn course_strategies(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// How its calls reach the methods of a Python player.
    fn python_calls(&self) -> PythonCalls {
        PythonCalls::default()
    }

    /// How to show what [`Game::summary`] added to a result.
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

    /// What a configuration calls it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Single => "single",
            Format::Knockout => "knockout",
            Format::League => "league",
        }
    }
}

/// Who meets whom in one round of a league.
#[derive(Clone, Debug, PartialEq)]
pub enum League {
    /// The players are shuffled into a circle, and each run of neighbours is a table.
    Circle {
        /// How many sit at each table.
        table_size: usize,
    },
    /// Every ordered pair plays once under each of these complete sets of options.
    Pairs {
        /// The sets of options, in the order in which they are played.
        variants: Vec<Options>,
    },
}

/// Why an option was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    /// The option that is at fault.
    pub key: &'static str,
    /// What is wrong, in words that name the option.
    pub message: String,
}

/// A message to a player: `[name, [arguments]]` as one line of JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    name: &'static str,
    text: String,
}

impl Call {
    /// `arguments` must serialise as a JSON array, as tuples and slices do.
    pub fn new(name: &'static str, arguments: impl Serialize) -> Call {
        let mut text = Vec::with_capacity(1024);
        serde_json::to_writer(&mut text, &(name, arguments)).expect("arguments are plain data");
        let text = String::from_utf8(text).expect("JSON is UTF-8");
        Call { name, text }
    }

    /// For a call that is too frequent to go through `serde`.
    pub fn written(name: &'static str, text: String) -> Call {
        Call { name, text }
    }

    /// The administrator's last call in a knockout or a single game. Its reply is `"void"`.
    pub fn end_of_tournament(won: bool) -> Call {
        Call::new("end-of-tournament", [won])
    }

    /// The call's name, such as `take-turn`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The whole line, with no line ending.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line, without a copy.
    pub fn into_text(self) -> String {
        self.text
    }
}

/// A call that a game is waiting on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The seat that is asked.
    pub seat: Seat,
    /// The turn (in Tsuro, the round) from 1; 0 for what comes before the first.
    pub turn: u32,
    /// What it is asked.
    pub call: Call,
}

/// Why a reply was refused, in words that its author can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    /// It does not have the shape that the call asks for.
    Malformed(String),
    /// It is a move that the rules forbid. The text names the rule and the legal moves.
    Illegal(String),
}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Seats, best rank first. No rank is empty, and cheaters have none.
    pub ranks: Vec<Vec<Seat>>,
    /// By seat, in a game with victory conditions that was played to its end; else empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Goal>,
}

/// A seat's victory condition, and whether it held at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// The condition's name.
    pub name: String,
    /// Whether it held.
    pub met: bool,
}
