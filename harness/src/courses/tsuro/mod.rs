//! `xadmin tsuro`.

mod clients;
mod relay;
mod server;

use xadmin_game::Format;
use xadmin_tsuro::Tsuro;

use crate::args::Exit;
use crate::error::{Error, Result};
use crate::game::{Game, Rules};
use crate::grade;
use crate::record::Plan;

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 45678;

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
    /// Read three to five names, and play one game in which all use first-s
    Ref,
    /// Host a knockout for players that connect over TCP
    Server(server::Args),
    /// Connect a configuration's strategies to a server
    Clients(clients::Args),
}

pub fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::Tiles => harness("tiles"),
        Command::Board => harness("board"),
        Command::Rules => harness("rules"),
        Command::Ref => harness("ref"),
        Command::Server(args) => server::run(args),
        Command::Clients(args) => clients::run(args),
    }
}

fn harness(name: &str) -> Result<Exit> {
    grade::serve_harness(&Game::compiled(&Tsuro), name).map(|()| Exit::Done)
}

/// Refuses a tournament that the protocol cannot carry.
fn check_plan(plan: &Plan) -> Result<()> {
    if plan.rules != Rules::Compiled(&Tsuro) {
        return Err(Error::input(format!(
            "only tsuro is played over TCP, and this configuration is for {}; \
             use `xadmin run`, or `xadmin melburnia serve` to take submissions",
            plan.rules.name()
        )));
    }
    if plan.format == Format::League {
        return Err(Error::input(
            "a league cannot be played over TCP, because each of its games needs fresh players; \
             use the format knockout or single, or `xadmin run`",
        ));
    }
    Ok(())
}
