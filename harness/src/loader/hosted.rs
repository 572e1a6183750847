//! A player or a game in a child process. Every call to one passes through `Hosted::reply`.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use super::home::StartFolder;
use super::library::ABI_KEY;
use super::player::{Failure, Introduction, LoadTrouble, Player, Response, Setup, TimeLimit};
use super::spares::Spares;
use super::spawner::{Spawner, Started};
use crate::error::Result;
use crate::game::Call;
use crate::process::{Child, FAULT_KEY, MAX_REPLY_BYTES, Stop};
use crate::source::Kind;
use crate::text;

/// The most that a child's first reply may hold: bytecode in hexadecimal, for a source of up to 16
/// MB.
const MAX_CODE_BYTES: usize = 256 << 20;
/// What a library that plays any game gives as its game's name.
const ANY_GAME: &str = "*";
/// The least time that a player has to describe itself. One with a bank may have no time of its own
/// for a call.
const LEAST_TO_DESCRIBE: Duration = Duration::from_secs(1);
const UNFLUSHED: &str = "if it did reply, it must flush its output after each reply, and end a number with a line break";

/// A running player or game, or the reason why it cannot run.
pub struct Hosted {
    child: Option<Child>,
    home: StartFolder,
    /// Once set, the answer to every call.
    failure: Option<Failure>,
    /// A program is loaded once it has read its first call.
    starting: bool,
    introduction: Introduction,
    /// Why a script that looks like another game's may fail. Its first move clears it.
    suspicion: Option<String>,
    /// Where a healthy process goes afterwards, and whose it is there.
    spares: Option<(Arc<Spares<Started>>, usize)>,
    /// It holds the loader, so it is dropped after the child.
    spawner: Arc<Spawner>,
}

impl Hosted {
    /// Loads the file, unless `used` is a process that has it already, and creates a player.
    pub(super) fn start(spawner: &Arc<Spawner>, setup: &Setup, used: Option<Started>) -> Hosted {
        let (child, home) = used.unzip();
        let mut player = Hosted {
            child,
            home: home.unwrap_or_default(),
            failure: None,
            starting: false,
            introduction: Introduction::default(),
            suspicion: None,
            spares: None,
            spawner: spawner.clone(),
        };
        player.clear_log();
        if let Err(mut failure) = player.load(setup) {
            player.advise(&mut failure);
            player.failure = Some(player.while_loading(failure));
        }
        player
    }

    pub(super) fn return_to(&mut self, spares: Arc<Spares<Started>>, index: usize) {
        self.spares = Some((spares, index));
    }

    /// Sends one line, and waits for its reply.
    pub(super) fn exchange(
        &mut self,
        line: &str,
        limit: Duration,
        max_bytes: usize,
    ) -> Result<Value, Failure> {
        self.send(line);
        self.reply(limit, max_bytes)
    }

    /// Queues a line, which goes out with the next wait.
    pub(super) fn send(&mut self, line: &str) {
        if let Some(child) = &mut self.child
            && self.failure.is_none()
        {
            child.send(line);
        }
    }

