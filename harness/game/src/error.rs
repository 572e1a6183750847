//! Why a command could not do its job. A strategy's fault is a result, never one of these.

#![allow(missing_docs, reason = "the names say what each part of an error is")]
#![allow(clippy::missing_errors_doc, reason = "these functions make errors")]

use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Bad usage or input, or nothing to run.
    Input(String),
    /// The harness or the machine failed.
    Machine(String),
    /// A plugin game's own bug.
    Game(Box<GameFault>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameFault {
    pub bug: Bug,
    /// The game's file, with the line if that is known.
    place: String,
    why: String,
    number: Option<u64>,
    /// What was going on, such as `in turn 3, playing the move 2 of seat 0`.
    moment: Option<String>,
}

/// The kinds of a game's bug that `game check` tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    /// It raised an error, crashed or hung.
    Failed,
    NotJson,
    /// It refused a move that it had listed as legal.
    RefusedListed,
    Endless,
    /// It gave something else that the interface forbids.
    Broke,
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
}

impl GameFault {
    pub fn error(bug: Bug, place: String, why: String) -> Error {
        Error::Game(Box::new(GameFault {
            bug,
            place,
            why,
            number: None,
            moment: None,
        }))
    }
}

impl Display for GameFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        if let Some(number) = self.number {
            write!(f, ", in game {number}")?;
        }
        if let Some(moment) = &self.moment {
            write!(f, ", {moment}")?;
        }
        write!(f, ": {}", self.why)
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
