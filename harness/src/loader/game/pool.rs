//! A plugin game's processes. Each serves one game after another, until it fails.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use xadmin_game::{Fault, FaultKind, Options};

use super::files::GameFiles;
use crate::error::{Bug, Error, GameBug, Result};
use crate::game::{Description, Limits};
use crate::loader::context::Loader;
use crate::loader::hosted::Hosted;
use crate::loader::player::{Failure, Player, Setup};
use crate::loader::spawner::Spawner;
use crate::loader::surroundings::Surroundings;
use crate::source::Kind;
use crate::sync::lock;
use crate::text;

/// The least that a game's own call is allowed. A game is staff's code, so neither this nor the
/// next two is held to a tight limit that was set for players.
const LEAST_CALL_SECONDS: f64 = 10.0;
const LEAST_LOAD_SECONDS: f64 = 20.0;
const LEAST_MEMORY_MB: u64 = 2048;
const MAX_REPLY_BYTES: usize = 16 << 20;

/// The processes of one game, and all that is needed to start another.
pub struct Pool {
    pub description: Arc<Description>,
    idle: Mutex<Vec<Hosted>>,
    pub files: GameFiles,
    setup: Setup,
    spawner: Arc<Spawner>,
}

/// One of a pool's processes. It goes back when it is dropped, unless it has failed.
pub struct GameProcess {
    pub pool: Arc<Pool>,
    hosted: Option<Hosted>,
}

impl Pool {
    /// Loads the game, and asks it to describe itself. Its own failure to do so is bad input.
    pub fn start(loader: &Loader, files: GameFiles, players: Limits) -> Result<Pool> {
        let limits = Limits {
            call_seconds: players.call_seconds.max(LEAST_CALL_SECONDS),
            load_seconds: players.load_seconds.max(LEAST_LOAD_SECONDS),
            memory_mb: players.memory_mb.max(LEAST_MEMORY_MB),
            ..Limits::default()
        };
        let mut surroundings = Surroundings::of_rules(loader, files.kit(), files.local.as_ref())?;
        let rules = Arc::new(files.as_strategy());
        let spawner = Arc::new(Spawner::new(rules, limits, &mut surroundings)?);

        let file = &files.file;
        let mut setup = Setup::plain(&file.name, Options::new(), 0, files.kit());
        let told = [
            ("role", Some("game".into())),
            ("argument", files.argument.as_deref().map(Value::from)),
            (
                "local",
                files.local_path().map(|path| path.to_string_lossy().into()),
            ),
            ("adapter", files.adapter.as_ref().map(|_| true.into())),
        ];
        for (key, value) in told {
            setup
                .more
                .extend(value.map(|value| (key.to_owned(), value)));
        }

        let mut hosted = Hosted::start(&spawner, &setup, None);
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
            files,
            setup,
            spawner,
        })
    }

    pub fn take(self: &Arc<Pool>) -> GameProcess {
        let idle = lock(&self.idle).pop();
        let mut hosted = idle.unwrap_or_else(|| Hosted::start(&self.spawner, &self.setup, None));
        hosted.clear_log();
        GameProcess {
            pool: self.clone(),
            hosted: Some(hosted),
        }
    }
}

impl GameProcess {
    /// Makes one call of the protocol.
    pub fn ask(&mut self, name: &str, arguments: impl Serialize) -> Result<Value> {
        self.ask_within(name, arguments, self.pool.spawner.limits.call())
    }

    /// Makes a call and then `next`. Python's host is sent both at once, which saves it a waking.
    pub fn ask_and_next(
        &mut self,
        name: &str,
        arguments: impl Serialize,
    ) -> (Result<Value>, Option<Result<Value>>) {
        if self.pool.files.file.kind != Kind::Python {
            return (self.ask(name, arguments), None);
        }
        let limit = self.pool.spawner.limits.call();
        self.send(name, arguments);
        self.send("next", [(); 0]);
        (self.reply(limit), Some(self.reply(limit)))
    }

    pub fn ask_within(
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
        if let Some(hosted) = &mut self.hosted {
            hosted.send(&line);
        }
    }

    fn reply(&mut self, limit: Duration) -> Result<Value> {
        let hosted = self.hosted.as_mut().expect("it is taken only on drop");
        match hosted.reply(limit, MAX_REPLY_BYTES) {
            Ok(reply) => Ok(reply),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                let bug = match fault.kind {
                    FaultKind::Malformed => Bug::NotJson,
                    FaultKind::Killed | FaultKind::Load => Bug::Lost,
                    _ => Bug::Failed,
                };
                let place = self.pool.files.file.place(fault.line);
                let log = hosted.log();
                let why = format!("it {}", text::describe_fault(&Fault { log, ..fault }));
                Err(GameBug::error(bug, place, why))
            }
        }
    }

    /// Returns an error for a reply that the rules cannot give. `method` is what gives it in
    /// Python.
    pub fn blame(&mut self, bug: Bug, method: &str, why: String) -> Error {
        let is_python = self.pool.files.file.kind == Kind::Python;
        let line = is_python
            .then(|| self.ask("where", [method]).ok())
            .flatten();
        let line = line.and_then(|line| serde_json::from_value(line).ok());
        GameBug::error(bug, self.pool.files.file.place(line), why)
    }

    /// Returns an error for a reply that is not in the protocol.
    pub fn misspoke(&mut self, call: &str, reply: &Value) -> Error {
        let why = format!("it answered {call} with {}", text::show(reply));
        GameBug::error(Bug::BadReply, self.pool.files.file.place(None), why)
    }
}

impl Drop for GameProcess {
    fn drop(&mut self) {
        let sound = self
            .hosted
            .take()
            .filter(|hosted| hosted.failure().is_none());
        lock(&self.pool.idle).extend(sound);
    }
}
