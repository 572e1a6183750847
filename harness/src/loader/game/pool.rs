//! A plugin game's processes. Each serves one game after another, until it fails.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;
use xadmin_game::{Fault, FaultKind, Options};

use super::GameFile;
use super::protocol::{HostedMatch, refusal};
use crate::error::{Bug, Error, GameFault, Result};
use crate::game::{Backend, Description, HarnessJob, Match};
use crate::loader::entry::Entry;
use crate::loader::python::Kit;
use crate::loader::{Failure, Hosted, Kind, Loader, Origin, Player, Setup, Strategy};
use crate::record::Limits;
use crate::sync::lock;
use crate::text;

/// A game is staff's own code, so it is not held to a tight limit that was set for players.
const LEAST_CALL_SECONDS: f64 = 10.0;
const LEAST_LOAD_SECONDS: f64 = 20.0;
const LEAST_MEMORY_MB: u64 = 2048;
const MAX_REPLY_BYTES: usize = 16 << 20;

pub struct Source<'a> {
    pub file: GameFile,
    /// What follows the colon in its name.
    pub argument: Option<&'a str>,
    /// The file or folder that the argument names.
    pub local: Option<PathBuf>,
    /// Holds a bundled game's files.
    pub unpacked: Option<TempDir>,
}

pub struct Pool {
    pub description: Arc<Description>,
    idle: Mutex<Vec<Hosted>>,
    file: GameFile,
    setup: Setup,
    _unpacked: Option<TempDir>,
    entry: Arc<Entry>,
}

/// One of a pool's processes. It goes back when it is dropped, unless it has failed.
pub struct Process {
    pub pool: Arc<Pool>,
    hosted: Option<Hosted>,
}

impl Pool {
    /// Loads the game, and asks it to describe itself. Its own failure to do so is bad input.
    pub fn start(loader: &Loader, source: Source, players: Limits) -> Result<Pool> {
        let Source { file, local, .. } = source;
        let limits = Limits {
            call_seconds: players.call_seconds.max(LEAST_CALL_SECONDS),
            load_seconds: players.load_seconds.max(LEAST_LOAD_SECONDS),
            memory_mb: players.memory_mb.max(LEAST_MEMORY_MB),
            ..Limits::default()
        };
        let strategy = Arc::new(Strategy::new(file.kind, Origin::File(file.rules.clone())));
        let kit = (file.folder.iter().map(|it| it.join("kit"))).find(|it| it.is_dir());
        let secrets = loader.hold_game(&strategy, kit.iter().chain(&local))?;
        let beside = file.rules.parent().filter(|_| file.folder.is_none());
        let readable = loader.readable(file.kind, beside, &secrets)?;
        let mut entry = Entry::new(loader, &strategy, limits, readable, &secrets);
        for path in file.folder.iter().chain(&local) {
            entry.readable.add_own(path);
        }
        entry.share_kit(kit.clone().map(Kit::at));
        entry.is_game = true;
        entry.folder = file.folder.clone().or(beside.map(Into::into));

        let mut setup = Setup::plain(&file.name, Options::new(), 0, kit);
        setup.more.insert("role".to_owned(), "game".into());
        let told = [
            ("argument", source.argument.map(Value::from)),
            ("local", local.map(|it| it.to_string_lossy().into())),
        ];
        (setup.more).extend(
            told.into_iter()
                .filter_map(|(key, it)| Some((key.into(), it?))),
        );

        let entry = Arc::new(entry.launched(&secrets)?);
        let mut hosted = Hosted::start(&entry, &setup, None);
        let description =
            match hosted.exchange(r#"["describe",[]]"#, limits.load(), MAX_REPLY_BYTES) {
                Ok(reply) => Description::read(&reply, &file.name).map_err(Error::Input)?,
                Err(Failure::Error(error)) => return Err(error),
                Err(Failure::Fault(fault)) => {
                    let log = hosted.log();
                    let place = fault.line.map(|_| file.place(fault.line) + ": ");
                    let why = text::describe_cause(&Fault { log, ..fault });
                    return Err(Error::input(place.unwrap_or_default() + &why));
                }
            };
        Ok(Pool {
            description: Arc::new(description),
            idle: Mutex::new(vec![hosted]),
            file,
            setup,
            _unpacked: source.unpacked,
            entry,
        })
    }

