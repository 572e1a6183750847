//! A checked configuration, with every default filled in.

use serde::{Deserialize, Serialize};
use xadmin_game::{Format, Options};

use crate::game::{LimitChanges, Limits, Rules};

/// All that decides a tournament, but for the code of its players and its game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub rules: Rules,
    pub format: Format,
    pub rounds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_games: Option<u64>,
    pub seed: u64,
    pub options: Options,
    #[serde(default, skip_serializing_if = "RankBy::is_usual")]
    pub rank_by: RankBy,
    pub limits: Limits,
    /// Oldest first. Events name a player by its index here.
    pub players: Vec<Entrant>,
}

/// What a league's standings go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RankBy {
    /// The share of rivals that a player finished ahead of.
    #[default]
    Score,
    /// The mean of the scores that the game gave it.
    Points,
}

/// One player, as the configuration lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// As the user wrote it.
    pub strategy: String,
    /// Which file of a folder or zip is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The shell command that builds a folder or zip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// `false` says that it has a class `Player` of its own, in a game that has an adapter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapter: Option<bool>,
    /// What reaches this player alone, in its set-up.
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    pub settings: Options,
}

impl Entrant {
    pub fn new(name: impl Into<String>, strategy: impl Into<String>) -> Entrant {
        Entrant {
            name: name.into(),
            strategy: strategy.into(),
            ..Entrant::default()
        }
    }
}

impl Plan {
    /// Returns one round, with the usual seed and the game's own limits.
    pub fn league(rules: Rules, options: Options, players: Vec<Entrant>) -> Plan {
        Plan {
            limits: rules.limits(LimitChanges::default()).unwrap_or_default(),
            rules,
            format: Format::League,
            rounds: 1,
            max_games: None,
            seed: 0,
            options,
            rank_by: RankBy::default(),
            players,
        }
    }

    /// Whether a game with these options is of a variant that only the configuration has, which
    /// students must not be shown.
    pub fn is_private(&self, options: &Options) -> bool {
        self.rules.is_private(&self.options, options)
    }

    /// Returns the name of the player at `index`.
    pub fn name(&self, index: usize) -> &str {
        self.players.get(index).map_or("?", |player| &player.name)
    }
}

impl RankBy {
    fn is_usual(&self) -> bool {
        *self == RankBy::default()
    }
}
