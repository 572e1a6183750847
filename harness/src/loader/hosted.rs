//! A player in a child process. Every call to a local strategy passes through `Hosted::ask`.

use std::os::fd::AsFd;
use std::time::Duration;

use serde_json::{Value, json};
use xadmin_rules::{Call, Fault, FaultKind};

use super::lineup::Entry;
use super::{Failure, Kind, Lineup, Origin, Player, Setup};
use crate::error::Blame;
use crate::process::{Child, FAULT_KEY, MAX_REPLY_BYTES, Permissions, Program, Stop, Task};
use crate::text;

/// Bytecode in hexadecimal, for a source of up to 16 MB.
const MAX_CODE_BYTES: usize = 256 << 20;

/// How the reason ends when loading ran out of time.
pub const SEE_LOAD_LIMIT: &str = "see limits.load_seconds";

pub struct Hosted<'a> {
    lineup: &'a Lineup<'a>,
    index: usize,
    child: Option<Child>,
    /// Once set, the answer to every call.
    failure: Option<Failure>,
    /// A program is loaded once it has read its first call.
    starting: bool,
    game: Option<String>,
    /// Why a script that looks like another game's may fail. Its first move clears it.
    suspicion: Option<String>,
}

impl<'a> Hosted<'a> {
    /// Loads the strategy, unless `used` is a process that has it already, and creates a player.
    pub(super) fn start(
        lineup: &'a Lineup<'a>,
        index: usize,
        setup: &Setup,
        used: Option<Child>,
    ) -> Hosted<'a> {
        let mut player = Hosted {
            lineup,
            index,
            child: used,
            failure: None,
            starting: false,
            game: None,
            suspicion: None,
        };
        player.failure = player
            .load(lineup.entry(index), setup)
            .err()
            .map(while_loading);
        player
    }

    /// The game that the strategy says, or seems, to be written for.
    pub fn game(&self) -> Option<&str> {
        self.game.as_deref()
    }

    /// Why it cannot play, if that is known yet. A program shows nothing until it is called.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// Output that no call asked for, which would be taken as the next reply. Whether it has
    /// arrived yet is chance, so a tournament does not look.
    pub fn surplus(&mut self) -> Option<Fault> {
        let start = self.child.as_mut()?.surplus()?;
        let reason = format!(
            "it wrote `{start}` before it was called; write one value for each call, \
             and print everything else to standard error"
        );
        Some(Fault::new(FaultKind::Malformed, reason))
    }

    /// `str(player)`, for a Python player.
    pub fn describe(&mut self) -> Option<String> {
        if self.failure.is_some() || self.lineup.entry(self.index).strategy.kind != Kind::Python {
            return None;
        }
        let reply = self.ask(r#"{"describe":null}"#, self.lineup.limits.call());
        self.failure = reply.as_ref().err().cloned();
        Some(text::clip(reply.ok()?.as_str()?, 200))
    }

    fn load(&mut self, entry: &Entry, setup: &Setup) -> Result<(), Failure> {
        let limit = self.lineup.limits.load();
        if self.child.is_none() {
            self.spawn(entry, setup)?;
            if entry.strategy.kind == Kind::Program {
                self.starting = true;
                return Ok(());
            }
            let loaded = self.receive(limit, MAX_CODE_BYTES)?;
            if let (Kind::Python, Some(code)) = (entry.strategy.kind, loaded["code"].as_str()) {
                entry
                    .strategy
                    .script()
                    .into_iter()
                    .for_each(|script| script.remember(code));
            }
            self.game = loaded["game"].as_str().map(|game| text::clip(game, 40));
            if let Some(game) = self.game().filter(|&game| game != setup.game) {
                let reason = format!("this plugin plays {game}, not {}", setup.game);
                return Err(Fault::new(FaultKind::Load, reason).into());
            }
        }
        let created = self.ask(&json!({ "create": setup }).to_string(), limit)?;
        self.game = self
            .game
            .take()
            .or(created["game"].as_str().map(|game| text::clip(game, 40)));
        let other = self.game().filter(|&game| game != setup.game);
        self.suspicion =
            other.map(|game| format!("it seems to be written for {game}, not {}", setup.game));
        Ok(())
    }

    fn spawn(&mut self, entry: &Entry, setup: &Setup) -> Result<(), Failure> {
        let strategy = &*entry.strategy;
        let native =
            |task: Task| serde_json::to_string(&task).blame_machine("cannot describe a strategy");
        let (mut attached, mut following) = (None, [&[][..]; 2]);
        let task = match (&strategy.origin, strategy.kind) {
            (Origin::Text { .. }, _) | (_, Kind::Python) => {
                let script = strategy
                    .script()
                    .map_err(|why| Fault::new(FaultKind::Load, why))?;
                let (task, parts) = script.task();
                following = parts;
                task
            }
            (Origin::Bundled(bundled), _) => {
                attached = Some(strategy.bundled_library(bundled)?.as_fd());
                native(Task::AttachedLibrary)?
            }
            (Origin::File(path), Kind::Library) => native(Task::Library(path.into()))?,
            (Origin::File(path), Kind::Program) => {
                let mut program = Program::new(path);
                program
                    .environment
                    .push(("XADMIN_SETUP".to_owned(), json!(setup).to_string()));
                native(Task::Become(program))?
            }
        };
        let permissions = Permissions {
            readable: &entry.readable,
            memory_mb: self.lineup.limits.memory_mb,
            may_fork: strategy.kind == Kind::Program,
        };
        let loader = self.lineup.loader;
        let child = self.child.insert(loader.supervisor.spawn(
            &entry.runtime,
            &permissions,
            &task,
            attached,
        )?);
        following.iter().for_each(|bytes| child.send_bytes(bytes));
        child.log().echo = loader.settings.echo;
        Ok(())
    }

    fn ask(&mut self, line: &str, limit: Duration) -> Result<Value, Failure> {
        if let Some(child) = &mut self.child {
            child.send(line);
            if self.starting {
                child
                    .wait_until_read(self.lineup.limits.load())
                    .map_err(|stop| while_loading(stop.into()))?;
                self.starting = false;
            }
        }
        self.receive(limit, MAX_REPLY_BYTES)
    }

    fn receive(&mut self, limit: Duration, max_bytes: usize) -> Result<Value, Failure> {
        let child = self
            .child
            .as_mut()
            .expect("a player without a process has failed, and is not asked");
        let reply = child.receive(limit, max_bytes)?;
        child.rest();
        match reply.get(FAULT_KEY).and_then(reported_fault) {
            Some(fault) => Err(Fault {
                reason: child.repeatable(&fault.reason),
                ..fault
            }
            .into()),
            None => Ok(reply),
        }
    }
}

