//! `xadmin list`.

use std::path::Path;

use crate::args::Exit;
use crate::args::{FindingArgs, HostingArgs, Output, Plugins, seconds};
use crate::author::catalogue::Catalogue;
use crate::error::Result;
use crate::loader::{Games, Loader, Settings};
use crate::record::Limits;
use crate::report::progress_bar;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// Leave out the strategies of other games
    #[arg(long, value_name = "G")]
    game: Option<String>,
    #[command(flatten)]
    plugins: Plugins,
    /// How long each file may take to load
    #[arg(long, value_name = "S", value_parser = seconds, default_value_t = 5.0)]
    load_seconds: f64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let search = &FindingArgs::from(args.plugins).search(Path::new(""))?;
    let limits = Limits {
        load_seconds: args.load_seconds,
        ..Limits::default()
    };
    let loader = &Loader::new(Settings {
        limits_are_flags: true,
        ..args.hosting.settings()?
    });
    let bar = progress_bar(Some(0), "files");
    let progress = |examined, files| {
        bar.set_length(files as u64);
        bar.set_position(examined as u64);
    };
    let games = Games { loader, search };
    let catalogue = Catalogue::gather(games, args.game.as_deref(), limits, &progress)?;
    bar.finish_and_clear();
    args.output.print(&catalogue, Catalogue::table)?;
    Ok(Exit::Done)
}
