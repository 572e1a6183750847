//! One scheduled game.

use xadmin_rules::Options;

use super::seeds;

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
}
