//! Tools for the authors of strategies and games: start one, find them all, vet one, compare two.
//! `probe` and `right_game` are helpers that the commands share. Every other module does the work
//! of one command, and `check` is a good one to read first.

pub mod catalogue;
pub mod check;
pub mod duel;
pub mod game_check;
pub mod games;
pub mod probe;
pub mod project;
pub mod right_game;
