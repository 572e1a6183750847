//! What a course with a handout of its own may change in a contest.

use xadmin_game::{Options, Seat};

use super::entry::{EnteredPlayer, PlayerPair};
use super::team::TeamName;
use super::upload::Upload;

/// The names that a course has for things.
pub struct Words {
    /// The file in the data folder.
    pub database: &'static str,
    /// The site's title, which is otherwise that of the game's README.
    pub title: Option<&'static str>,
    /// What a team is called.
    pub team: &'static str,
    /// The verb for taking a player out.
    pub withdraw: &'static str,
    /// The command that makes a roster.
    pub roster: &'static str,
}

/// How a player's page divides its games.
pub struct Axes {
    pub heading: &'static str,
    pub explanation: &'static str,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
}

/// The ways in which a course's contest differs from a plain one. Each method has the plain
/// default.
pub trait Course: Send + Sync {
    fn words(&self) -> Words {
        Words {
            database: "contest.db",
            title: None,
            team: "team",
            withdraw: "withdraw",
            roster: "xadmin roster",
        }
    }

    /// Returns SQL that fills version 2's tables from version 1's, whose names then begin with
    /// `old_`. Only a course has a database that old.
    fn migration(&self) -> Option<&'static str> {
        None
    }

    /// Whether every team is a number. JSON then gives it under the course's word for a team too.
    fn numbers_teams(&self) -> bool {
        false
    }

    /// Returns the upload as it is to be stored and played, or why the course takes no such thing.
    fn accept(&self, upload: Upload) -> Result<Upload, String> {
        Ok(upload)
    }

    /// Returns the variant of a pair's game with this number, if the course fixes their order.
    fn variant(&self, _pair: PlayerPair, _number: u32) -> Option<usize> {
        None
    }

    /// Returns the rows and columns of a grid. `private` says of each variant whether it is.
    fn axes(&self, private: &[bool], seats: usize) -> Axes {
        let variant = |index: usize| match private.len() {
            _ if private[index] => format!("Private {}", index + 1),
            1 => "All".to_owned(),
            _ => format!("Variant {}", index + 1),
        };
        Axes {
            heading: "Score by seat",
            explanation: "A row is a variant of the game, and a column this player's seat.",
            rows: (0..private.len()).map(variant).collect(),
            columns: (1..=seats).map(|seat| format!("Seat {seat}")).collect(),
        }
    }

    /// Returns the row and the column of a game, for the player in this seat.
    fn cell(&self, variant: usize, seat: Seat) -> [usize; 2] {
        [variant, seat]
    }

    /// Words that follow "in turn 3" when a player fails in this seat.
    fn occasion(&self, _options: &Options, _seat: Seat) -> String {
        String::new()
    }

    /// Returns more keys for the leaderboard, given the league's options.
    fn facts(&self, _options: &Options) -> Options {
        Options::new()
    }
}

/// A contest that a configuration describes in full.
pub struct Plain;

impl Course for Plain {}

impl dyn Course {
    /// Reads a team as someone has written it. The error says what a team must be.
    pub fn team(&self, written: &str) -> Result<TeamName, String> {
        let noun = self.words().team;
        match TeamName::new(written) {
            Ok(team) if team.number().is_some() || !self.numbers_teams() => Ok(team),
            Err(rule) if !self.numbers_teams() => Err(format!("the {noun} must be {rule}")),
            _ => Err(format!("the {noun} must be a whole number")),
        }
    }

    /// Returns a player's name with its team, since teams may well choose the same name.
    pub fn label(&self, player: &EnteredPlayer) -> String {
        let team = player.team.as_ref().map(|team| self.call(team));
        format!("{} ({})", player.name, team.as_deref().unwrap_or("house"))
    }

    /// Names a team in a sentence, as in `team 4` or `team Owls`.
    pub fn call(&self, team: &TeamName) -> String {
        format!("{} {team}", self.words().team)
    }
}
