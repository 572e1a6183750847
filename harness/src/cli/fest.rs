//! `xadmin fest`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::grade::Testing;
use crate::args::Exit;
use crate::args::{FindingArgs, Plugins};
use crate::class::{Class, ReadingHints};
use crate::error::{Error, Result};
use crate::fest::{self, Fest, FestResults, FestStandings, FestTeam, TeamPaths};
use crate::grade::{self, Judge};
use crate::process::Isolation;
use crate::save;
use crate::tournament::Workers;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A folder or zip of teams, plain or as a course site exports it
    #[arg(value_name = "HAND_INS")]
    folder: PathBuf,
    /// The program that decides which tests are right [default: xadmin itself]
    #[arg(value_name = "ORACLE", last = true)]
    oracle: Vec<OsString>,
    /// Where each team keeps its program [default: xadmin, else its only executable file]
    #[arg(long, value_name = "PATH", value_parser = parse_relative)]
    program: Option<PathBuf>,
    /// The folder in which each team keeps its tests for this fest [default: anywhere]
    #[arg(long, value_name = "PATH", value_parser = parse_relative)]
    tests: Option<PathBuf>,
    /// Build each team's program first, with this shell command
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Run your own tests too, from this folder
    #[arg(long, value_name = "DIR")]
    staff_tests: Option<PathBuf>,
    /// Reject a team's test that has a larger file than this
    #[arg(long, value_name = "KB", default_value = "1000", value_parser = clap::value_parser!(u64).range(1..=16_000))]
    max_test_kb: u64,
    /// Reject tests with more players than this (the course allows 20)
    #[arg(long, value_name = "N", default_value = "200")]
    max_players: usize,
    /// Give programs each input as its author wrote it, and not one value a line
    #[arg(long)]
    exact_input: bool,
    /// Write the result as JSON too
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the matrix for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write TEAM.txt for each team in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    testing: Testing,
}

pub fn run(args: Args) -> Result<Exit> {
    args.testing.hosting.isolate(Isolation::FromEveryone, &[])?;
    let testing = &args.testing;
    let files = args.json.iter().chain(&args.csv).cloned();
    let not_hand_ins: Vec<PathBuf> = args
        .feedback
        .iter()
        .chain(&args.staff_tests)
        .cloned()
        .collect();
    let secrets = files
        .clone()
        .chain(not_hand_ins.clone())
        .chain([args.folder.clone()]);
    let loader = &testing.hosting.loader(secrets.collect())?;
    let staff_tests = args.staff_tests.as_deref().map(fest::find_staff_tests);
    let staff_tests = staff_tests.transpose()?.unwrap_or_default();
    let context = ReadingHints {
        except: &not_hand_ins,
        asked: &format!("{:?} {:?}", args.program, args.build),
        gradebook: None,
    };
    let class = Class::read(loader.workspace(), &args.folder, context)?;
    let places = TeamPaths {
        program: args.program.as_deref(),
        tests: args.tests.as_deref(),
        build: args.build.as_deref(),
    };
    let teams = fest::find_teams(&class, loader, places, testing.jobs.count())?;
    if teams.is_empty() {
        let folder = args.folder.display();
        return Err(Error::input(format!(
            "there are no teams: {folder} has no subfolders or zips"
        )));
    }
    for team in &teams {
        grade::tell_of_skipped(&team.skipped);
        for report in files.clone().chain(args.feedback_file(team)) {
            grade::check_replaces_no_test(&report, team.pairs.iter().chain(&staff_tests))?;
        }
    }
    for path in files.clone().chain(args.feedback_file(&teams[0])) {
        save::prepare(&path)?;
    }

    let finding = FindingArgs::from(args.plugins.clone());
    let strategies = finding.explicit_search(Path::new(""))?;
    let oracle = testing.oracle(loader, &finding, strategies)?.for_fest();
    let checker = testing.checker(loader)?;
    let reference = (!args.oracle.is_empty()).then(|| testing.reference(loader, &args.oracle));
    let reference = reference.transpose()?;
    let fest = Fest {
        teams: &teams,
        staff_tests: &staff_tests,
        workspace: loader.workspace(),
        caps: testing.caps(),
        oracle: &oracle,
        reference: reference.as_ref(),
        harness: testing.harness(&oracle)?,
        max_players: args.max_players,
        max_test_kb: args.max_test_kb,
        judge: Judge {
            tolerance: testing.tolerance,
            checker: checker.as_ref(),
        },
        exact_input: args.exact_input,
        workers: Workers {
            jobs: testing.jobs.count(),
            pinned: false,
        },
    };
    let results = fest.run()?;
    let standings = results.standings();
    args.write_files(&teams, &results, &standings)?;
    if standings.tests == 0 {
        let folder = args.folder.display();
        return Err(Error::input(format!("no valid tests found in {folder}")));
    }
    testing.output.print(&standings, FestStandings::table)?;
    Ok(Exit::Done)
}

impl Args {
    fn feedback_file(&self, team: &FestTeam) -> Option<PathBuf> {
        Some(
            self.feedback
                .as_ref()?
                .join(save::file_name(&team.name, "txt")),
        )
    }

    fn write_files(
        &self,
        teams: &[FestTeam],
        results: &FestResults,
        standings: &FestStandings,
    ) -> Result<()> {
        if let Some(path) = &self.json {
            save::write(path, &format!("{}\n", serde_json::json!(standings)))?;
        }
        if let Some(path) = &self.csv {
            save::write(path, &standings.csv()?)?;
        }
        let notes = grade::footnotes(&self.testing.hosting.missing_guards());
        for (index, team) in teams.iter().enumerate() {
            if let Some(path) = self.feedback_file(team) {
                save::write(&path, &(results.feedback(index) + &notes))?;
            }
        }
        Ok(())
    }
}

fn parse_relative(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| path.is_relative());
    path.ok_or("write a path within a team's folder, such as 8/xadmin")
}
