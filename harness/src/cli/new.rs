//! `xadmin new`.

use std::path::Path;

use crate::args::{Exit, FindingArgs, GameChoice, HostingArgs, Plugins};
use crate::author::project::{Language, Project};
use crate::error::Result;
use crate::loader::Games;
use crate::record::Limits;
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The name of the strategy, and of the folder to make for it
    name: String,
    #[command(flatten)]
    game: GameChoice,
    /// The language to write it in
    #[arg(
        long,
        value_name = "LANGUAGE",
        default_value = "python",
        ignore_case = true
    )]
    lang: Language,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let search = &FindingArgs::from(args.plugins).search(Path::new(""))?;
    let loader = &args.hosting.game_loader()?;
    let game = Games { loader, search }.load(&args.game.game, Limits::default())?;
    start(&Project::private_strategy(&args.name, &game, args.lang)?)
}

/// Writes the project, and says what to do next.
pub(super) fn start(project: &Project) -> Result<Exit> {
    project.write()?;
    report::print(&project.next_steps)?;
    Ok(Exit::Done)
}
