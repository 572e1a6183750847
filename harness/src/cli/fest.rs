//! `xadmin fest`.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use super::grade::{Testing, tell_of_skipped};
use crate::args::Exit;
use crate::args::{Finding, Plugins};
use crate::class::{Class, Layout};
use crate::error::{Blame, Error, Result};
use crate::grade::fest::{self, Fest, Results, Standings, Team, TeamSandbox};
use crate::grade::{self, Examinee};
use crate::loader::is_folder_or_zip;
use crate::process::Supervisor;
use crate::tournament::Workers;
use crate::{report, save};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A folder or zip of teams, plain or as Canvas, Moodle or Gradescope exports it
    #[arg(value_name = "HAND_INS")]
    folder: PathBuf,
    /// The program that decides which tests are right [default: xadmin itself]
    #[arg(value_name = "ORACLE", last = true)]
    oracle: Vec<OsString>,
    /// Where each team keeps its program [default: xadmin, else its only executable file]
    #[arg(long, value_name = "PATH", value_parser = parse_relative)]
    program: Option<PathBuf>,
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
    let copier = &args.testing.hosting.game_loader()?;
    let class = Class::read(copier, &args.folder, args.feedback.as_slice())?;
    let teams = fest::find_teams(&class, copier, args.program.as_deref())?;
    if teams.is_empty() {
        let folder = args.folder.display();
        return Err(Error::input(format!(
            "there are no teams: {folder} has no subfolders or zips"
        )));
    }
    let files = args.json.iter().chain(&args.csv).cloned();
    for team in &teams {
        tell_of_skipped(&team.skipped);
        for report in files.clone().chain(args.feedback_file(team)) {
            grade::spare_tests(&report, &team.pairs)?;
        }
    }
    (files.clone().chain(args.feedback_file(&teams[0]))).try_for_each(|it| save::prepare(&it))?;
    let folders = teams.iter().map(|team| team.folder.clone());
    // What a team's folder was copied from is as secret as the copy.
    let is_copied = class.layout != Layout::Plain || args.folder.is_file();
    let zips = class
        .hand_ins
        .iter()
        .filter_map(|it| Some(it.path()?.to_owned()));
    let sources = zips
        .filter(|it| is_folder_or_zip(it))
        .chain(is_copied.then(|| args.folder.clone()));
    let folders = folders.filter(|it| it.is_dir()).chain(sources);
    let hidden: Vec<_> = folders.chain(files).chain(args.feedback.clone()).collect();

    let (testing, finding) = (&args.testing, Finding::from(args.plugins.clone()));
    let oracle = testing.oracle(&finding, hidden.clone())?.for_fest();
    let secrets = grade::secrets(hidden.iter().chain(&oracle.game.home.private));
    let supervisor = Supervisor::start(!testing.hosting.no_sandbox, &testing.hosting.allowance())?;
    let granted = &testing.hosting.granted();
    // A named oracle is fed the teams' tests, which may name files, so it is sandboxed too.
    let reference = (!args.oracle.is_empty()).then(|| -> Result<Examinee> {
        let here = env::current_dir().blame_input("cannot find the working folder")?;
        let program = Examinee::new(&supervisor, &args.oracle, &here, testing.caps())?;
        Ok(program.confine(&args.oracle, granted, secrets.clone()))
    });
    let reference = reference.transpose()?;
    let fest = Fest {
        teams: &teams,
        sandbox: &TeamSandbox::new(&supervisor, testing.caps(), granted, secrets),
        oracle: &oracle,
        reference: reference.as_ref(),
        harness: testing.harness(&oracle)?,
        max_players: args.max_players,
        exact_input: args.exact_input,
        workers: Workers {
            jobs: testing.jobs.count(),
            pinned: false,
        },
    };
    let results = fest.run()?;
    let standings = results.standings();
    tell_of_problems(&standings);
    args.write_files(&teams, &results, &standings)?;
    if standings.tests == 0 {
        let folder = args.folder.display();
        return Err(Error::input(format!("no valid tests found in {folder}")));
    }
    testing.output.print(&standings, Standings::table)?;
    Ok(Exit::Done)
}

impl Args {
    fn feedback_file(&self, team: &Team) -> Option<PathBuf> {
        Some(self.feedback.as_ref()?.join(format!("{}.txt", team.name)))
    }

    fn write_files(&self, teams: &[Team], results: &Results, standings: &Standings) -> Result<()> {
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

fn tell_of_problems(standings: &Standings) {
    for team in &standings.teams {
        if let Some(problem) = &team.problem {
            report::note(&format!("{} has no program: {problem}", team.name));
        }
        for rejected in &team.rejected {
            report::note(&format!("rejected {}: {}", rejected.test, rejected.message));
        }
    }
}

fn parse_relative(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| path.is_relative());
    path.ok_or("write a path within a team's folder, such as 8/xadmin")
}
