//! Reads a tournament's configuration, and finds its strategies. Start at [`Config::parse`].

pub mod node;
mod parse;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;
use xadmin_game::{Format, Options};

use crate::error::{Checked, Error, Result};
use crate::game::{Game, Rules, SEATS};
use crate::loader::{Finder, Games, Remark, Strategy};
use crate::record::{Entrant, Plan};
use crate::text;
use parse::Usual;

/// A configuration that has been checked. Its strategies have not been looked for yet.
pub struct Config {
    pub plan: Plan,
    pub game: Game,
    /// The rules as entrants may see them: with the game's own variants, since the configuration's
    /// may be private.
    pub public_rules: Rules,
    /// Whether the file has a `seed`. If not, the plan's is 0, which anyone can guess.
    pub has_seed: bool,
    /// The options as the file gives them, with no default filled in.
    pub given_options: Options,
    /// What errors call the file.
    origin: String,
    /// For each player, the lines of its name and its strategy.
    lines: Vec<[usize; 2]>,
}

/// Every player's strategy, and what the user should know about how they were found.
pub struct Entrants {
    pub strategies: Vec<Arc<Strategy>>,
    pub notes: Vec<String>,
}

/// Everything that is wrong with a configuration's players, a line for each.
pub struct Problems(pub Vec<String>);

impl From<Problems> for Error {
    fn from(Problems(lines): Problems) -> Error {
        Error::input(match &lines[..] {
            [only] => only.clone(),
            _ => format!(
                "{} problems, so no game was played:\n{}",
                lines.len(),
                lines.join("\n")
            ),
        })
    }
}

/// Returns what a configuration has as its `game`. One that is not JSON is an error, which parsing
/// explains.
pub fn game_named_in(json: &str) -> Result<Option<Value>, crate::json::Flaw> {
    let root = crate::json::typed_value(json)?;
    Ok(root.get("game").filter(|game| !game.is_null()).cloned())
}

impl Config {
    /// Reads and checks a configuration. `origin` is what errors call it, and `usual` is its game
    /// unless it names one.
    pub fn parse(json: &str, origin: &str, games: Games, usual: &Game) -> Result<Config> {
        Config::parse_with_guests(json, origin, games, usual, 0)
    }

    /// Does as [`Config::parse`], for a tournament that this many more players will join.
    pub fn parse_with_guests(
        json: &str,
        origin: &str,
        games: Games,
        usual: &Game,
        guests: usize,
    ) -> Result<Config> {
        let usual = Usual {
            game: usual,
            format: None,
            guests,
        };
        parse::config(
            node::TypedFile::new(origin, json).root()?,
            origin,
            games,
            usual,
        )
    }

    /// Reads a configuration for a league that players will join one by one, until they fill the
    /// largest table.
    pub fn parse_contest(json: &str, origin: &str, games: Games) -> Result<Config> {
        let usual = Usual {
            game: &Game::default(),
            format: Some(Format::League),
            guests: *SEATS.end(),
        };
        parse::config(
            node::TypedFile::new(origin, json).root()?,
            origin,
            games,
            usual,
        )
    }

    /// Returns one round of a league, for a command that has arguments in place of a file.
    pub fn league(mut game: Game, given: &Options, players: Vec<Entrant>) -> Result<Config> {
        let known = game.rules.option_keys();
        if let Some(key) = given.keys().find(|key| !known.contains(&key.as_str())) {
            let what = parse::options_of(&game.rules);
            let advice = text::advice(key, &known);
            return Err(Error::input(node::unknown_key(key, &what, &advice)));
        }
        let mut given = given.clone();
        given.retain(|_, value| !value.is_null());
        let options = game.rules.options(&given, Format::League, players.len());
        let options = options.map_err(|problem| Error::input(problem.message))?;
        game.rules = game.rules.with_options_fixed(&given);
        Ok(Config {
            lines: vec![[0; 2]; players.len()],
            plan: Plan::league(game.rules.clone(), options, players),
            public_rules: game.rules.clone(),
            game,
            has_seed: false,
            given_options: given.clone(),
            origin: String::new(),
        })
    }

    /// Returns a league of nobody in particular that fills the largest table, so that options are
    /// checked as a configuration's are.
    pub fn full_table(game: Game, given: &Options) -> Result<Config> {
        let players = vec![Entrant::default(); *game.rules.seats().end()];
        Config::league(game, given, players)
    }

    /// Finds and opens every player's strategy, or else lists each that is missing and each name
    /// that is used twice.
    pub fn entrants(&self, source: Games) -> Result<Checked<Entrants, Problems>> {
        let mut problems = self.repeated_names();
        let players = self.plan.players.iter().collect::<Vec<_>>();
        let found = Finder::new(source, &self.game).find_each(&players);
        let mut strategies = Vec::new();
        let mut remarks = Vec::new();
        for ((player, &[_, line]), found) in players.iter().zip(&self.lines).zip(found) {
            let name = &player.name;
            match found {
                _ if player.strategy.is_empty() => {
                    problems.push((line, format!("player {name:?} has no \"strategy\"")));
                }
                Ok(found) => {
                    strategies.push(found.strategy);
                    remarks.extend(found.remarks);
                }
                Err(Error::Input(cause)) => {
                    problems.push((line, format!("player {name:?}: {cause}")))
                }
                Err(error) => return Err(error),
            }
        }
        if let Err(problems) = self.refuse(problems) {
            return Ok(Checked::Unfit(problems));
        }
        Ok(Checked::Sound(Entrants {
            strategies,
            notes: Remark::notes(remarks),
        }))
    }

    /// Checks the names alone, for a tournament whose players are remote, and so have no strategies
    /// here.
    pub fn check_names(&self) -> Result<(), Problems> {
        self.refuse(self.repeated_names())
    }

    fn repeated_names(&self) -> Vec<(usize, String)> {
        let mut first_lines = HashMap::new();
        let mut problems = Vec::new();
        for (player, &[line, _]) in self.plan.players.iter().zip(&self.lines) {
            match first_lines.get(&player.name) {
                Some(first) => problems.push((
                    line,
                    format!(
                        "the name {:?} is used twice, first on line {first}",
                        player.name
                    ),
                )),
                None => {
                    first_lines.insert(&player.name, line);
                }
            }
        }
        problems
    }

    fn refuse(&self, mut problems: Vec<(usize, String)>) -> Result<(), Problems> {
        problems.sort_by_key(|&(line, _)| line);
        let lines: Vec<_> = problems
            .iter()
            .map(|(line, cause)| node::located(&self.origin, *line, cause))
            .collect();
        if lines.is_empty() {
            return Ok(());
        }
        Err(Problems(lines))
    }
}
