//! A player that has entered the contest, and what has become of it.

use jiff::Timestamp;

use super::team::TeamName;

pub type PlayerId = u32;
/// The older player, then the newer.
pub type PlayerPair = [PlayerId; 2];

/// One version of a team's player, or a house player.
#[derive(Clone, Debug)]
pub struct EnteredPlayer {
    pub id: PlayerId,
    /// A house player has no team.
    pub team: Option<TeamName>,
    pub name: String,
    pub added: Timestamp,
}

/// Why a player has left the contest for good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Departure {
    Withdrawn,
    /// A new version has taken its name.
    Replaced,
    /// Staff have removed it, for a reason that its team sees.
    Removed(String),
}

/// A player that is out of the standings, because the game's own code failed in one of its games.
/// Neither a win nor a loss would be known to be right.
#[derive(Clone, Debug)]
pub struct Hold {
    pub player: EnteredPlayer,
    pub since: Timestamp,
    /// What happened, in words for its team.
    pub cause: String,
    /// The game's error. It may quote the rules or a private variant, so only staff see it.
    pub error: String,
}
