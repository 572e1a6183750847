//! `xadmin export`.

use std::path::PathBuf;

use super::serve::Data;
use crate::args::{Exit, Output};
use crate::class::{CLASS, STANDINGS};
use crate::error::Result;
use crate::report::{self, Align, Grid};
use crate::server::export::{self, Exported};

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    data: Data,
    /// A new or empty folder to write to
    #[arg(long, value_name = "DIR", default_value = "export")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Exit> {
    let exported = export::export(&args.data.data, &mut export::into_folder(&args.out)?)?;
    args.output.print(&exported, table)?;
    let [class, standings] = [CLASS, STANDINGS].map(|name| args.out.join(name));
    let class = class.display();
    let standings = standings.display();
    report::tell(&format!("wrote {standings}, and {class} for `xadmin mark`"));
    Ok(Exit::of_check(!exported.teams.iter().any(|team| team.held)))
}

fn table(exported: &Exported) -> String {
    let mut grid = Grid::new([
        ("position", Align::Right),
        ("team", Align::Left),
        ("player", Align::Left),
        ("score", Align::Right),
    ]);
    for team in &exported.teams {
        let unplaced = if team.held { "held" } else { "-" };
        grid.row([
            team.position
                .map_or(unplaced.to_owned(), |position| position.to_string()),
            team.team.to_string(),
            team.player.clone().unwrap_or_default(),
            team.score
                .map_or("-".to_owned(), |score| format!("{score:.3}")),
        ]);
    }
    grid.render()
}
