//! `xadmin melburnia submit`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};
use xadmin_melburnia::{CONDITIONS, Matrix};

use super::DEFAULT_PORT;
use super::socket::client::{self, ServerReply};
use crate::args::Exit;
use crate::args::Output;
use crate::error::Result;
use crate::report::{self, Align, Grid};
use crate::text;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The server's name or address
    #[arg(long, global = true, default_value = "127.0.0.1")]
    host: String,
    /// The server's port for submissions
    #[arg(long, global = true, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Your syndicate's secret, if the server has a roster
    #[arg(long, global = true, env = "XADMIN_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    /// Enter a player in the league
    Add {
        /// Python source that defines the class Player
        file: PathBuf,
        #[command(flatten)]
        player: Identity,
    },
    /// Take one of your players out of the league
    Delete(Identity),
    /// Play one game between two files
    Test {
        /// Player 1's source
        first: PathBuf,
        /// Player 2's source
        second: PathBuf,
        /// Player 1's victory condition
        #[arg(long, value_name = "CONDITION", value_parser = PossibleValuesParser::new(CONDITIONS))]
        vt1: String,
        /// Player 2's victory condition
        #[arg(long, value_name = "CONDITION", value_parser = PossibleValuesParser::new(CONDITIONS))]
        vt2: String,
        /// Give both players the same column
        #[arg(long)]
        same_column: bool,
        #[command(flatten)]
        output: Output,
    },
    /// See whether the server answers
    Ping,
}

#[derive(clap::Args, Debug)]
struct Identity {
    /// Your syndicate's number
    #[arg(long, value_name = "N")]
    syndicate: u32,
    /// The player's name on the leaderboard
    #[arg(long)]
    name: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut request = args.command.request()?;
    if let Some(token) = args.token {
        request["token"] = token.into();
    }
    match (client::ask(&args.host, args.port, &request)?, args.command) {
        (ServerReply::Refused(cause), _) => {
            report::tell(&format!("ERR: {cause}"));
            return Ok(Exit::Failed);
        }
        (ServerReply::Success(Some(game)), Command::Test { output, .. }) => {
            output.print(&game, game_table)?;
        }
        (ServerReply::Success(_), _) => report::print("SUCCESS")?,
    }
    Ok(Exit::Done)
}

impl Command {
    fn request(&self) -> Result<Value> {
        Ok(match self {
            Command::Ping => json!({"cmd": "PING"}),
            Command::Add { file, player } => json!({
                "cmd": "ADD",
                "syn": player.syndicate,
                "name": player.name,
                "data": text::read_file(file)?,
            }),
            Command::Delete(player) => {
                json!({"cmd": "DEL", "syn": player.syndicate, "name": player.name})
            }
            Command::Test {
                first,
                second,
                vt1,
                vt2,
                same_column,
                ..
            } => json!({
                "cmd": "TEST",
                "data": text::read_file(first)?,
                "data2": text::read_file(second)?,
                "vt1": vt1,
                "vt2": vt2,
                "same_col": same_column,
            }),
        })
    }
}

fn game_table(game: &Value) -> String {
    let Ok(matrix) = Matrix::from_json(&game[0]) else {
        return text::printable(&game.to_string());
    };
    let mut grid = Grid::new(matrix.names.iter().map(|name| (&**name, Align::Right)));
    for row in &matrix.rows {
        grid.row(row.map(|value| format!("{value:?}")));
    }
    let side = |number: usize| {
        let part = |at: usize| text::printable(game[number][at].as_str().unwrap_or_default());
        format!("Player {number}, {}: {} in {}", part(0), part(1), part(2))
    };
    let result = match game[3].as_u64() {
        Some(winner @ 1..) => format!("Player {winner} wins."),
        _ => "A draw.".to_owned(),
    };
    [grid.render(), side(1), side(2), result].join("\n")
}
