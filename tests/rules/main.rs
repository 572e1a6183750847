//! The rules' tests, as one binary. Those in `vectors` are run by `tests/checks/vectors.sh`.

mod any_game;
mod melburnia;
mod play;
mod python;
mod rng;
mod tsuro_game;
mod tsuro_pieces;
mod vectors;
