//! `xadmin melburnia`: the course's own server, its client and its rubric. Start at `serve.rs`,
//! which runs an ordinary contest with the changes in `handout.rs` and the protocol in `socket/`.

mod formatter;
mod handout;
mod marks;
mod serve;
mod socket;
mod submit;

use std::path::PathBuf;

use crate::args::{Exit, Output};
use crate::error::Result;
use crate::report::{self, Align, Grid};
use crate::server::{TeamName, export, roster};
use handout::Handout;
use marks::ExportedMarks;

const DEFAULT_PORT: u16 = 5002;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    /// Take submissions, play their league, and show the leaderboard
    Serve(Box<serve::Args>),
    /// Add, delete or test a player on a server
    Submit(submit::Args),
    /// Export each syndicate's best player, and the rubric as CSV
    Marks {
        #[command(flatten)]
        data: Data,
        /// A new or empty folder to write to
        #[arg(long, value_name = "DIR", default_value = "marks")]
        out: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Print a roster, with a new secret token for each syndicate
    Roster {
        /// How many syndicates there are; they are numbered from 1
        #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
        count: u32,
        /// Add a row for the staff, whose token opens /staff.html
        #[arg(long)]
        staff: bool,
    },
}

#[derive(clap::Args, Debug)]
struct Data {
    /// The folder that holds the server's database
    #[arg(long, value_name = "DIR", default_value = "melburnia-data")]
    data: PathBuf,
}

pub fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::Serve(args) => serve::run(*args)?,
        Command::Submit(args) => return submit::run(args),
        Command::Marks { data, out, output } => {
            let exported = marks::export(&data.data, &mut export::into_folder(&out)?)?;
            output.print(&exported, marks_table)?;
            report::tell(&format!("wrote {}", out.join("marks.csv").display()));
        }
        Command::Roster { count, staff } => {
            let syndicates = (1..=count).map(TeamName::from).collect();
            report::print(&roster::generate(&Handout, syndicates, staff)?)?;
        }
    }
    Ok(Exit::Done)
}

fn marks_table(exported: &ExportedMarks) -> String {
    let mut grid = Grid::new([
        ("syndicate", Align::Right),
        ("position", Align::Right),
        ("computed marks", Align::Right),
        ("player", Align::Left),
    ]);
    for row in &exported.syndicates {
        grid.row([
            row.syndicate.to_string(),
            row.position
                .map_or("-".to_owned(), |position| position.to_string()),
            row.computed_marks.to_string(),
            row.player.clone().unwrap_or_default(),
        ]);
    }
    grid.render()
}
