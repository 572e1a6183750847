//! Arguments and wiring: a file for each command. Start at [`main`].

mod check;
mod class;
mod duel;
mod export;
mod fest;
mod game;
mod grade;
mod guests;
mod help;
mod hints;
mod list;
mod mark;
mod mark_outputs;
mod merge;
mod new;
mod replay;
mod run;
mod serve;
mod slurm;
mod submit;
mod usage;
mod view;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::args::Exit;
use crate::error::{Error, Result};
use crate::{courses, process, report};

const EXAMPLES: &str = "\
Examples:
  xadmin < 1-in.json            a configuration in, one line of JSON out
  xadmin run league.json        the same from a file, as a table on a terminal
  xadmin new mine --game GAME
  xadmin game new mygame

Exit status: 0 done, 1 a test or check failed, 2 bad usage or input,
3 the harness, the machine or the game failed, 130 interrupted.";

/// Runs tournaments of any game between other people's strategies, and grades programs.
#[derive(Parser)]
#[command(name = "xadmin", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    piped: run::Piped,
}

#[derive(Subcommand)]
enum Command {
    /// Play the tournament that a configuration describes
    Run(run::Args),
    /// Show every strategy that can be named, and why a broken one is broken
    List(list::Args),
    /// Start a strategy that builds and plays as it is
    New(new::Args),
    /// Vet a strategy step by step
    Check(check::Args),
    /// Find out whether one strategy is stronger than another
    Duel(duel::Args),
    /// Test xadmin or any program against expected outputs
    Grade(grade::Args),
    /// Run every team's tests against every team's program
    Fest(fest::Args),
    /// Show how a class's export is read, or unpack it into a folder for each hand-in
    Class(class::Args),
    /// Mark a class, from the downloaded zip to the gradebook
    Mark(mark::Args),
    /// Run a contest for a term, with a site on which teams enter
    Serve(Box<serve::Args>),
    /// Print a contest's roster, with a new secret token for each team
    Roster(serve::RosterArgs),
    /// Enter a player in a contest, or withdraw one
    Submit(submit::Args),
    /// Write a contest's standings, and each team's best player for marking
    Export(export::Args),
    /// Write a page on which to step through a recorded tournament
    View(view::Args),
    /// Put a recorded game's calls to a strategy again
    Replay(replay::Args),
    /// Join the records of a league's shards
    Merge(merge::Args),
    /// Start, vet and list games of your own
    Game(game::Args),
    #[command(flatten)]
    Course(courses::Command),
}

pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| {
        let first = std::env::args_os().nth(1).unwrap_or_default();
        usage::improve(error, &first.to_string_lossy()).exit()
    });
    let result = process::exit_on_interrupt().and_then(|()| dispatch(cli));
    process::wait_if_interrupted();
    if let Err(error) = &result {
        report::tell(&format!("error: {error}"));
    }
    ExitCode::from(match result {
        Ok(Exit::Done) => 0,
        Ok(Exit::Failed) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Machine(_) | Error::Game(_)) => 3,
    })
}

fn dispatch(cli: Cli) -> Result<Exit> {
    match cli.command {
        None if io::stdin().is_terminal() => {
            let _ = help::grouped(Cli::command()).print_help();
            Ok(Exit::Done)
        }
        None => run::run_piped(cli.piped),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::List(args)) => list::run(args),
        Some(Command::New(args)) => new::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Duel(args)) => duel::run(args),
        Some(Command::Grade(args)) => grade::run(args),
        Some(Command::Fest(args)) => fest::run(args),
        Some(Command::Class(args)) => class::run(args),
        Some(Command::Mark(args)) => mark::run(args),
        Some(Command::Serve(args)) => serve::run(*args),
        Some(Command::Roster(args)) => serve::roster(args),
        Some(Command::Submit(args)) => submit::run(args),
        Some(Command::Export(args)) => export::run(args),
        Some(Command::View(args)) => view::run(args),
        Some(Command::Replay(args)) => replay::run(args),
        Some(Command::Merge(args)) => merge::run(args),
        Some(Command::Game(args)) => game::run(args),
        Some(Command::Course(command)) => courses::run(command),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_arguments_of_a_command_clash() {
        Cli::command().debug_assert();
    }
}