    /// Waits for the reply to the earliest line that has had none.
    pub(super) fn reply(&mut self, limit: Duration, max_bytes: usize) -> Result<Value, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let mut reply = self
            .finish_starting()
            .and_then(|()| self.receive(limit, max_bytes));
        if let Err(failure) = &mut reply {
            self.advise(failure);
        }
        if let (Err(Failure::Fault(fault)), Some(why)) = (&mut reply, &self.suspicion)
            && fault.kind == FaultKind::Exception
        {
            fault.kind = FaultKind::Load;
            fault.reason = format!("{why}: {}", fault.reason);
        }
        self.failure = reply.as_ref().err().cloned();
        reply
    }

    /// Forgets what it has printed so far.
    pub(super) fn clear_log(&mut self) {
        if let Some(child) = &mut self.child {
            child.log().clear();
        }
    }

    fn load(&mut self, setup: &Setup) -> Result<(), Failure> {
        let spawner = self.spawner.clone();
        let strategy = &spawner.strategy;
        let limit = spawner.limits.load();
        if self.child.is_none() {
            let (child, home) = spawner.spawn(setup)?;
            self.child = Some(child);
            self.home = home;
            if strategy.kind == Kind::Program {
                self.starting = true;
                return Ok(());
            }
            let loaded = self.receive(limit, MAX_CODE_BYTES)?;
            if let (Some(script), Some(code)) = (strategy.script(), loaded["code"].as_str()) {
                script.remember(code);
            }
            if let Some(game) = self.other_game(&loaded, setup) {
                let reason = format!("this plugin plays {game}, not {}", setup.game);
                return Err(Fault::new(FaultKind::Load, reason).into());
            }
        }
        self.send(&format!(r#"{{"create":{}}}"#, spawner.setup_text(setup)));
        let created = self.receive(limit, MAX_REPLY_BYTES)?;
        let other = self.other_game(&created, setup);
        self.suspicion =
            other.map(|game| format!("it seems to be written for {game}, not {}", setup.game));
        Ok(())
    }

    /// Notes the game that a host's reply names, and returns it if it is not the one to be played.
    fn other_game(&mut self, reply: &Value, setup: &Setup) -> Option<String> {
        let claim = reply["game"].as_str().filter(|&game| game != ANY_GAME)?;
        let shown = self.introduction.game.insert(text::clip(claim, 200));
        // A game's own library need not know what its folder is called.
        (claim != setup.game && !self.spawner.is_game()).then(|| shown.clone())
    }

    fn finish_starting(&mut self) -> Result<(), Failure> {
        if let Some(child) = &mut self.child
            && std::mem::take(&mut self.starting)
            && let Err(stop) = child.wait_until_read(self.spawner.limits.load())
        {
            return Err(self.while_loading(stop.into()));
        }
        Ok(())
    }

    fn receive(&mut self, limit: Duration, max_bytes: usize) -> Result<Value, Failure> {
        let child = self
            .child
            .as_mut()
            .expect("a player without a process has failed, and is not asked");
        let is_program = self.spawner.strategy.kind == Kind::Program;
        let reply = child.receive(limit, max_bytes).map_err(|stop| match stop {
            Stop::Overran(overrun) if is_program && overrun.was_idle() => {
                Fault::new(FaultKind::Timeout, format!("{overrun}\n{UNFLUSHED}")).into()
            }
            stop => Failure::from(stop),
        })?;
        child.rest();
        let Some(fault) = reply.get(FAULT_KEY).and_then(reported_fault) else {
            return Ok(reply);
        };
        if reply[ABI_KEY] == true {
            self.introduction.trouble = Some(LoadTrouble::Abi);
        }
        let reason = self.repeatable(&fault.reason);
        Err(Fault { reason, ..fault }.into())
    }

    /// Returns a call's line. What a player is told beyond the call itself goes in a third item.
    fn line_for<'a>(&self, call: &'a Call, limit: TimeLimit) -> Cow<'a, str> {
        let mut extra = serde_json::Map::new();
        if self.spawner.strategy.kind != Kind::Python {
            extra.extend(
                limit
                    .bank
                    .map(|bank| ("bank_seconds".into(), bank.as_secs_f64().into())),
            );
        } else {
            if limit.allowed != self.spawner.usual_call_limit() {
                extra.insert("seconds".into(), limit.allowed.as_secs_f64().into());
            }
            if let (Some(objects), Some(_)) = (&call.objects, self.spawner.adapter()) {
                extra.insert("objects".into(), (**objects).into());
            }
        }
        match call.text().strip_suffix(']').filter(|_| !extra.is_empty()) {
            Some(opening) => format!("{opening},{}]", Value::from(extra)).into(),
            None => call.text().into(),
        }
    }

    /// Returns `text` without the paths that differ from run to run.
    fn repeatable(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if let Some(snapshot) = self.spawner.strategy.snapshot() {
            text = snapshot.shorten(&text);
        }
        if let Some(kit) = &self.spawner.kit {
            text = text.replace(&*kit.to_string_lossy(), "kit");
        }
        if let Some(home) = self.home.folder().filter(|_| self.spawner.has_files()) {
            text = home.shorten(&text);
        }
        match &self.child {
            Some(child) => child.repeatable(&text),
            None => text,
        }
    }

    /// Adds what the sandbox, or the lack of a neighbour, had to do with a failure.
    fn advise(&mut self, failure: &mut Failure) {
        if let Failure::Fault(fault) = failure
            && fault.kind != FaultKind::Timeout
            && let said = format!("{}\n{}", self.log(), fault.reason)
            && let Some(advice) = self.spawner.advice(&said)
        {
            fault.reason += &format!("\n{advice}");
        }
    }

    fn while_loading(&mut self, failure: Failure) -> Failure {
        match failure {
            Failure::Fault(fault) if fault.kind == FaultKind::Timeout => {
                self.introduction.trouble = Some(LoadTrouble::Slow);
                let is_flag = self.spawner.loader.settings().limits_are_flags;
                let limit = if is_flag {
                    "--load-seconds"
                } else {
                    "limits.load_seconds"
                };
                let reason = format!("loading went {}; see {limit}", fault.reason);
                Fault::new(FaultKind::Load, reason).into()
            }
            Failure::Fault(fault) if fault.kind != FaultKind::Killed => Fault {
                kind: FaultKind::Load,
                ..fault
            }
            .into(),
            other => other,
        }
    }
}

