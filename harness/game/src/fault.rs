//! Why a player was ejected. A fault of the harness or the machine is never one of these.

use serde::{Deserialize, Serialize};

use crate::Violation;

/// How a player failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Which kind of failure it was.
    pub kind: FaultKind,
    /// May quote the player's source and output, so it is not for public pages.
    pub reason: String,
    /// The line of the player's own source, when it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The end of what the player printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

/// The ways in which a player can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// The strategy could not be loaded or created.
    Load,
    /// It made a move that the rules forbid.
    Illegal,
    /// Its reply did not have the shape that the call asks for.
    Malformed,
    /// It raised an exception or panicked.
    Exception,
    /// Its process ended, or its connection closed.
    Crash,
    /// SIGKILL or SIGTERM from outside ended it, which may be the machine's doing.
    Killed,
    /// It went over a time limit.
    Timeout,
}

impl FaultKind {
    /// Returns a phrase that follows a player's name.
    pub fn phrase(self) -> &'static str {
        match self {
            FaultKind::Load => "failed to load",
            FaultKind::Illegal => "made an illegal move",
            FaultKind::Malformed => "gave a malformed reply",
            FaultKind::Exception => "raised an error",
            FaultKind::Crash => "crashed",
            FaultKind::Killed => "was killed",
            FaultKind::Timeout => "ran out of time",
        }
    }
}

impl Fault {
    /// Returns a fault with no line and no log.
    pub fn new(kind: FaultKind, reason: impl Into<String>) -> Fault {
        Fault {
            kind,
            reason: reason.into(),
            line: None,
            log: String::new(),
        }
    }
}

impl From<Violation> for Fault {
    fn from(violation: Violation) -> Fault {
        match violation {
            Violation::Malformed(reason) => Fault::new(FaultKind::Malformed, reason),
            Violation::Illegal(reason) => Fault::new(FaultKind::Illegal, reason),
        }
    }
}
