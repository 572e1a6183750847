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
    let exported = export::export(&args.data.data, &args.out)?;
    args.output.print(&exported, table)?;
    let [class, standings] = [CLASS, STANDINGS].map(|it| args.out.join(it));
    let (class, standings) = (class.display(), standings.display());
    report::tell(&format!("wrote {standings}, and {class} for `xadmin mark`"));
    Ok(Exit::Done)
}

fn table(exported: &Exported) -> String {
    let mut grid = Grid::new([
        ("position", Align::Right),
        ("team", Align::Left),
        ("player", Align::Left),
        ("score", Align::Right),
    ]);
    for it in &exported.teams {
        grid.row([
            it.position.map_or("-".to_owned(), |at| at.to_string()),
            it.team.to_string(),
            it.player.clone().unwrap_or_default(),
            it.score.map_or("-".to_owned(), |it| format!("{it:.3}")),
        ]);
    }
    grid.render()
}
