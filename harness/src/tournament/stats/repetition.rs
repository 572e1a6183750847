//! Notices when games only repeat earlier ones, as they do where nobody uses chance. A repeated
//! game is no new evidence, so an error rate or a settled place must not rest on it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::record::GameRecord;

/// The fewest repeated moves that count. Fewer may well be made again by luck.
const TELLING_MOVES: u64 = 24;

/// What the games so far show of repeating one another.
#[derive(Clone, Debug, Default)]
pub struct Repetition {
    /// For the hash of each seating and options, the hash of how its first game went.
    first_games: HashMap<u64, u64>,
    /// Whether any game went another way than the first of its seating and options.
    has_varied: bool,
    repeated_games: u64,
    repeated_moves: u64,
}

impl Repetition {
    pub fn add(&mut self, game: &GameRecord) {
        if self.has_varied {
            return;
        }
        let course = hash_of(&(&game.moves, &game.outcome.ranks, &game.outcome.scores));
        let setting = hash_of(&(&game.players, &game.options));
        match self.first_games.insert(setting, course) {
            None => {}
            Some(first) if first == course => {
                self.repeated_games += 1;
                self.repeated_moves += game.moves.len() as u64;
            }
            Some(_) => {
                self.has_varied = true;
                self.first_games = HashMap::new();
            }
        }
    }

    /// Whether some game has been played again, and none has gone another way.
    pub fn is_suspected(&self) -> bool {
        !self.has_varied && self.repeated_games > 0
    }

    /// Whether so much has been repeated, with no exception, that luck is an unlikely cause.
    pub fn is_evident(&self) -> bool {
        self.is_suspected()
            && self.repeated_moves >= TELLING_MOVES
            && 2 * self.repeated_games >= self.different_games()
    }

    /// Returns how many games were not repeats, as long as none has varied.
    pub fn different_games(&self) -> u64 {
        self.first_games.len() as u64
    }

    /// Returns how many times over the different games have been repeated.
    pub fn repeated_rounds(&self) -> u64 {
        self.repeated_games / self.different_games().max(1)
    }

    /// Returns the mean number of moves in a repeated game.
    pub fn moves_per_game(&self) -> u64 {
        self.repeated_moves / self.repeated_games.max(1)
    }
}

fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
