//! `xadmin submit`.

use std::path::PathBuf;

use serde_json::Value;

use crate::args::{Exit, Output};
use crate::error::{Checked, Result};
use crate::server::client::Client;
use crate::{report, text};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A file, a folder or a zip
    #[arg(required_unless_present = "withdraw")]
    path: Option<PathBuf>,
    /// The address of the contest's page
    #[arg(long, env = "XADMIN_URL")]
    url: String,
    /// Your team's name or number, which a token implies
    #[arg(long, required_unless_present = "token")]
    team: Option<String>,
    /// The player's name on the leaderboard
    #[arg(long)]
    name: String,
    /// Your team's secret, if the contest has a roster
    #[arg(long, env = "XADMIN_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Take the player of that name out of the league
    #[arg(long, conflicts_with = "path")]
    withdraw: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Exit> {
    let client = Client::new(&args.url, args.team, args.token)?;
    let answer = match &args.path {
        Some(path) => client.add(&args.name, path)?,
        None => client.withdraw(&args.name)?,
    };
    let name = text::printable(&args.name);
    let told = |player: &Value| {
        if args.withdraw {
            format!("{name} is withdrawn.")
        } else {
            let page = text::printable(&client.page_of(player));
            format!("{name} passed its trial, and is in the league: {page}")
        }
    };
    match &answer {
        Checked::Sound(player) => args.output.print(player, told)?,
        Checked::Unfit(cause) => report::tell(&format!("refused: {cause}")),
    }
    Ok(Exit::of_check(!answer.is_unfit()))
}
