//! Why a team did not get what it asked for, in words for that team.

use serde::{Deserialize, Serialize};

use super::log::log;
use crate::error::Error;

/// A refusal, whose cause decides the HTTP status.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub cause: Cause,
    pub message: String,
}

/// The kind of a refusal. The database holds these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Malformed,
    /// The server does not know who is asking.
    Unidentified,
    Forbidden,
    Absent,
    /// A name is taken, a team has too many players, or the deadline has passed.
    Conflict,
    TooLarge,
    TooSlow,
    /// The player does not work.
    Broken,
    TooOften,
    Busy,
    /// The server's own failure.
    Failed,
}

impl Cause {
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal {
            cause: self,
            message: message.into(),
        }
    }
}

/// An error may quote the game's source or the server's paths, so only the log has it.
impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        log(&format!("cannot serve a request: {error}"));
        Cause::Failed.because("the server failed, not your code; try again, or tell the lecturer")
    }
}
