//! An upload or a practice game, which may take longer than a browser or a proxy would wait.

use jiff::Timestamp;

use super::refusal::Refusal;
use super::team::TeamName;
use super::token::secret;
use crate::error::Result;
use crate::text;

/// How much of a player's name is kept. It is checked only later, so one of any length may arrive
/// here.
const LONGEST_NAME_KEPT: usize = 200;

/// What a team has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttemptKind {
    Upload,
    Practice,
}

/// The id of the new player or of the game's replay, or else why there is none.
pub type AttemptResult = Result<i64, Refusal>;

/// One request of a team's, from when it arrives until it is decided.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub id: String,
    pub team: TeamName,
    pub kind: AttemptKind,
    /// The player's name.
    pub name: String,
    pub began: Timestamp,
    /// This is `None` while the attempt waits or runs.
    pub decision: Option<AttemptResult>,
}

impl Attempt {
    pub fn new(
        team: &TeamName,
        kind: AttemptKind,
        name: &str,
        began: Timestamp,
    ) -> Result<Attempt> {
        Ok(Attempt {
            id: secret()?,
            team: team.clone(),
            kind,
            name: text::clip(name, LONGEST_NAME_KEPT),
            began,
            decision: None,
        })
    }
}