impl Player for Hosted {
    fn call(&mut self, call: &Call, limit: TimeLimit) -> Response {
        let is_asked = self.failure.is_none();
        let reply = self.exchange(&self.line_for(call, limit), limit.enforced, MAX_REPLY_BYTES);
        if reply.is_ok() && !call.informs() {
            self.suspicion = None;
        }
        let mut response = Response::instant(reply);
        let Some(child) = &mut self.child else {
            return response;
        };
        if is_asked {
            response.time = child.last_wait();
        }
        if response.reply.is_err() {
            child.log().drain();
        }
        if let Some(output) = child.log().take_new() {
            response.output = self.repeatable(&output);
        }
        response
    }

    fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    fn describe(&mut self) -> Option<String> {
        if self.spawner.strategy.kind != Kind::Python {
            return None;
        }
        let limit = self.spawner.limits.call().max(LEAST_TO_DESCRIBE);
        let reply = self.exchange(r#"{"describe":null}"#, limit, MAX_REPLY_BYTES);
        Some(text::clip(reply.ok()?.as_str()?, 200))
    }

    fn log(&mut self) -> String {
        let Some(child) = &mut self.child else {
            return String::new();
        };
        let tail = child.log().tail();
        self.repeatable(&tail)
    }

    fn introduction(&self) -> Introduction {
        Introduction {
            process_id: self.child.as_ref().map(Child::id),
            ..self.introduction.clone()
        }
    }

    fn surplus(&mut self) -> Option<Fault> {
        if self.starting {
            return None;
        }
        let start = self.child.as_mut()?.surplus()?;
        let reason = format!(
            "it wrote `{start}` before it was called; write one value for each call, \
             and print everything else to standard error"
        );
        Some(Fault::new(FaultKind::Malformed, reason))
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        if let Some((spares, index)) = self.spares.take()
            && let Some(child) = self.child.take().filter(|_| self.failure.is_none())
        {
            spares.keep(index, (child, std::mem::take(&mut self.home)));
        }
    }
}

/// Reads a fault that the host has reported. The host shares its process with the strategy, so its
/// report is trusted no further than that.
fn reported_fault(report: &Value) -> Option<Fault> {
    let fault: Fault = serde_json::from_value(report.clone()).ok()?;
    let reason = text::clip(&fault.reason, 4000);
    (fault.kind != FaultKind::Killed).then_some(Fault {
        reason,
        log: String::new(),
        ..fault
    })
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        let kind = match stop {
            Stop::Machine(error) => return error.into(),
            Stop::Overran(_) => FaultKind::Timeout,
            Stop::Garbage(_) => FaultKind::Malformed,
            Stop::Ended(ending) if ending.is_kill() => FaultKind::Killed,
            Stop::Ended(_) | Stop::HungUp | Stop::Exceeded(_) => FaultKind::Crash,
        };
        Fault::new(kind, stop.to_string()).into()
    }
}
