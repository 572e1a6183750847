//! `xadmin list`.

use std::path::{Path, PathBuf};

use crate::args::Exit;
use crate::args::{Finding, Hosting, Output, game_names, seconds};
use crate::author::catalogue::Catalogue;
use crate::error::Result;
use crate::record::Limits;
use crate::report::{Align, Grid, progress_bar};
use crate::text;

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
    let loader = args.hosting.loader(Vec::new())?;
    let bar = progress_bar(Some(0), "files");
    let progress = |examined, files| {
        bar.set_length(files as u64);
        bar.set_position(examined as u64);
    };
    let mut catalogue = Catalogue::gather(&search, &loader, limits, &progress)?;
    bar.finish_and_clear();
    if let Some(game) = &args.game {
        catalogue.keep_game(game);
    }
    args.output.print(&catalogue, table)?;
    Ok(Exit::Done)
}

fn table(catalogue: &Catalogue) -> String {
    let headings = ["Name", "Game", "Kind", "Origin", "Status"];
    let mut grid = Grid::new(headings.map(|heading| (heading, Align::Left)));
    let mut reasons = String::new();
    for entry in &catalogue.strategies {
        let status = format!("{:?}", entry.status).to_lowercase();
        let game = entry.game.as_deref().unwrap_or("?");
        grid.row([&entry.name, game, entry.kind.name(), &entry.origin, &status]);
        if let Some(reason) = &entry.reason {
            let who = text::printable(&format!("{} ({})", entry.name, entry.origin));
            reasons += &format!("\n\n{who}: {}", text::printable_lines(reason));
        }
    }
    grid.render() + &reasons
}
