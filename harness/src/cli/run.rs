//! `xadmin run`, and the bare `xadmin` that reads standard input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xadmin_rules::Format;

use super::slurm;
use crate::args::{Exit, watch};
use crate::args::{Finding, Hosting, Jobs, Output, Style};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::{Lineup, Strategy};
use crate::process::{FILES_PER_CHILD, reserve_open_files};
use crate::record::{self, Conclusion, Header, Plan, Reader, Recorder, Resumed, Shard, Sink};
use crate::report::{self, Commentary};
use crate::text;
use crate::tournament::{self, Runner, Workers};

/// With `--reuse-processes`, how many may wait for each job.
const SPARES_PER_JOB: usize = 16;
/// What a job holds open besides its players: launchers, and a child that is being started.
const FILES_PER_JOB: usize = 10;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Piped {
    #[command(flatten)]
    pub jobs: Jobs,
    /// Use this seed instead of the configuration's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub finding: Finding,
    #[command(flatten)]
    pub hosting: Hosting,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// The configuration, or - for standard input
    pub config: PathBuf,
    #[command(flatten)]
    pub common: Piped,
    #[command(flatten)]
    pub output: Output,
    /// Write every game to this file, for view, replay, merge and --resume
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Go on with the record if it exists
    #[arg(long, requires = "record")]
    pub resume: bool,
    #[command(flatten)]
    pub watching: watch::Args,
    /// Let a league player's process serve many of its games: faster, but state can leak
    #[arg(long)]
    pub reuse_processes: bool,
    /// Play only share I of N of a league, counting from 1
    #[arg(long, value_name = "I/N", requires = "record", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub cluster: slurm::Args,
}

pub fn run_piped(common: Piped) -> Result<Exit> {
    run(Args {
        config: "-".into(),
        common,
        output: Output {
            output: Some(Style::Json),
        },
        ..Args::default()
    })
}

pub fn run(args: Args) -> Result<Exit> {
    let mut config = Config::read(&args.config)?;
    config.plan.seed = args.common.seed.unwrap_or(config.plan.seed);
    let folder = args.config.parent().unwrap_or(Path::new(""));
    let entrants = config.entrants(&args.common.finding.search(folder)?)?;
    entrants.notes.iter().for_each(|note| report::note(note));

    let mut header = tournament::header(&config.plan)?;
    header.folder = folder.to_string_lossy().into_owned();
    header.shard = args.shard;
    if (args.shard.is_some() || args.cluster.is_wanted()) && config.plan.format != Format::League {
        return Err(Error::input(format!(
            "only a league can be played in shards, and the format is {}",
            config.plan.format.name()
        )));
    }
    if args.record.is_some() || args.watching.is_wanted() || args.cluster.is_wanted() {
        header.hashes = entrants.strategies.iter().map(|it| it.hash()).collect();
    }
    if args.cluster.is_wanted() {
        args.output.print_conclusion(&slurm::run(&args, &header)?)?;
        return Ok(Exit::Done);
    }

    let mut watcher = args.watching.start()?;
    let conclusion = play(
        &args,
        &header,
        &entrants.strategies,
        watcher.as_mut().map(|it| it as _),
    )?;
    args.output.print_conclusion(&conclusion)?;
    watcher.map_or(Ok(()), watch::Watcher::linger)?;
    Ok(Exit::Done)
}

fn play(
    args: &Args,
    header: &Header,
    strategies: &[Arc<Strategy>],
    watcher: Option<&mut dyn Sink>,
) -> Result<Conclusion> {
    let (plan, jobs) = (&header.config, args.common.jobs.count());
    let spares = if args.reuse_processes && plan.format == Format::League {
        SPARES_PER_JOB * jobs
    } else {
        0
    };
    reserve_files(plan, jobs, spares)?;
    // Both give away the seed, and so the other players' secrets.
    let config = if args.config == Path::new("-") {
        "/dev/stdin".into()
    } else {
        args.config.clone()
    };
    let loader = args
        .common
        .hosting
        .loader(args.record.iter().cloned().chain([config]).collect())?;
    let lineup = Lineup::new(&loader, strategies, plan.limits)?.reusing(spares);

    let (mut recorder, played) = match &args.record {
        None => (None, None),
        Some(path) if !args.resume => (Some(Recorder::create(path)?), None),
        Some(path) => match record::resume(path, header)? {
            Resumed::Finished(conclusion) => return retell(path, watcher).map(|()| conclusion),
            Resumed::Unfinished { recorder, played } => (Some(recorder), played),
        },
    };
    let mut commentary = Commentary::default();
    let mut sinks: Vec<&mut dyn Sink> = recorder.iter_mut().map(|it| it as _).collect();
    sinks.push(&mut commentary);
    sinks.extend(watcher.map(|it| it as _));
    let runner = Runner {
        plan,
        roster: &lineup,
        workers: Workers::for_games(jobs),
    };
    runner.run(
        header,
        played.into_iter().flat_map(|reader| reader.games()),
        &mut sinks,
    )
}

/// Shows a finished record to the watcher, if there is one.
fn retell(path: &Path, watcher: Option<&mut dyn Sink>) -> Result<()> {
    let Some(watcher) = watcher else {
        return Ok(());
    };
    let mut reader = Reader::open(path)?;
    watcher.event(&record::Event::Start(reader.header.clone()))?;
    reader.try_for_each(|event| watcher.event(&event?))
}

/// A knockout's players all live at once; a league has only those at its tables.
fn reserve_files(plan: &Plan, jobs: usize, spares: usize) -> Result<()> {
    let (processes, jobs) = match plan.format {
        Format::League => (jobs * plan.rulebook()?.seats().end() + spares, jobs),
        _ => (plan.players.len(), jobs.min(plan.players.len().div_ceil(3))),
    };
    let purpose = format!(
        "a {} of {} with {}",
        plan.format.name(),
        text::count(plan.players.len(), "player"),
        text::count(jobs, "job")
    );
    reserve_open_files(processes * FILES_PER_CHILD + jobs * FILES_PER_JOB, &purpose)
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("write I/N with I from 1 to N, such as 1/4"),
    }
}
