//! `xadmin grade`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use crate::args::Exit;
use crate::args::{FindingArgs, GameChoice, HostingArgs, Jobs, Output, Style, seconds};
use crate::error::{Blame, Error, Result};
use crate::grade::{
    self, Bless, Checker, GradedProgram, Grader, Harness, Marking, Narrator, Oracle, Rule,
    RunLimits, Shrinker, Tolerance, Visibility,
};
use crate::loader::{Games, Loader, Search};
use crate::process::Isolation;
use crate::record::Limits;
use crate::{report, save};

#[derive(clap::Args, Debug)]
#[command(group = clap::ArgGroup::new("programs").args(["command", "oracle"]).multiple(true))]
pub struct Args {
    /// Folders to search for tests, such as 1-in.json with 1-out.json, or 1.in with 1.ans
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The program to grade, with its arguments [default: xadmin itself]
    #[arg(value_name = "PROGRAM", last = true)]
    command: Vec<OsString>,
    /// Start the program in this folder, and look for it from there
    #[arg(long, short = 'C', value_name = "DIR", requires = "command")]
    directory: Option<PathBuf>,
    /// Refuse a machine that has no sandbox for the program [default with --gradescope]
    #[arg(long, conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// Stop after this long in all, fail the tests that are left, and write the reports
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    budget: Option<Duration>,
    /// Write the outputs of runs that succeed as the expected ones
    #[arg(long)]
    bless: bool,
    /// With --bless, also write each tournament's moves, which are compared from then on
    #[arg(long, requires = "bless", conflicts_with = "command")]
    moves: bool,
    /// For each test that fails, write a small one here that fails in the same way
    #[arg(
        long,
        value_name = "DIR",
        requires = "programs",
        conflicts_with = "bless"
    )]
    shrink: Option<PathBuf>,
    /// The command that answers those small tests, in quotes [default: xadmin itself]
    #[arg(long, value_name = "COMMAND", requires = "shrink", value_parser = parse_command)]
    oracle: Option<Words>,
    /// The time for shrinking one test
    #[arg(long, value_name = "SECONDS", default_value = "30", requires = "shrink", value_parser = duration)]
    shrink_budget: Duration,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// What each test is worth, or each with PART in its path [default: 1]
    #[arg(long, value_name = "[PART=]N", value_parser = parse_points)]
    points: Vec<Rule<f64>>,
    /// When Gradescope shows tests: visible (the default), hidden, after_due_date or after_published
    #[arg(long, value_name = "[PART=]WHEN", value_parser = parse_visibility)]
    visibility: Vec<Rule<Visibility>>,
    #[command(flatten)]
    testing: Testing,
    #[command(flatten)]
    finding: FindingArgs,
}

/// A command line. Clap would take a bare `Vec` for an option that may be repeated.
type Words = Vec<OsString>;

/// What `grade` and `fest` share.
#[derive(clap::Args, Debug)]
pub struct Testing {
    #[command(flatten)]
    game: GameChoice,
    /// Which of the game's harnesses the tests are for, or tournament [default: worked out from the tests]
    #[arg(long, value_name = "NAME")]
    harness: Option<String>,
    /// Accept a number within this share of the expected one, or of 1 if that is more
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = parse_tolerance)]
    pub tolerance: Tolerance,
    /// A program that judges each output, as a Kattis output validator does
    #[arg(long, value_name = "PROGRAM", value_parser = parse_command)]
    checker: Option<Words>,
    /// The time limit for one test
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = duration)]
    timeout: Duration,
    /// The most that a program may print for one test
    #[arg(long, value_name = "MB", default_value = "1", value_parser = RangedU64ValueParser::<usize>::new().range(1..=16))]
    max_output: usize,
    /// The memory cap of a sandboxed program
    #[arg(long, value_name = "MB", default_value = "1024", value_parser = clap::value_parser!(u64).range(Limits::MEMORY_MB))]
    memory: u64,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub hosting: HostingArgs,
}

impl Testing {
    pub fn caps(&self) -> RunLimits {
        RunLimits {
            time: self.timeout,
            output_mb: self.max_output,
            memory_mb: self.memory,
        }
    }

    /// Returns the oracle. `strategies` is where it looks for those.
    pub fn oracle(
        &self,
        loader: &Loader,
        finding: &FindingArgs,
        strategies: Search,
    ) -> Result<Oracle> {
        let search = &finding.search(Path::new(""))?;
        Oracle::new(
            Games { loader, search },
            &self.game.game,
            strategies,
            self.timeout,
        )
    }

