//! One running child. It has one owner, it is killed on drop, and no wait on it is unbounded.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::Value;

use super::ending::Ending;
use super::inbox::{Garbage, Inbox, MAX_REPLY_BYTES};
use super::linux::caps::{self, Account, AccountKind, Caps, Excess, ShortageWatch};
use super::linux::clock::{FairClock, Overrun};
use super::linux::launcher::Launcher;
use super::linux::pipes::Pipes;
use super::linux::procfs::{CoreTime, Process};
use super::linux::reaping::signal_group;
use super::linux::sandbox::Scratch;
use super::linux::{cores, idle, interrupt};
use super::log::Log;
use super::wire::FAULT_KEY;
use crate::error::{Blame, Error, Result};

/// How long our own code has to start in a child. That is no strategy's doing, so it is generous.
pub(super) const START_LIMIT: Duration = Duration::from_secs(120);
/// How long a child that has closed its replies has to exit with a status of its own.
const GRACE: Duration = Duration::from_secs(1);
/// How long the processes that it started have to go, once they are killed.
const CLEARING: Duration = Duration::from_secs(5);
const GRACE_CHECK: Duration = Duration::from_millis(1);

/// A running process, with the pipes that lead to it and the account of what it uses.
pub struct Child {
    pub(super) pid: Pid,
    launcher: Arc<Launcher>,
    /// Whether it may have started processes of its own.
    has_group: bool,
    /// The core that it was last kept to.
    core: Option<usize>,
    pub(super) pipes: Pipes,
    pub(super) inbox: Inbox,
    ending: Option<Result<Ending>>,
    /// Dropped when the process has ended.
    scratch: Option<Scratch>,
    /// Only a sandboxed child has one.
    account: Option<Arc<Account>>,
    /// After its calls have taken this long, it is measured before a reply counts.
    until_audit: Duration,
    /// What it had used when it was last timed.
    usage: CoreTime,
    last_wait: Duration,
}

/// Why no reply came. The child has been ended.
#[derive(Debug)]
pub enum Stop {
    Overran(Overrun),
    Exceeded(Excess),
    Garbage(Garbage),
    Ended(Ending),
    /// It closed its replies but went on running.
    HungUp,
    Machine(Error),
}

impl Child {
    pub(super) fn spawn(
        launcher: Arc<Launcher>,
        attached: &[BorrowedFd],
        role: AccountKind,
        confined: Option<(Scratch, Caps)>,
    ) -> Result<Child> {
        let (pipes, theirs) = Pipes::new().blame_machine("cannot make a pipe")?;
        let pid = launcher.spawn(&[&theirs.each_ref().map(AsFd::as_fd), attached].concat())?;
        let account = confined
            .as_ref()
            .map(|(scratch, caps)| Account::open(pid, role, scratch.path(), *caps));
        Ok(Child {
            pid,
            launcher,
            has_group: role != AccountKind::Alone,
            core: cores::current_core(),
            pipes,
            inbox: Inbox::default(),
            ending: None,
            scratch: confined.map(|(scratch, _)| scratch),
            account,
            until_audit: caps::rest_after(Duration::ZERO),
            usage: CoreTime::default(),
            last_wait: Duration::ZERO,
        })
    }

    /// Forks a child that is to have no sandbox.
    pub(super) fn spawn_free(
        launcher: Arc<Launcher>,
        role: AccountKind,
        attached: Option<BorrowedFd>,
    ) -> Result<Child> {
        let mut child = Child::spawn(launcher, attached.as_slice(), role, None)?;
        // A child's first line says how to confine itself, and this one is not confined.
        child.send("null");
        Ok(child)
    }

