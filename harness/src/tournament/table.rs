//! One scheduled game.

use xadmin_game::{FaultKind, Options};

use super::seeds;
use crate::error::{Error, Result};
use crate::game::{Game, Match};
use crate::loader::{Player, Roster, Setup};
use crate::record::{BrokenGame, GameRecord};
use crate::{process, referee};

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

/// What becomes of a tournament when one of its games breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnBreak {
    /// It stops, so that the game can be mended.
    Stop,
    /// It goes on without those whom the game's error holds, so that one hand-in stops no class.
    Hold,
}

impl OnBreak {
    /// What is recorded in place of the game at `table`, or else the `error` that stops the run.
    pub fn handle(self, table: &Table, error: Error) -> Result<BrokenGame> {
        match (self, error) {
            (OnBreak::Hold, Error::Game(fault)) => Ok(BrokenGame {
                number: table.number,
                round: table.round,
                players: table.players.clone(),
                reason: fault.to_string(),
                held: fault.held,
            }),
            (_, error) => Err(error),
        }
    }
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
    /// doing, the game is played once more before it counts. The same holds if the machine ran
    /// short of disk or of process slots.
    pub fn play(&self, game: &Game, roster: &dyn Roster) -> Result<GameRecord> {
        let attempt = || {
            let seats = self.players.iter().zip(&self.player_seeds);
            let players = seats.map(|(&index, &seed)| {
                roster.player(index, &Setup::new(game, &self.options, seed))
            });
            let mut players = players.collect::<Result<Vec<_>>>()?;
            Ok(self.play_with(game, &mut players)?.0)
        };
        let has = |record: &GameRecord, kinds: &[FaultKind]| {
            (record.ejections.iter()).any(|ejection| kinds.contains(&ejection.fault.kind))
        };
        let crashes = [FaultKind::Load, FaultKind::Exception, FaultKind::Crash];
        let attempt = || process::despite_shortages(attempt, |record| has(record, &crashes));
        let record = attempt()?;
        let killed = has(&record, &[FaultKind::Killed]);
        if killed { attempt() } else { Ok(record) }
    }

    /// Plays it with these players, by seat. Also gives the game as it ended.
    pub fn play_with<'a>(
        &self,
        game: &Game,
        players: &mut [Box<dyn Player + 'a>],
    ) -> Result<(GameRecord, Box<dyn Match>)> {
        let numbered = |error: Error| error.in_game(self.number).at_table(&self.players);
        let mut position =
            (game.start(&self.options, players.len(), self.seed)).map_err(numbered)?;
        let played = referee::play(&mut *position, players).map_err(numbered)?;
        let record = GameRecord {
            number: self.number,
            round: self.round,
            players: self.players.clone(),
            seed: self.seed,
            player_seeds: self.player_seeds.clone(),
            options: self.options.clone(),
            moves: played.moves,
            ejections: played.ejections,
            outcome: played.outcome,
        };
        Ok((record, position))
    }
}
