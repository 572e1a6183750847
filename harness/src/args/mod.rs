//! Arguments that several commands share.

pub mod serving;
mod sheet;
mod trial;
pub mod watch;

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{ValueEnum, value_parser};
use serde::Serialize;
use serde_json::{Value, json};
use xadmin_game::Options;

pub use sheet::SheetOutput;
pub use trial::{StrategyArgs, TrialArgs};

use crate::error::{Blame, Error, Result};
use crate::game::{GAMES, Game, LimitChanges};
use crate::loader::{Loader, Search, Settings};
use crate::process::{Allowance, Isolation};
use crate::record::{Entrant, Limits};
use crate::{process, report, text};

/// How a command that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Cheaters are part of a result, not a failure.
    Done,
    /// A test or a check failed.
    Failed,
}

impl Exit {
    pub fn of_check(passed: bool) -> Exit {
        if passed { Exit::Done } else { Exit::Failed }
    }
}

/// Where games and strategies are looked for by name.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Plugins {
    /// Look for games and strategies by name here, before $XADMIN_PLUGINS and ./plugins
    #[arg(long, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
}

/// How strategies are found.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct FindingArgs {
    #[command(flatten)]
    pub folders: Plugins,
    /// Play a .py or library path that does not exist by its name instead
    #[arg(long)]
    pub by_name: bool,
}

impl From<Plugins> for FindingArgs {
    fn from(folders: Plugins) -> FindingArgs {
        FindingArgs {
            folders,
            by_name: false,
        }
    }
}

impl FindingArgs {
    /// Returns where to look for strategies and games. Relative paths are tried in `folder` first.
    pub fn search(&self, folder: &Path) -> Result<Search> {
        let mut search = self.explicit_search(folder)?;
        search.plugins.push("plugins".into());
        Ok(search)
    }

    /// Returns the same, with the implicit `./plugins` after the house players, so that none is
    /// replaced by accident.
    pub fn cautious_search(&self, folder: &Path) -> Result<Search> {
        let mut search = self.search(folder)?;
        if let [named @ .., implicit] = &search.plugins[..]
            && !named.contains(implicit)
        {
            search.last_resort = Some(implicit.clone());
        }
        Ok(search)
    }

    /// Returns the same, without the implicit `./plugins`.
    pub fn explicit_search(&self, folder: &Path) -> Result<Search> {
        let variable = env::var_os("XADMIN_PLUGINS").unwrap_or_default();
        let mut plugins = self.folders.plugins.clone();
        plugins.extend(env::split_paths(&variable).filter(|path| path != ""));
        for folder in &plugins {
            folder.read_dir().blame_input(format_args!(
                "cannot read the plugins folder {}",
                folder.display()
            ))?;
        }
        Ok(Search {
            ignores_sides: false,
            folder: folder.to_owned(),
            plugins,
            last_resort: None,
            by_name: self.by_name,
        })
    }
}

/// What a configuration could say of a player, for commands that have no configuration file.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct OpeningArgs {
    /// The file to play in a folder or zip [default: its only one]
    #[arg(long, value_name = "FILE")]
    pub entry: Option<String>,
    /// Run this in a copy of the folder or zip first, in the sandbox
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// One of the player's own settings, as a configuration would set it
    #[arg(long = "setting", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The player has a class Player of its own, and needs no adapter
    #[arg(long)]
    no_adapter: bool,
}

impl OpeningArgs {
    pub fn entrant(&self, name: &str, strategy: &str) -> Result<Entrant> {
        Ok(Entrant {
            entry: self.entry.clone(),
            build: self.build.clone(),
            adapter: self.no_adapter.then_some(false),
            settings: key_values("--setting", &self.settings)?,
            ..Entrant::new(name, strategy)
        })
    }
}

