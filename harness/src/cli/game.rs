//! `xadmin game`.

use std::path::Path;

use clap::value_parser;

use crate::args::{Exit, FindingArgs, GameOptions, HostingArgs, Output, Plugins};
use crate::author::game_check::{GameCheck, GameReport};
use crate::author::games::GameList;
use crate::author::project::{GameLanguage, Project};
use crate::error::{Error, Result};
use crate::grade::{self, Harness};
use crate::loader::{Games, Loader, Settings};
use crate::record::Limits;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    /// Start a game: small working rules, a house player and a league
    New {
        /// The name of the game, and of the folder to make for it
        name: String,
        /// The language to write it in
        #[arg(
            long,
            value_name = "LANGUAGE",
            default_value = "python",
            ignore_case = true
        )]
        lang: GameLanguage,
    },
    /// Vet a game step by step
    Check(CheckArgs),
    /// Show each game that can be named
    List {
        #[command(flatten)]
        plugins: Plugins,
        #[command(flatten)]
        output: Output,
    },
    /// Run one of a game's harnesses, from standard input to standard output
    Harness {
        /// A folder, a file, or a name that `xadmin game list` shows
        game: String,
        /// The harness
        name: String,
        #[command(flatten)]
        plugins: Plugins,
        #[command(flatten)]
        hosting: HostingArgs,
    },
}

#[derive(clap::Args, Debug)]
struct CheckArgs {
    /// A folder, a file, or a name that `xadmin game list` shows
    game: String,
    #[command(flatten)]
    options: GameOptions,
    /// How many random games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The seed from which every game's is derived
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Copy all that the game and its house players print to standard error
    #[arg(long)]
    echo: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    match args.command {
        Command::New { name, lang } => return super::new::start(&Project::game(&name, lang)?),
        Command::Check(args) => return check(args),
        Command::List { plugins, output } => {
            let search = &FindingArgs::from(plugins).search(Path::new(""))?;
            let loader = &Loader::new(Settings::default());
            output.print(&GameList::gather(Games { loader, search }), GameList::table)?;
        }
        Command::Harness {
            game,
            name,
            plugins,
            hosting,
        } => {
            let search = &FindingArgs::from(plugins).search(Path::new(""))?;
            let loader = &hosting.loader(Vec::new())?;
            let game = Games { loader, search }.load(&game, Limits::default())?;
            match Harness::named(&name, &game.rules)? {
                Harness::Own(name) => grade::serve_harness(&game, &name)?,
                Harness::Tournament => return Err(Error::input("`xadmin run` plays a tournament")),
            }
        }
    }
    Ok(Exit::Done)
}

fn check(args: CheckArgs) -> Result<Exit> {
    let search = &FindingArgs::from(args.plugins).search(Path::new(""))?;
    let loader = &Loader::new(Settings {
        echo: args.echo,
        ..args.hosting.settings()?
    });
    let check = GameCheck {
        games: Games { loader, search },
        written: &args.game,
        given: &args.options.parse()?,
        count: args.games,
        seed: args.seed,
    };
    let report = check.run()?;
    args.output.print(&report, GameReport::table)?;
    Ok(Exit::of_check(report.passed))
}