    /// Returns a program that takes the oracle's place. Its inputs may name files, so it is confined too.
    pub fn reference<'a>(
        &self,
        loader: &'a Loader,
        command: &[OsString],
    ) -> Result<GradedProgram<'a>> {
        let here = env::current_dir().blame_input("cannot find the working folder")?;
        GradedProgram::in_folder(loader.workspace(), command, &here, false, self.caps())
    }

    pub fn checker<'a>(&self, loader: &'a Loader) -> Result<Option<Checker<'a>>> {
        let open = |command: &Words| Checker::new(loader.workspace(), command, Path::new("."));
        self.checker.as_ref().map(open).transpose()
    }

    pub fn harness(&self, oracle: &Oracle) -> Result<Option<Harness>> {
        let named = |name| Harness::named(name, &oracle.game.rules);
        self.harness.as_deref().map(named).transpose()
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let start = Instant::now();
    let found = grade::find_pairs(&args.folders, args.bless)?;
    grade::tell_of_skipped(&found.skipped);
    let pairs = found.pairs;
    if pairs.is_empty() {
        let folders: Vec<_> = args
            .folders
            .iter()
            .map(|folder| folder.to_string_lossy())
            .collect();
        return Err(Error::input(format!(
            "no tests found in {}; {}",
            folders.join(", "),
            grade::WHAT_A_TEST_IS
        )));
    }
    let marking = Marking {
        points: &args.points,
        visibility: &args.visibility,
    };
    marking.check(&pairs)?;
    for path in args.reports() {
        grade::check_replaces_no_test(path, &pairs)?;
    }
    for path in args.reports() {
        save::prepare(path)?;
    }
    if let Some(folder) = &args.shrink {
        save::prepare(&folder.join("1-in.json"))?;
    }

    let mut secrets: Vec<PathBuf> = args.reports().cloned().collect();
    secrets.extend(
        pairs
            .iter()
            .flat_map(|pair| [pair.expected.clone(), pair.moves.clone()]),
    );
    let is_strict = args.sandbox || args.gradescope.is_some();
    let isolation = if is_strict {
        Isolation::FromStaff
    } else {
        Isolation::IfPossible
    };
    if !args.command.is_empty() {
        args.testing.hosting.isolate(isolation, &secrets)?;
    }
    let loader = &args.testing.hosting.loader(secrets)?;
    for pair in &pairs {
        // A program that could read other inputs could print a hidden test in a visible one.
        loader.workspace().keep_secret(&pair.input);
    }
    let strategies = args.finding.cautious_search(Path::new(""))?;
    let oracle = args.testing.oracle(loader, &args.finding, strategies)?;
    let checker = args.testing.checker(loader)?;
    let program = (!args.command.is_empty())
        .then(|| args.program(loader))
        .transpose()?;
    let reference = args
        .oracle
        .as_ref()
        .map(|command| args.testing.reference(loader, command));
    let reference = reference.transpose()?;
    let grader = Grader {
        oracle: &oracle,
        program: program.as_ref(),
        harness: args.testing.harness(&oracle)?,
        deadline: args.budget.map(|budget| start + budget),
        tolerance: args.testing.tolerance,
        checker: checker.as_ref(),
        bless: args.bless.then_some(if args.moves {
            Bless::MovesToo
        } else {
            Bless::Outputs
        }),
    };

    let wants_json = args.testing.output.style() == Style::Json;
    let narrator = Narrator { wants_json };
    let jobs = args.testing.jobs.count();
    let bar = report::progress_bar(Some(pairs.len() as u64), "tests");
    let mut summary = grader.run(&pairs, jobs, |test| {
        bar.inc(1);
        narrator.test(test, &bar)
    })?;
    bar.finish_and_clear();

    let notes = args.testing.hosting.missing_guards();
    if let Some(path) = &args.gradescope {
        save::write(
            path,
            &marking
                .gradescope(&summary)
                .to_json(&notes, start.elapsed()),
        )?;
    }
    if let Some(path) = &args.junit {
        save::write(path, &marking.junit(&summary, &notes, start.elapsed())?)?;
    }
    if let Some(folder) = &args.shrink {
        let shrinker = Shrinker {
            grader: &grader,
            reference: reference.as_ref(),
            folder,
            time: args.shrink_budget,
            jobs,
        };
        shrinker.run(&pairs, &mut summary.tests, &narrator)?;
    }
    narrator.conclude(&summary)?;
    Ok(Exit::of_check(summary.all_passed()))
}

impl Args {
    /// Returns the paths of the reports. They quote expected outputs, so they are secrets too.
    fn reports(&self) -> impl Iterator<Item = &PathBuf> {
        self.junit.iter().chain(&self.gradescope)
    }

    fn program<'a>(&self, loader: &'a Loader) -> Result<GradedProgram<'a>> {
        let folder = self.directory.as_deref().unwrap_or(Path::new("."));
        let doing = format!("cannot run a program in {}", folder.display());
        let folder = folder.join(".").canonicalize().blame_input(doing)?;
        let is_its_own = self.directory.is_some();
        GradedProgram::in_folder(
            loader.workspace(),
            &self.command,
            &folder,
            is_its_own,
            self.testing.caps(),
        )
    }
}

fn duration(written: &str) -> Result<Duration, String> {
    seconds(written).map(Duration::from_secs_f64)
}

fn parse_command(text: &str) -> Result<Words, &'static str> {
    let words = shlex::split(text).filter(|words| !words.is_empty());
    let words =
        words.ok_or("write a command as a shell would take it, such as 'python3 right.py'")?;
    Ok(words.into_iter().map(OsString::from).collect())
}

fn parse_tolerance(text: &str) -> Result<Tolerance, String> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=Tolerance::MOST).contains(share));
    share
        .map(Tolerance)
        .ok_or_else(|| format!("write a number from 0 to {}, such as 1e-9", Tolerance::MOST))
}

fn parse_points(text: &str) -> Result<Rule<f64>, String> {
    Rule::parse(text, |number| {
        let points = number
            .parse()
            .ok()
            .filter(|points| (0.0..=1e6).contains(points));
        points.ok_or_else(|| "points are a number from 0 to 1000000".to_owned())
    })
}

fn parse_visibility(text: &str) -> Result<Rule<Visibility>, String> {
    Rule::parse(text, |word| {
        Visibility::from_str(&word.replace('-', "_"), true)
            .map_err(|_| "write visible, hidden, after_due_date or after_published".to_owned())
    })
}
