//! `xadmin list`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::check::seconds;
use super::common::{Finding, Hosting, Output, game_names};
use crate::author::catalogue::Catalogue;
use crate::error::Result;
use crate::record::Limits;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// Leave out the strategies of other games
    #[arg(long, value_name = "G", value_parser = game_names())]
    game: Option<String>,
    /// Look here too, before $XADMIN_PLUGINS and ./plugins
    #[arg(long, value_name = "DIR")]
    plugins: Vec<PathBuf>,
    /// How long each file may take to load
    #[arg(long, value_name = "S", value_parser = seconds, default_value_t = 5.0)]
    load_seconds: f64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    hosting: Hosting,
}

pub fn run(args: Args) -> Result<Exit> {
    let finding = Finding {
        plugins: args.plugins,
        by_name: false,
    };
    let search = finding.search(Path::new(""))?;
    let limits = Limits {
        load_seconds: args.load_seconds,
        ..Limits::default()
    };
    let mut catalogue = Catalogue::gather(&search, &args.hosting.loader(Vec::new())?, limits)?;
    if let Some(game) = &args.game {
        catalogue.keep_game(game);
    }
    args.output.print(&catalogue, Catalogue::table)?;
    Ok(Exit::Done)
}
