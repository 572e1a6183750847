//! `xadmin new`.

use crate::args::Exit;
use crate::args::GameChoice;
use crate::author::project::{Language, Project};
use crate::error::Result;
use crate::report;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The name of the strategy, and of the folder to make for it
    name: String,
    #[command(flatten)]
    game: GameChoice,
    /// The language to write it in
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Language,
}

pub fn run(args: Args) -> Result<Exit> {
    let project = Project::new(&args.name, &args.game.game, args.lang)?;
    project.write()?;
    report::print(&project.next_steps())?;
    Ok(Exit::Done)
}