/// How strategies are run.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct HostingArgs {
    /// The interpreter for Python strategies and games [default: $XADMIN_PYTHON, else python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
    /// Let sandboxed code read this file or folder too
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Give other people's code this environment variable: yours, or one with this value
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable)]
    pub env: Vec<(String, String)>,
    /// The most that a sandboxed player or program may keep in its scratch folder [default: 512]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..=1 << 30))]
    scratch_mb: Option<u64>,
    /// The most threads and processes that it may have at once [default: 512]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=2000))]
    max_threads: Option<u64>,
    /// Run other people's code with all your rights
    #[arg(long)]
    pub no_sandbox: bool,
}

impl HostingArgs {
    /// Returns the loader that these flags ask for. `secrets` are files that strategies must not
    /// read, such as the configuration.
    pub fn loader(&self, secrets: Vec<PathBuf>) -> Result<Loader> {
        Ok(Loader::new(Settings {
            secrets,
            ..self.settings()?
        }))
    }

    /// Returns a loader for a command that runs no strategy, and perhaps no game, so that guards go
    /// unmentioned.
    pub fn game_loader(&self) -> Result<Loader> {
        Ok(Loader::new(self.checked()?))
    }

    /// Returns the settings that these flags ask for. Also says which guards this kernel lacks, so
    /// call it once.
    pub fn settings(&self) -> Result<Settings> {
        let settings = self.checked()?;
        for guard in &self.missing_guards() {
            report::note(guard);
        }
        Ok(settings)
    }

    /// Returns a sentence for each guard that this kernel lacks.
    pub fn missing_guards(&self) -> Vec<String> {
        let missing = (!self.no_sandbox).then(process::missing_guards);
        let told = |guard| format!("this kernel lacks {guard}");
        missing.into_iter().flatten().map(told).collect()
    }

    /// Refuses a machine that cannot keep other people's code from the `secrets`.
    pub fn isolate(&self, isolation: Isolation, secrets: &[PathBuf]) -> Result<()> {
        if self.no_sandbox {
            return Ok(());
        }
        let closed = process::require_sandbox(isolation, secrets)?;
        if let Some(first) = closed.first() {
            report::note(&format!(
                "closed {} to other users, such as {}, since this kernel has no other guard for them",
                text::count(closed.len(), "file"),
                first.display()
            ));
        }
        Ok(())
    }

    pub fn allowance(&self) -> Allowance {
        let usual = Allowance::default();
        Allowance {
            environment: self.env.clone(),
            scratch_mb: self.scratch_mb.unwrap_or(usual.scratch_mb),
            threads: self.max_threads.unwrap_or(usual.threads),
        }
    }

    /// Returns what the user lets sandboxed code read, by name or as a folder of libraries.
    pub fn granted(&self) -> Vec<PathBuf> {
        let lists = self
            .env
            .iter()
            .filter(|(name, _)| name == "LD_LIBRARY_PATH");
        let folders = lists.flat_map(|(_, list)| env::split_paths(list));
        folders
            .filter(|folder| folder.is_absolute())
            .chain(self.allow_read.clone())
            .collect()
    }

    fn checked(&self) -> Result<Settings> {
        for path in &self.allow_read {
            path.metadata()
                .blame_input(format_args!("--allow-read {}", path.display()))?;
        }
        let variable = || {
            env::var_os("XADMIN_PYTHON")
                .filter(|name| !name.is_empty())
                .map(PathBuf::from)
        };
        Ok(Settings {
            python: self.python.clone().or_else(variable),
            no_sandbox: self.no_sandbox,
            allowance: self.allowance(),
            allow_read: self.granted(),
            ..Settings::default()
        })
    }
}

fn variable(written: &str) -> Result<(String, String), String> {
    let (name, value) = written.split_once('=').unzip();
    let name = name.unwrap_or(written);
    if name.is_empty() {
        return Err("write NAME or NAME=VALUE".to_owned());
    }
    let ours = || env::var(name).map_err(|cause| format!("{cause}; write {name}=VALUE"));
    Ok((
        name.to_owned(),
        value.map_or_else(ours, |value| Ok(value.to_owned()))?,
    ))
}