    /// Waits for our own code in it to say that it has started. Any failure is the machine's.
    pub(super) fn expect_ready(&mut self, limit: Duration, doing: &str) -> Result<()> {
        let cause = match self.receive(limit, MAX_REPLY_BYTES) {
            Ok(Value::Bool(true)) => return Ok(()),
            Ok(Value::String(cause)) => cause,
            Ok(other) => other.to_string(),
            Err(Stop::Machine(error)) => return Err(error),
            Err(stop) => stop.to_string(),
        };
        let message = format!("{doing}: {cause}\n{}", self.log().tail());
        Err(Error::machine(message.trim_end()))
    }

    /// Returns the folder in which it may write, if it is sandboxed.
    pub(super) fn scratch(&self) -> Option<&Path> {
        Some(self.account.as_ref()?.scratch())
    }

    pub fn id(&self) -> i32 {
        self.pid.as_raw()
    }

    pub fn log(&mut self) -> &mut Log {
        &mut self.pipes.log
    }

    /// Returns `text` without the path of its scratch folder, which differs from run to run.
    pub fn repeatable(&self, text: &str) -> String {
        match self.scratch().and_then(Path::to_str) {
            Some(path) => text.replace(path, "$TMPDIR"),
            None => text.to_owned(),
        }
    }

    /// Queues a line. It goes out during the next wait, so a child that never reads cannot block
    /// us.
    pub fn send(&mut self, line: &str) {
        self.pipes.send(line.as_bytes());
        self.pipes.send(b"\n");
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.pipes.send(bytes);
    }

    /// Waits for the next value, for at most `limit` by the fair clock.
    pub fn receive(&mut self, limit: Duration, max_bytes: usize) -> Result<Value, Stop> {
        let take = |child: &mut Child| child.inbox.take(max_bytes).map_err(Stop::Garbage);
        self.wait_until(limit, take, |reply| reply.get(FAULT_KEY).is_some())
    }

    /// Returns how long the latest wait for it took, by the fair clock.
    pub fn last_wait(&self) -> Duration {
        self.last_wait
    }

    /// Returns the start of anything that it has written since its last reply.
    pub fn surplus(&mut self) -> Option<String> {
        let _ = self
            .pipes
            .pump(Duration::ZERO, None, |bytes| self.inbox.push(bytes));
        (!self.inbox.is_empty()).then(|| self.inbox.glimpse())
    }

    /// Waits until the child has read all that was sent: the sign that a program has started up.
    pub fn wait_until_read(&mut self, limit: Duration) -> Result<(), Stop> {
        let has_read = |child: &mut Child| {
            Ok((!child.inbox.is_empty() || child.pipes.has_read_everything()).then_some(()))
        };
        self.wait_until(limit, has_read, |()| false)
    }

    fn wait_until<T>(
        &mut self,
        limit: Duration,
        arrived: impl Fn(&mut Child) -> Result<Option<T>, Stop>,
        is_fault: impl Fn(&T) -> bool,
    ) -> Result<T, Stop> {
        idle::leave(self.pid);
        // A knockout's player follows its next game to that game's core.
        if let Some(core) = cores::current_core()
            && self.core != Some(core)
        {
            self.core = Some(core);
            let _ = cores::pin(self.pid, &[core]);
        }
        self.pipes.flush();
        let watch = ShortageWatch::start();
        let mut clock = FairClock::start(self.pid, self.has_group, limit).after(self.usage);
        let mut result = self.watch(&mut clock, arrived);
        let (charged, usage) = clock.stop();
        self.last_wait = charged;
        self.usage = usage;
        let has_failed = result.as_ref().map_or(true, is_fault);
        if has_failed {
            interrupt::wait_if_interrupted();
        }
        self.until_audit = self.until_audit.saturating_sub(watch.elapsed());
        if has_failed || self.until_audit.is_zero() {
            self.audit();
        } else if caps::is_cramped() {
            caps::glance();
        }
        if let Some(excess) = self.excess() {
            result = Err(Stop::Exceeded(excess));
        } else if has_failed && let Err(shortage) = watch.check(true) {
            result = Err(Stop::Machine(shortage));
        }
        if result.is_ok() {
            return result;
        }
        // If the launcher has gone, then whatever happened to the child was not its own doing.
        self.end().map_err(Stop::Machine).and(result)
    }

