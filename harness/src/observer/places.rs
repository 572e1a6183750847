//! Who finished behind whom in one game.

use crate::record::GameRecord;

/// The place of a player that was ejected. As in the standings, it lost even to another such.
const EJECTED: usize = usize::MAX;

/// Each player of a game, and its place from 0, the best.
pub struct Places(Box<[(usize, usize)]>);

impl Places {
    pub fn of(game: &GameRecord) -> Places {
        let places = (0..).map(|seat| game.outcome.place(seat).unwrap_or(EJECTED));
        Places(game.players.iter().copied().zip(places).collect())
    }

    pub fn has_all(&self, players: &[usize]) -> bool {
        let played = |player: &usize| self.0.iter().any(|(placed, _)| placed == player);
        players.iter().all(played)
    }

    /// Returns the players to whom `loser` lost.
    pub fn ahead_of(&self, loser: usize) -> impl Iterator<Item = usize> {
        let own = self.0.iter().find(|&&(placed, _)| placed == loser);
        let is_ahead = move |&&(rival, place): &&(usize, usize)| {
            rival != loser && own.is_some_and(|&(_, own)| own == EJECTED || place < own)
        };
        self.0.iter().filter(is_ahead).map(|&(rival, _)| rival)
    }

    /// Whether the first of `players` lost to the second, or to anyone if there is no second.
    pub fn is_loss(&self, players: &[usize]) -> bool {
        match *players {
            [] => false,
            [loser] => self.ahead_of(loser).next().is_some(),
            [loser, rival, ..] => self.ahead_of(loser).any(|other| other == rival),
        }
    }
}