/// A configuration's `limits`, for commands that have no configuration file.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct LimitArgs {
    /// A player's time for each call [default: the game's own, else 3]
    #[arg(long, value_name = "S")]
    call_seconds: Option<f64>,
    /// Its time for the first call of a game that needs an answer
    #[arg(long, value_name = "S")]
    first_call_seconds: Option<f64>,
    /// Extra time for one whole game, which its slower calls spend
    #[arg(long, value_name = "S")]
    bank_seconds: Option<f64>,
    /// A call that takes longer than this earns a warning
    #[arg(long, value_name = "S")]
    warn_seconds: Option<f64>,
    /// How many warnings it may have in one game, and play on
    #[arg(long, value_name = "N")]
    warnings: Option<u32>,
    /// Its time to load [default: the game's own, else 20]
    #[arg(long, value_name = "S", value_parser = seconds)]
    load_seconds: Option<f64>,
    /// The memory that its processes may use together [default: the game's own, else 1024]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(Limits::MEMORY_MB))]
    memory_mb: Option<u64>,
}

impl LimitArgs {
    /// Returns the limits of a player of this game.
    pub fn limits(self, game: &Game) -> Result<Limits> {
        game.rules.limits(self.changes()).map_err(Error::Input)
    }

    /// Returns the limits with which to load a game, whose own are not known until then.
    pub fn for_loading(self) -> Limits {
        self.changes().applied_to(Limits::default())
    }

    pub fn changes(self) -> LimitChanges {
        LimitChanges {
            call_seconds: self.call_seconds,
            first_call_seconds: self.first_call_seconds,
            bank_seconds: self.bank_seconds,
            warn_seconds: self.warn_seconds,
            warnings: self.warnings,
            load_seconds: self.load_seconds,
            memory_mb: self.memory_mb,
        }
    }
}

/// Reads a time limit.
pub fn seconds(written: &str) -> Result<f64, String> {
    let allowed = 0.001..=Limits::MAX_SECONDS;
    let seconds = written
        .parse()
        .ok()
        .filter(|seconds| allowed.contains(seconds));
    seconds.ok_or_else(|| {
        format!(
            "write a number of seconds from 0.001 to {}",
            Limits::MAX_SECONDS
        )
    })
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Jobs {
    /// How many to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub jobs: Option<usize>,
}

impl Jobs {
    pub fn count(self) -> usize {
        self.jobs.unwrap_or_else(process::available_cores)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Style {
    Json,
    Table,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Output {
    /// [default: a table on a terminal, else JSON]
    #[arg(long, value_name = "FORM")]
    pub output: Option<Style>,
}

impl Output {
    /// Prints `result` as one line of JSON, or as `table` shows it.
    pub fn print<T: Serialize>(self, result: &T, table: impl FnOnce(&T) -> String) -> Result<()> {
        match self.style() {
            Style::Json => report::print(&json!(result).to_string()),
            Style::Table => report::print(&table(result)),
        }
    }

    pub fn style(self) -> Style {
        let natural = if io::stdout().is_terminal() {
            Style::Table
        } else {
            Style::Json
        };
        self.output.unwrap_or(natural)
    }
}

/// A game, for commands that have no configuration file.
#[derive(clap::Args, Clone, Debug)]
pub struct GameChoice {
    /// The game: a folder, a file, or a name that `xadmin game list` shows
    #[arg(long, value_name = "G", default_value = GAMES[0].name())]
    pub game: String,
}

#[derive(clap::Args, Clone, Debug)]
pub struct GameOptions {
    /// One of the game's options, as a configuration would set it
    #[arg(long = "option", value_name = "KEY=VALUE")]
    options: Vec<String>,
}

impl GameOptions {
    pub fn parse(&self) -> Result<Options> {
        key_values("--option", &self.options)
    }
}

/// Reads the values of a `flag`. Each is JSON if it reads as that, and otherwise a string.
pub fn key_values(flag: &str, written: &[String]) -> Result<Options> {
    let pair = |written: &String| {
        let malformed = || Error::input(format!("{flag} {written}: write KEY=VALUE"));
        let (key, value) = written.split_once('=').ok_or_else(malformed)?;
        let value = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
        Ok((key.to_owned(), value))
    };
    written.iter().map(pair).collect()
}
