//! Why a command could not do its job. A strategy's fault is a result, never one of these.

#![allow(missing_docs, reason = "the names say what each part of an error is")]
#![allow(clippy::missing_errors_doc, reason = "these functions make errors")]

use std::fmt::{self, Display};

use crate::Seat;

/// A failure, by whose doing it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Bad usage or input, or nothing to run.
    Input(String),
    /// The harness or the machine failed.
    Machine(String),
    /// A plugin game's own bug.
    Game(Box<GameBug>),
}

/// A failure of a game's own code, with all that is known of where it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameBug {
    pub bug: Bug,
    /// The seat whose move broke the game, if the game had not listed that move.
    pub mover: Option<Seat>,
    /// The entrants whose results cannot be known: the mover, or else everyone at the table.
    /// It is empty for a failure outside any scheduled game.
    pub held: Vec<usize>,
    /// The game's file, with the line if that is known.
    place: String,
    why: String,
    number: Option<u64>,
    /// What was going on, such as `in turn 3, playing the move 2 of seat 0`.
    moment: Option<String>,
    /// The names of those who are held, once they are known.
    names: Vec<String>,
}

/// The kinds of a game's bug. `game check` picks the step to fail by these, and the server plays a
/// game again after `Lost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    /// It raised an error, crashed or hung.
    Failed,
    /// Its process was killed, or a new one did not load, which may be the machine's doing.
    Lost,
    NotJson,
    /// It refused a move that it had listed as legal.
    RefusedListed,
    Endless,
    /// It gave something else that the interface forbids.
    BadReply,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn input(message: impl Into<String>) -> Error {
        Error::Input(message.into())
    }

    pub fn machine(message: impl Into<String>) -> Error {
        Error::Machine(message.into())
    }

    /// Tells a game's bug what was going on. Any other error stays as it is.
    pub fn during(mut self, moment: impl FnOnce() -> String) -> Error {
        if let Error::Game(fault) = &mut self {
            fault.moment.get_or_insert_with(moment);
        }
        self
    }

    /// Tells a game's bug the number of the game. Any other error stays as it is.
    pub fn in_game(mut self, number: u64) -> Error {
        if let Error::Game(fault) = &mut self {
            fault.number = Some(number);
        }
        self
    }

    /// Tells a game's bug that it came of a move of `seat` that the game had not listed.
    pub fn on_unlisted_move(mut self, seat: Seat) -> Error {
        if let Error::Game(fault) = &mut self {
            fault.mover = Some(seat);
        }
        self
    }

    /// Tells a game's bug who sat in each seat, from which follows who is held.
    pub fn at_table(mut self, players: &[usize]) -> Error {
        if let Error::Game(fault) = &mut self {
            fault.held = match fault.mover {
                Some(seat) => vec![players[seat]],
                None => players.to_vec(),
            };
            fault.held.sort_unstable();
            fault.held.dedup();
        }
        self
    }

    /// Has a game's bug name those who are held in its message.
    pub fn naming<'a>(mut self, name: impl Fn(usize) -> &'a str) -> Error {
        if let Error::Game(fault) = &mut self {
            let quoted = fault
                .held
                .iter()
                .map(|&player| format!("{:?}", name(player)));
            fault.names = quoted.collect();
        }
        self
    }
}

impl GameBug {
    pub fn error(bug: Bug, place: String, why: String) -> Error {
        Error::Game(Box::new(GameBug {
            bug,
            mover: None,
            held: Vec::new(),
            place,
            why,
            number: None,
            moment: None,
            names: Vec::new(),
        }))
    }

    /// Returns the moment at which the game broke, if that came of a move that it had not listed.
    /// It quotes only the move, so its mover may be told.
    pub fn moment_of_unlisted_move(&self) -> Option<&str> {
        self.mover.and(self.moment.as_deref())
    }
}

impl Display for GameBug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        if let Some(number) = self.number {
            write!(f, ", in game {number}")?;
        }
        if let Some(moment) = &self.moment {
            write!(f, ", {moment}")?;
        }
        write!(f, ": {}", self.why)?;
        let names = self.names.join(", ");
        match self.mover {
            _ if names.is_empty() => Ok(()),
            Some(_) => write!(f, "\nthe move was made by {names}"),
            None => write!(f, "\nthe players were {names}"),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Input(message) | Error::Machine(message) => f.write_str(message),
            Error::Game(fault) => write!(f, "the game is at fault, and no player: {fault}"),
        }
    }
}

impl std::error::Error for Error {}

/// Turns any error into ours, saying what was being done and whose fault it is.
pub trait Blame<T> {
    fn blame_input(self, doing: impl Display) -> Result<T>;
    fn blame_machine(self, doing: impl Display) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn blame_input(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{doing}: {cause}")))
    }

    fn blame_machine(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Machine(format!("{doing}: {cause}")))
    }
}

/// What came of examining somebody's work, when neither xadmin nor the machine has failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked<T, Why = String> {
    /// The work will do, and this was made of it.
    Sound(T),
    /// The work will not do. That counts against its author alone, and stops nothing.
    Unfit(Why),
}

impl<T> Checked<T> {
    /// Turns `Ok` into `Sound`, and an [`Error::Input`] into `Unfit`.
    ///
    /// # Errors
    /// Any other error is passed on.
    pub fn of(result: Result<T>) -> Result<Checked<T>> {
        match result {
            Ok(made) => Ok(Checked::Sound(made)),
            Err(Error::Input(why)) => Ok(Checked::Unfit(why)),
            Err(error) => Err(error),
        }
    }
}

impl<T, Why> Checked<T, Why> {
    /// Whether the work will not do.
    pub fn is_unfit(&self) -> bool {
        matches!(self, Checked::Unfit(_))
    }

    /// Returns what was made of work that has to be sound.
    ///
    /// # Errors
    /// If the work is unfit, the error is what `blame` makes of the reason.
    pub fn require(self, blame: impl FnOnce(Why) -> Error) -> Result<T> {
        match self {
            Checked::Sound(made) => Ok(made),
            Checked::Unfit(why) => Err(blame(why)),
        }
    }
}
