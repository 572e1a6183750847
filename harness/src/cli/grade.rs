//! `xadmin grade`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use crate::args::Exit;
use crate::args::{Finding, GameChoice, Hosting, Jobs, Output, Style, seconds};
use crate::error::{Blame, Error, Result};
use crate::grade::{
    self, Caps, Examinee, Graded, Grader, Harness, Marking, Oracle, Pair, Rule, Summary,
    Visibility, terminal,
};
use crate::loader::Games;
use crate::process::Supervisor;
use crate::record::Limits;
use crate::{report, save};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// Folders to search for n-in.json / n-out.json pairs, or single tests
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The program to grade, with its arguments [default: xadmin itself]
    #[arg(value_name = "PROGRAM", last = true)]
    command: Vec<OsString>,
    /// Start the program in this folder, and look for it from there
    #[arg(long, short = 'C', value_name = "DIR", requires = "command")]
    directory: Option<PathBuf>,
    /// Run the program in the sandbox, where it cannot read the expected outputs
    #[arg(long, conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// Stop after this long in all, fail the tests that are left, and write the reports
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    budget: Option<Duration>,
    /// Write the outputs of runs that succeed as the expected ones
    #[arg(long)]
    bless: bool,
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
    finding: Finding,
}

/// What `grade` and `fest` share.
#[derive(clap::Args, Debug)]
pub struct Testing {
    #[command(flatten)]
    game: GameChoice,
    /// Which of the game's harnesses the tests are for, or tournament [default: worked out from the tests]
    #[arg(long, value_name = "NAME")]
    harness: Option<String>,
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
    pub hosting: Hosting,
}

impl Testing {
    pub fn caps(&self) -> Caps {
        Caps {
            time: self.timeout,
            output_mb: self.max_output,
            memory_mb: self.memory,
        }
    }

    pub fn oracle(&self, finding: &Finding, secrets: Vec<PathBuf>) -> Result<Oracle> {
        let games = Games {
            loader: &self.hosting.loader(secrets)?,
            search: &finding.search(Path::new(""))?,
        };
        let search = finding.explicit_search(Path::new(""))?;
        Oracle::new(games, &self.game.game, search, self.timeout)
    }

    pub fn harness(&self, oracle: &Oracle) -> Result<Option<Harness>> {
        let named = |name| Harness::named(name, &oracle.game.rules);
        self.harness.as_deref().map(named).transpose()
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let start = Instant::now();
    let found = grade::find_pairs(&args.folders)?;
    tell_of_skipped(&found.skipped);
    let pairs = found.pairs;
    if pairs.is_empty() {
        let folders: Vec<_> = args.folders.iter().map(|it| it.to_string_lossy()).collect();
        return Err(Error::input(format!(
            "no tests found in {}; a test is a pair such as 1-in.json and 1-out.json",
            folders.join(", ")
        )));
    }
    let marking = Marking {
        points: &args.points,
        visibility: &args.visibility,
    };
    marking.check(&pairs)?;
    args.reports()
        .try_for_each(|path| grade::spare_tests(path, &pairs))?;
    args.reports().try_for_each(|path| save::prepare(path))?;

    let mut secrets = grade::one_output_per_folder(&pairs);
    secrets.extend(args.reports().cloned());
    let oracle = args.testing.oracle(&args.finding, secrets)?;
    let supervisor = (!args.command.is_empty())
        .then(|| Supervisor::start(args.sandbox, &args.testing.hosting.allowance()));
    let supervisor = supervisor.transpose()?;
    let program = supervisor
        .as_ref()
        .map(|it| args.program(it, &pairs, &oracle))
        .transpose()?;
    let grader = Grader {
        oracle: &oracle,
        program: program.as_ref(),
        harness: args.testing.harness(&oracle)?,
        deadline: args.budget.map(|budget| start + budget),
        bless: args.bless,
    };

    let narrator = Narrator::new(args.testing.output);
    let bar = report::progress_bar(Some(pairs.len() as u64), "tests");
    let summary = grader.run(&pairs, args.testing.jobs.count(), |test: &Graded| {
        bar.inc(1);
        let told = terminal::describe(test, &narrator.style());
        told.map_or(Ok(()), |told| bar.suspend(|| narrator.say(&told)))
    })?;
    bar.finish_and_clear();

    let notes = args.testing.hosting.missing_guards();
    if let Some(path) = &args.gradescope {
        save::write(
            path,
            &grade::gradescope(&summary, &marking, &notes, start.elapsed()),
        )?;
    }
    if let Some(path) = &args.junit {
        save::write(
            path,
            &grade::junit(&summary, &marking, &notes, start.elapsed())?,
        )?;
    }
    narrator.conclude(&summary)?;
    Ok(Exit::of_check(summary.all_passed()))
}

pub fn tell_of_skipped(files: &[String]) {
    for file in files {
        report::note(&format!("skipped {file}"));
    }
}

impl Args {
    /// They quote expected outputs, so they are secrets too.
    fn reports(&self) -> impl Iterator<Item = &PathBuf> {
        self.junit.iter().chain(&self.gradescope)
    }

    fn program<'a>(
        &self,
        supervisor: &'a Supervisor,
        pairs: &[Pair],
        oracle: &Oracle,
    ) -> Result<Examinee<'a>> {
        let folder = self.directory.as_deref().unwrap_or(Path::new("."));
        let doing = format!("cannot run a program in {}", folder.display());
        let folder = folder.join(".").canonicalize().blame_input(doing)?;
        let program = Examinee::new(supervisor, &self.command, &folder, self.testing.caps())?;
        if !self.sandbox {
            return Ok(program);
        }
        let mut granted = self.testing.hosting.granted();
        granted.extend(self.directory.clone());
        let answers = pairs.iter().map(|it| &it.expected).chain(self.reports());
        let secrets = grade::secrets(answers.chain(&oracle.game.home.private));
        Ok(program.confine(&self.command, &granted, secrets))
    }
}

/// Words go to standard output, unless that is to hold JSON.
struct Narrator {
    is_result: bool,
}

impl Narrator {
    fn new(output: Output) -> Narrator {
        let is_table = |style| style == Style::Table;
        Narrator {
            is_result: output.output.map_or(io::stdout().is_terminal(), is_table),
        }
    }

    fn style(&self) -> console::Style {
        let style = console::Style::new();
        if self.is_result {
            style
        } else {
            style.for_stderr()
        }
    }

    /// Not `report::tell`, which would escape our own colours.
    fn say(&self, words: &str) -> Result<()> {
        if self.is_result {
            return report::print(words);
        }
        let _ = writeln!(io::stderr(), "{words}");
        Ok(())
    }

    fn conclude(&self, summary: &Summary) -> Result<()> {
        self.say(&terminal::totals(summary, &self.style()))?;
        if self.is_result {
            return Ok(());
        }
        report::print(&serde_json::json!(summary).to_string())
    }
}

fn duration(written: &str) -> Result<Duration, String> {
    seconds(written).map(Duration::from_secs_f64)
}

fn parse_points(text: &str) -> Result<Rule<f64>, String> {
    Rule::parse(text, |number| {
        let points = number.parse().ok().filter(|it| (0.0..=1e6).contains(it));
        points.ok_or_else(|| "points are a number from 0 to 1000000".to_owned())
    })
}

fn parse_visibility(text: &str) -> Result<Rule<Visibility>, String> {
    Rule::parse(text, |word| {
        Visibility::from_str(&word.replace('-', "_"), true)
            .map_err(|_| "write visible, hidden, after_due_date or after_published".to_owned())
    })
}
