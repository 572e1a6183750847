//! Why a command could not do its job. A strategy's fault is a result, never one of these.

use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Bad usage or input, or nothing to run.
    Input(String),
    /// The harness or the machine failed.
    Machine(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn input(message: impl Into<String>) -> Error {
        Error::Input(message.into())
    }

    pub fn machine(message: impl Into<String>) -> Error {
        Error::Machine(message.into())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Error::Input(message) | Error::Machine(message)) = self;
        f.write_str(message)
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
