//! What is particular to one course: its commands, its wire protocol and its rubric. This is the
//! only part of the harness that names a game.

pub mod melburnia;
pub mod tsuro;

use crate::args::Exit;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// The course's smaller harnesses, and tournaments over TCP
    Tsuro(tsuro::Args),
    /// The submission server, its client, and marks
    Melburnia(melburnia::Args),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Tsuro(args) => tsuro::run(args),
        Command::Melburnia(args) => melburnia::run(args),
    }
}
