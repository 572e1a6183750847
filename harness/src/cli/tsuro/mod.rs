//! `xadmin tsuro`.

mod clients;
mod harness;
mod server;

use super::Exit;
use crate::error::Result;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    /// Read [index, degrees, port] values, and give the exit of each
    Tiles,
    /// Read a board and placements, and say where red ends up
    Board,
    /// Read a board and turns, and judge each legal or cheating
    Rules,
    /// Host a knockout for players that connect over TCP
    Server(server::Args),
    /// Connect a configuration's strategies to a server
    Clients(clients::Args),
}

pub fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::Tiles => harness::tiles(),
        Command::Board => harness::board(),
        Command::Rules => harness::rules(),
        Command::Server(args) => server::run(args),
        Command::Clients(args) => clients::run(args),
    }
}
