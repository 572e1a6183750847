//! One scheduled game.

use xadmin_game::{FaultKind, Options};

use super::seeds;
use crate::error::{Error, Result};
use crate::game::Match;
use crate::loader::{Roster, Setup};
use crate::process::{self, Suspicion};
use crate::record::{BrokenGame, Ejection, GameRecord};
use crate::referee::{Referee, Team};

/// Who is to play one game, with which options and seeds.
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
    /// Returns what is recorded in place of the game at `table`, or else the `error` that stops the
    /// run.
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
    /// Returns a game between fresh players, with every seed derived from the tournament's.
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

    /// Plays it with fresh players, and once more if the machine may have spoiled it.
    pub fn play(&self, referee: Referee, roster: &dyn Roster) -> Result<GameRecord> {
        let game = referee.game;
        let attempt = || {
            let mut teams = Vec::new();
            for (&index, &seed) in self.players.iter().zip(&self.player_seeds) {
                let setup = Setup::new(game, &self.options, seed);
                teams.push(Team::new(roster, index, &setup, &game.rules)?);
            }
            let mut lent: Vec<&mut Team> = teams.iter_mut().collect();
            Ok(self.play_with(referee, &mut lent)?.0)
        };
        process::with_retries(attempt, |record| suspicion(&record.ejections))
    }

    /// Plays it with these players, by seat. Also gives the game as it ended.
    pub fn play_with(
        &self,
        referee: Referee,
        teams: &mut [&mut Team],
    ) -> Result<(GameRecord, Box<dyn Match>)> {
        let numbered = |error: Error| error.in_game(self.number).at_table(&self.players);
        let position = referee.game.start(&self.options, teams.len(), self.seed);
        let mut position = position.map_err(numbered)?;
        let played = referee.play(&mut *position, teams).map_err(numbered)?;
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
            move_data: played.move_data,
        };
        Ok((record, position))
    }
}

/// Returns how far the machine may be to blame for these ejections.
pub fn suspicion(ejections: &[Ejection]) -> Suspicion {
    let of = |ejection: &Ejection| match ejection.fault.kind {
        FaultKind::Killed => Suspicion::Killed,
        FaultKind::Load | FaultKind::Exception | FaultKind::Crash => Suspicion::Failed,
        FaultKind::Illegal | FaultKind::Malformed | FaultKind::Timeout => Suspicion::None,
    };
    ejections.iter().map(of).max().unwrap_or(Suspicion::None)
}
