//! `xadmin run`, and the bare `xadmin` that reads standard input.

use std::path::{Path, PathBuf};

use xadmin_game::Format;

use super::{guests, hints, slurm};
use crate::args::{Exit, FindingArgs, HostingArgs, Jobs, SheetOutput, watch};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Loader};
use crate::record::{Header, MoveFile, Reader, Shard};
use crate::run::{Audience, Run, header_like};
use crate::tournament::{OnBreak, Workers, seeds};
use crate::{cluster, report, text};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Piped {
    #[command(flatten)]
    pub jobs: Jobs,
    /// Use this seed instead of the configuration's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub finding: FindingArgs,
    #[command(flatten)]
    pub hosting: HostingArgs,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(group = clap::ArgGroup::new("where").args(["slurm", "watch"]))]
pub struct Args {
    /// The configuration, or - for standard input
    pub config: PathBuf,
    #[command(flatten)]
    pub common: Piped,
    #[command(flatten)]
    pub output: SheetOutput,
    #[command(flatten)]
    pub guests: guests::Args,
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
    #[arg(long, value_name = "I/N", requires = "record", value_parser = slurm::parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub cluster: slurm::Args,
}

pub fn run_piped(common: Piped) -> Result<Exit> {
    run(Args {
        config: "-".into(),
        common,
        output: SheetOutput::JSON,
        ..Args::default()
    })
}

pub fn run(args: Args) -> Result<Exit> {
    let (json, origin) = text::read_input(&args.config)?;
    let folder = args.config.parent().unwrap_or(Path::new(""));
    let mut search = args.common.finding.search(folder)?;
    if let Some(recorded) = args.resumed_header() {
        search = search.continuing(&recorded.config.rules);
    }
    let search = &search;
    let loader = &args.common.hosting.loader(args.secrets())?;
    let games = Games { loader, search };
    let class = args.guests.read(loader, &args.secrets())?;
    let guests = class.as_ref().map_or(0, |class| class.hand_ins.len());
    let mut config = Config::parse_with_guests(&json, &origin, games, &Game::default(), guests)?;
    let is_seed_secret = class.is_some() && !config.has_seed && args.common.seed.is_none();
    if is_seed_secret {
        config.plan.seed = args.secret_seed()?;
    } else if let Some(seed) = args.common.seed {
        config.plan.seed = seed;
    }
    let mut run = Run::prepare(config, games)?;
    if let Some(class) = class {
        args.guests
            .enter(&class, &mut run, loader, args.common.jobs.count())?;
    }
    let header = args.header(&run, folder)?;

    if let Some(shards) = args.cluster.shards() {
        let command = if slurm::is_stream(&args.config) {
            cluster::Command::RunText(json)
        } else {
            cluster::Command::Run(args.config.clone())
        };
        let mut task = args.cluster.task::<Args>(command, args.common.jobs.jobs)?;
        // Others on a node can see a command line, so the tasks read the seed's file if there is one.
        if is_seed_secret && !args.seed_file().exists() {
            task.flags.push(format!("--seed={}", run.plan.seed).into());
        }
        let options = &args.cluster.sbatch;
        let conclusion = cluster::play(
            &header,
            args.audience(&header, &run, loader)?,
            shards,
            &task,
            options,
        )?;
        args.output.print_conclusion(&conclusion, &run.plan)?;
        return Ok(Exit::of_check(conclusion.held().is_empty()));
    }
    let mut watcher = args.watching.start(&run.game)?;
    let jobs = args.common.jobs.count();
    let lineup = run.lineup(loader, jobs, args.reuse_processes)?;
    let runner = run.runner(&lineup, Workers::for_games(jobs));
    let audience = args
        .audience(&header, &run, loader)?
        .watched_by(watcher.as_mut());
    let on_break = match args.guests.class {
        Some(_) => OnBreak::Hold,
        None => OnBreak::Stop,
    };
    let conclusion =
        audience.attend(|played, sink| runner.run_with(on_break, &header, played, sink))?;
    drop(lineup);
    args.output.print_conclusion(&conclusion, &run.plan)?;
    hints::explain_why_nobody_played(&run, &conclusion, &json);
    watcher.map_or(Ok(()), watch::Watcher::linger)?;
    // A shard has done its job whoever is held. The merge gives the league's status.
    Ok(Exit::of_check(
        args.shard.is_some() || conclusion.held().is_empty(),
    ))
}

impl Args {
    /// Returns the seed of a class whose staff have set none. With 0, a hand-in could work out the
    /// game's secrets.
    fn secret_seed(&self) -> Result<u64> {
        if let Some(recorded) = self.resumed_header() {
            return Ok(recorded.config.seed);
        }
        if self.shard.is_none() && self.cluster.shards().is_none() {
            let seed = seeds::secret()?;
            report::note(&format!(
                "the secret seed is {seed}; give --seed {seed} to play the same games again"
            ));
            return Ok(seed);
        }
        let file = self.seed_file();
        let seed = seeds::kept(&file)?;
        report::note(&format!(
            "the secret seed is {seed}, which {} keeps for every shard; give --seed {seed} to any \
             that cannot see that file",
            file.display()
        ));
        Ok(seed)
    }

    /// Returns the header of the record that is to be resumed, if it has begun.
    fn resumed_header(&self) -> Option<Header> {
        let record = self
            .record
            .as_deref()
            .filter(|path| self.resume && path.is_file())?;
        Some(Reader::open(record).ok()?.header)
    }

    /// Returns where the shards of a class's league keep the seed that they share.
    fn seed_file(&self) -> PathBuf {
        if slurm::is_stream(&self.config) {
            return "xadmin.seed".into();
        }
        self.config.with_extension("seed")
    }

    /// Returns what no player may read. The record and the configuration give away the seed, and so
    /// the other players' secrets.
    fn secrets(&self) -> Vec<PathBuf> {
        let config = if self.config == Path::new("-") {
            "/dev/stdin".into()
        } else {
            self.config.clone()
        };
        let others = self.record.iter().chain(&self.guests.class);
        let moves = self.record.as_deref().map(MoveFile::path_for);
        others
            .cloned()
            .chain(moves)
            .chain([config, self.seed_file()])
            .collect()
    }

    fn header(&self, run: &Run, folder: &Path) -> Result<Header> {
        let is_clustered = self.cluster.shards().is_some();
        if (self.shard.is_some() || is_clustered) && run.plan.format != Format::League {
            return Err(Error::input(format!(
                "only a league can be played in shards, and the format is {}",
                run.plan.format.name()
            )));
        }
        let config = self.config.canonicalize().unwrap_or_default();
        let mut paths = run.strategies.iter().filter_map(|strategy| strategy.path());
        let file = self
            .config
            .file_name()
            .filter(|_| paths.any(|path| config.starts_with(path)));
        Ok(Header {
            file: file.unwrap_or_default().to_string_lossy().into_owned(),
            folder: folder.to_string_lossy().into_owned(),
            shard: self.shard,
            ..run.header()?
        })
    }

    fn audience<'a>(&self, header: &Header, run: &Run, loader: &Loader) -> Result<Audience<'a>> {
        let Some(record) = self.record.as_deref().filter(|_| self.resume) else {
            return Audience::recording(self.record.as_deref());
        };
        let header = match Reader::open(record) {
            Ok(reader) => &header_like(&reader.header, header, &run.game, &run.strategies, loader)?,
            Err(_) => header,
        };
        let resumed = Audience::resuming(record, header, &run.game);
        resumed.inspect_err(|_| hints::name_changed_files(record, header, run))
    }
}
