//! One running child. It has one owner, it is killed on drop, and no wait on it is unbounded.

use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::time::Duration;

use nix::sys::signal::Signal;
use nix::unistd::Pid;
use serde_json::Value;

use super::clock::Clock;
use super::launcher::Launcher;
use super::log::Log;
use super::pipes::Pipes;
use super::procfs::Process;
use super::sandbox::Scratch;
use super::{Ending, Garbage, Inbox, Overrun, cores, idle};
use crate::error::{Blame, Error, Result};

/// How long a child that has closed its replies has to exit with a status of its own.
const GRACE: Duration = Duration::from_secs(1);
const GRACE_CHECK: Duration = Duration::from_millis(1);

pub struct Child {
    pid: Pid,
    launcher: Arc<Launcher>,
    /// Whether it may have started processes of its own.
    has_group: bool,
    /// The core that it was last kept to.
    core: Option<usize>,
    pub(super) pipes: Pipes,
    pub(super) inbox: Inbox,
    ending: Option<Result<Ending>>,
    /// Dropped after the process has ended.
    scratch: Option<Scratch>,
}

/// Why no reply came. The child has been ended.
#[derive(Debug)]
pub enum Stop {
    Overran(Overrun),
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
        has_group: bool,
        scratch: Option<Scratch>,
    ) -> Result<Child> {
        let (pipes, theirs) = Pipes::new().blame_machine("cannot make a pipe")?;
        Ok(Child {
            pid: launcher.spawn(&[&theirs.each_ref().map(AsFd::as_fd), attached].concat())?,
            launcher,
            has_group,
            core: cores::current_core(),
            pipes,
            inbox: Inbox::default(),
            ending: None,
            scratch,
        })
    }

    pub fn log(&mut self) -> &mut Log {
        &mut self.pipes.log
    }

    /// `text` without the path of its scratch folder, which differs from run to run.
    pub fn repeatable(&self, text: &str) -> String {
        match self
            .scratch
            .as_ref()
            .and_then(|scratch| scratch.path().to_str())
        {
            Some(path) => text.replace(path, "$TMPDIR"),
            None => text.to_owned(),
        }
    }

    /// Queues a line. It goes out during the next wait, so a child that never reads cannot block us.
    pub fn send(&mut self, line: &str) {
        self.pipes.send(line.as_bytes());
        self.pipes.send(b"\n");
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.pipes.send(bytes);
    }

    /// Waits for the next value, for at most `limit` by the fair clock.
    pub fn receive(&mut self, limit: Duration, max_bytes: usize) -> Result<Value, Stop> {
        self.wait_until(limit, |child| {
            child.inbox.take(max_bytes).map_err(Stop::Garbage)
        })
    }

    /// The start of anything that it has written since its last reply.
    pub fn surplus(&mut self) -> Option<String> {
        let _ = (self.pipes).pump(Duration::ZERO, None, |bytes| self.inbox.push(bytes));
        (!self.inbox.is_empty()).then(|| self.inbox.glimpse())
    }

    /// Waits until the child has read all that was sent: the sign that a program has started up.
    pub fn wait_until_read(&mut self, limit: Duration) -> Result<(), Stop> {
        self.wait_until(limit, |child| {
            Ok((!child.inbox.is_empty() || child.pipes.has_read_everything()).then_some(()))
        })
    }

    fn wait_until<T>(
        &mut self,
        limit: Duration,
        arrived: impl Fn(&mut Child) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        idle::leave(self.pid);
        // A knockout's player follows its next game to that game's core.
        if let Some(core) =
            cores::current_core().filter(|&core| self.core.replace(core) != Some(core))
        {
            let _ = cores::pin(self.pid, &[core]);
        }
        self.pipes.flush();
        let result = self.watch(limit, arrived);
        if result.is_ok() {
            return result;
        }
        // If the launcher has gone, then whatever happened to the child was not its own doing.
        self.end().map_err(Stop::Machine).and(result)
    }

    fn watch<T>(
        &mut self,
        limit: Duration,
        arrived: impl Fn(&mut Child) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        let mut clock = Clock::start(self.pid, self.has_group, limit);
        // Set by a look at the child, and acted on only after a last look at its pipe.
        let (mut overrun, mut ended) = (None, false);
        loop {
            if let Some(value) = arrived(self)? {
                return Ok(value);
            }
            if ended || !self.pipes.can_reply() {
                return Err(self.last_words());
            }
            if let Some(overrun) = overrun {
                return Err(Stop::Overran(overrun));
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
        let mut clock = Clock::start(self.pid, false, GRACE);
        while !self.has_ended() {
            if clock.until_look().is_zero() && clock.look().is_err() {
                return Stop::HungUp;
            }
            let _ = self.pipes.pump(GRACE_CHECK, None, |_| {});
        }
        self.end().map_or_else(Stop::Machine, Stop::Ended)
    }

    /// Kills it and its group, unless that is done already, and says how it ended.
    pub fn end(&mut self) -> Result<Ending> {
        let ending = self.ending.get_or_insert_with(|| {
            idle::leave(self.pid);
            // A launcher that has stopped took its children with it, and their numbers are free.
            if !self.launcher.is_broken() {
                idle::signal_group(self.pid, Signal::SIGKILL);
            }
            self.launcher.reap(self.pid)
        });
        ending.clone()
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
            Stop::Garbage(garbage) => garbage.fmt(f),
            Stop::Ended(ending) => write!(f, "its process {ending}"),
            Stop::HungUp => f.write_str("it closed the pipe for its replies"),
            Stop::Machine(error) => error.fmt(f),
        }
    }
}