    /// Measures it and the machine now, and kills it if it is over a cap.
    fn audit(&mut self) {
        self.audit_with(self.has_group);
    }

    /// Does as [`Child::audit`], but searches for its other processes only if it `has_group`.
    pub(super) fn audit_with(&mut self, has_group: bool) {
        let start = Instant::now();
        caps::glance();
        self.until_audit = match &self.account {
            Some(account) => {
                account.audit(has_group);
                account.rest_after(start.elapsed())
            }
            None => caps::rest_after(start.elapsed()),
        };
    }

    pub(super) fn excess(&self) -> Option<Excess> {
        self.account.as_ref()?.excess()
    }

    fn watch<T>(
        &mut self,
        clock: &mut FairClock,
        arrived: impl Fn(&mut Child) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        // Set by a look at the child, and acted on only after a last look at its pipe.
        let mut overrun = None;
        let mut ended = false;
        loop {
            if let Some(value) = arrived(self)? {
                return Ok(value);
            }
            if ended || !self.pipes.can_reply() {
                return Err(self.last_words());
            }
            if let Some(overrun) = overrun {
                let overrun = Overrun::or_machine_error(overrun);
                return Err(overrun.map_or_else(Stop::Machine, Stop::Overran));
            }
            let patience = clock.until_look();
            if patience.is_zero() {
                idle::freeze_all();
                // A process that it left behind may be holding the pipe open.
                ended = self.has_ended();
                overrun = clock.look().err();
            }
            let pumped = self
                .pipes
                .pump(patience, None, |bytes| self.inbox.push(bytes));
            pumped
                .blame_machine("cannot wait for a strategy")
                .map_err(Stop::Machine)?;
        }
    }

    /// Marks it as a player between calls, which may be frozen until the next one.
    pub fn rest(&self) {
        if self.ending.is_none() {
            idle::enter(self.pid);
        }
    }

    fn has_ended(&self) -> bool {
        Process::read(self.pid).is_some_and(|process| process.has_ended())
    }

    fn last_words(&mut self) -> Stop {
        let mut clock = FairClock::start(self.pid, false, GRACE);
        while !self.has_ended() {
            if clock.until_look().is_zero() && clock.look().is_err() {
                return Stop::HungUp;
            }
            let _ = self.pipes.pump(GRACE_CHECK, None, |_| {});
        }
        self.audit();
        self.end().map_or_else(Stop::Machine, Stop::Ended)
    }

    /// Kills it and its group, unless that is done already, and says how it ended.
    pub fn end(&mut self) -> Result<Ending> {
        if let Some(ending) = &self.ending {
            return ending.clone();
        }
        idle::leave(self.pid);
        if let Some(account) = &self.account {
            account.close();
        }
        // A launcher that has stopped took its children with it, and their numbers are free.
        if !self.launcher.is_broken() {
            signal_group(self.pid, Signal::SIGKILL);
        }
        let ending = self.ending.insert(self.launcher.reap(self.pid)).clone();
        // Others may need what it held before their game is over.
        let start = Instant::now();
        while caps::has_run_short() && killpg(self.pid, None).is_ok() && start.elapsed() < CLEARING
        {
            thread::sleep(GRACE_CHECK);
        }
        if let Some(mut scratch) = self.scratch.take()
            && self.has_group
            && killpg(self.pid, None).is_ok()
        {
            scratch.discard();
        }
        ending
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Stop::Overran(overrun) => overrun.fmt(f),
            Stop::Exceeded(excess) => excess.fmt(f),
            Stop::Garbage(garbage) => garbage.fmt(f),
            Stop::Ended(ending) => write!(f, "its process {ending}"),
            Stop::HungUp => f.write_str("it closed the pipe for its replies"),
            Stop::Machine(error) => error.fmt(f),
        }
    }
}
