//! One scheduled game.

use xadmin_rules::{FaultKind, Options, Rulebook};

use super::seeds;
use crate::error::{Error, Result};
use crate::loader::{Player, Roster, Setup};
use crate::record::GameRecord;
use crate::referee;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// From 1, through the whole tournament.
    pub number: u64,
    pub round: u32,
    /// Indices of the players, by seat.
    pub players: Vec<usize>,
    pub options: Options,
    pub seed: u64,
    /// By seat.
    pub player_seeds: Vec<u32>,
}

impl Table {
    /// A game between fresh players, with every seed derived from the tournament's.
    pub fn new(root: u64, number: u64, round: u32, players: Vec<usize>, options: Options) -> Table {
        Table {
            number,
            round,
            seed: seeds::game(root, number),
            player_seeds: (0..players.len())
                .map(|seat| seeds::seat(root, number, seat))
                .collect(),
            players,
            options,
        }
    }

    /// Plays it with fresh players. If one is killed from outside, which may be the machine's
    /// doing, the game is played once more before it counts.
    pub fn play(&self, rulebook: &dyn Rulebook, roster: &dyn Roster) -> Result<GameRecord> {
        let attempt = || {
            let seats = self.players.iter().zip(&self.player_seeds);
            let players = seats.map(|(&index, &seed)| {
                roster.player(index, &Setup::new(rulebook, &self.options, seed))
            });
            self.play_with(rulebook, &mut players.collect::<Result<Vec<_>>>()?)
        };
        let game = attempt()?;
        let killed = game
            .ejections
            .iter()
            .any(|ejection| ejection.fault.kind == FaultKind::Killed);
        if killed { attempt() } else { Ok(game) }
    }

    /// Plays it with these players, by seat.
    pub fn play_with<'a>(
        &self,
        rulebook: &dyn Rulebook,
        players: &mut [Box<dyn Player + 'a>],
    ) -> Result<GameRecord> {
        let mut game = rulebook
            .start(&self.options, players.len(), self.seed)
            .map_err(Error::input)?;
        let played = referee::play(&mut *game, players)?;
        Ok(GameRecord {
            number: self.number,
            round: self.round,
            players: self.players.clone(),
            seed: self.seed,
            player_seeds: self.player_seeds.clone(),
            options: self.options.clone(),
            moves: played.moves,
            ejections: played.ejections,
            outcome: played.outcome,
        })
    }
}