    fn take(self: &Arc<Pool>) -> Process {
        let idle = lock(&self.idle).pop();
        let mut hosted = idle.unwrap_or_else(|| Hosted::start(&self.entry, &self.setup, None));
        hosted.clear_log();
        Process {
            pool: self.clone(),
            hosted: Some(hosted),
        }
    }
}

impl GameFile {
    fn place(&self, line: Option<u32>) -> String {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        format!("{}{line}", self.shown.display())
    }
}

impl Backend for Arc<Pool> {
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        self.confirm(false)?;
        let started = HostedMatch::start(self.take(), options, seats, seed)?;
        Ok(Box::new(started))
    }

    fn confirm(&self, thorough: bool) -> Result<()> {
        self.entry.confirm(thorough)
    }

    fn run_harness(&self, job: HarnessJob) -> Result<Result<(), String>> {
        let (mut process, input) = (self.take(), Vec::from_iter(job.input));
        let doing = || format!("in the harness {}", job.name);
        let asked = process.ask_within("harness", (job.name, input), job.limit);
        let mut reply = asked.map_err(|error| error.during(doing))?;
        if let Some(why) = refusal(&reply) {
            return Ok(Err(why));
        }
        let Some(values) = reply.get_mut("values").and_then(Value::as_array_mut) else {
            return Err(process.misspoke("harness", &reply).during(doing));
        };
        values.drain(..).for_each(job.answer);
        Ok(Ok(()))
    }
}

impl Process {
    /// Makes one call of the protocol.
    pub fn ask(&mut self, name: &str, arguments: impl Serialize) -> Result<Value> {
        self.ask_within(name, arguments, self.pool.entry.limits.call())
    }

    /// Makes a call and then `next`. Python's host is sent both at once, which saves it a waking.
    pub fn ask_and_next(
        &mut self,
        name: &str,
        arguments: impl Serialize,
    ) -> (Result<Value>, Option<Result<Value>>) {
        if self.pool.file.kind != Kind::Python {
            return (self.ask(name, arguments), None);
        }
        let limit = self.pool.entry.limits.call();
        self.send(name, arguments);
        self.send("next", [(); 0]);
        (self.reply(limit), Some(self.reply(limit)))
    }

    fn ask_within(
        &mut self,
        name: &str,
        arguments: impl Serialize,
        limit: Duration,
    ) -> Result<Value> {
        self.send(name, arguments);
        self.reply(limit)
    }

    fn send(&mut self, name: &str, arguments: impl Serialize) {
        let line = serde_json::to_string(&(name, arguments)).expect("arguments are plain data");
        self.hosted.iter_mut().for_each(|it| it.send(&line));
    }

    fn reply(&mut self, limit: Duration) -> Result<Value> {
        let hosted = self.hosted.as_mut().expect("it is taken only on drop");
        match hosted.reply(limit, MAX_REPLY_BYTES) {
            Ok(reply) => Ok(reply),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                let bug = match fault.kind {
                    FaultKind::Malformed => Bug::NotJson,
                    _ => Bug::Failed,
                };
                let (place, log) = (self.pool.file.place(fault.line), hosted.log());
                let why = format!("it {}", text::describe_fault(&Fault { log, ..fault }));
                Err(GameFault::error(bug, place, why))
            }
        }
    }

    /// An error for a reply that the rules cannot give. `method` is what gives it in Python.
    pub fn blame(&mut self, bug: Bug, method: &str, why: String) -> Error {
        let is_python = self.pool.file.kind == Kind::Python;
        let line = is_python
            .then(|| self.ask("where", [method]).ok())
            .flatten();
        let line = line.and_then(|line| serde_json::from_value(line).ok());
        GameFault::error(bug, self.pool.file.place(line), why)
    }

    /// An error for a reply that is not in the protocol.
    pub fn misspoke(&mut self, call: &str, reply: &Value) -> Error {
        let why = format!("it answered {call} with {}", text::show(reply));
        GameFault::error(Bug::Broke, self.pool.file.place(None), why)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let sound = self.hosted.take().filter(|it| it.failure().is_none());
        lock(&self.pool.idle).extend(sound);
    }
}