impl Player for Hosted<'_> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let mut reply = self.ask(call.text(), self.lineup.limits.call());
        if let Err(Failure::Fault(fault)) = &mut reply
            && self.lineup.entry(self.index).strategy.kind == Kind::Program
        {
            let sandboxed = self.lineup.loader.supervisor.is_sandboxed();
            fault.reason += advice_for_program(fault.kind, &self.log(), sandboxed);
        }
        match (&mut reply, &self.suspicion) {
            (Ok(reply), Some(_)) if reply != "void" => self.suspicion = None,
            (Err(Failure::Fault(fault)), Some(why)) if fault.kind == FaultKind::Exception => {
                fault.kind = FaultKind::Load;
                fault.reason = format!("{why}: {}", fault.reason);
            }
            _ => {}
        }
        self.failure = reply.as_ref().err().cloned();
        reply
    }

    fn log(&mut self) -> String {
        let Some(child) = &mut self.child else {
            return String::new();
        };
        let tail = child.log().tail();
        child.repeatable(&tail)
    }
}

impl Drop for Hosted<'_> {
    fn drop(&mut self) {
        if let Some(child) = self.child.take().filter(|_| self.failure.is_none()) {
            self.lineup.hand_back(self.index, child);
        }
    }
}

/// The host shares its process with the strategy, so its report is trusted no further than that.
fn reported_fault(report: &Value) -> Option<Fault> {
    let fault: Fault = serde_json::from_value(report.clone()).ok()?;
    let reason = text::clip(&fault.reason, 4000);
    (fault.kind != FaultKind::Killed).then_some(Fault {
        reason,
        log: String::new(),
        ..fault
    })
}

/// A program has no host to explain its faults, so this guesses at the two commonest causes.
fn advice_for_program(kind: FaultKind, log: &str, sandboxed: bool) -> &'static str {
    let refusals = [
        "Permission denied",
        "not permitted",
        "EACCES",
        "ClassNotFound",
    ];
    if kind == FaultKind::Timeout {
        "\nif it did reply, it must flush its output after each reply"
    } else if sandboxed && refusals.iter().any(|words| log.contains(words)) {
        "\nin the sandbox it reads the files beside it, but a subfolder only with --allow-read"
    } else {
        ""
    }
}

fn while_loading(failure: Failure) -> Failure {
    match failure {
        Failure::Fault(fault) if fault.kind == FaultKind::Timeout => Fault::new(
            FaultKind::Load,
            format!("loading went {}; {SEE_LOAD_LIMIT}", fault.reason),
        )
        .into(),
        Failure::Fault(fault) if fault.kind != FaultKind::Killed => Fault {
            kind: FaultKind::Load,
            ..fault
        }
        .into(),
        other => other,
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        let kind = match stop {
            Stop::Machine(error) => return error.into(),
            Stop::Overran(_) => FaultKind::Timeout,
            Stop::Garbage(_) => FaultKind::Malformed,
            Stop::Ended(ending) if ending.is_kill() => FaultKind::Killed,
            Stop::Ended(_) | Stop::HungUp => FaultKind::Crash,
        };
        Fault::new(kind, stop.to_string()).into()
    }
}
