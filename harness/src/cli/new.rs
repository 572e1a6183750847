//! `xadmin new`.

use xadmin_rules::GAMES;

use crate::args::Exit;
use crate::args::game_names;
use crate::author::project::{Language, Project};
use crate::error::Result;
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The name of the strategy, and of the folder to make for it
    name: String,
    /// The game that it plays
    #[arg(long, value_name = "G", value_parser = game_names(), default_value = GAMES[0].name())]
    game: String,
    /// The language to write it in
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Language,
}

pub fn run(args: Args) -> Result<Exit> {
    let project = Project::new(&args.name, &args.game, args.lang)?;
    project.write()?;
    report::print(&project.next_steps())?;
    Ok(Exit::Done)
}
