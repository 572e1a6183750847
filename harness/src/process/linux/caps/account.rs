//! One child's account: its caps, and whether it has gone over one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::time::ClockId;
use nix::unistd::{Pid, getpgid, getsid};

use super::excess::Excess;
use super::room;
use super::usage::{Caps, Usage};
use crate::process::linux::procfs;
use crate::sync::lock;

/// A lone process that has run for less than this cannot have taken much, so it is not measured
/// again.
const HARMLESS_CPU: Duration = Duration::from_millis(2);
/// The least time between two rounds of the accounts. A core fills about 40 MB of memory in it.
pub const BETWEEN_ROUNDS: Duration = Duration::from_millis(20);
const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_millis(250);

/// Each open account, by the number of its child, which is also that of its process group.
static ACCOUNTS: Mutex<BTreeMap<Pid, Arc<Account>>> = Mutex::new(BTreeMap::new());

/// What kind of child an account is for, which decides how it is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccountKind {
    /// It cannot start processes.
    Alone,
    /// It leads a group, which holds all the processes that it starts.
    Leader,
    /// A leader that is staff's own code. It lives through a whole run, and is seldom measured.
    Game,
    /// It is ours, and runs a graded program.
    Keeper,
}

/// What one sandboxed child and its processes are using, against their caps.
pub struct Account {
    pub(super) leader: Pid,
    /// Whether it may have started processes, which means searching for them.
    pub(super) has_group: bool,
    /// A keeper is ours, and is neither counted nor killed.
    is_kept: bool,
    is_game: bool,
    scratch: PathBuf,
    caps: Caps,
    opened: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Once it is closed, its number may be someone else's.
    is_closed: bool,
    /// The CPU time at the last measurement. What has not run since has taken nothing more.
    measured_at: Duration,
    last_audit: Option<Instant>,
    usage: Usage,
    excess: Option<Excess>,
}

impl Account {
    pub fn open(leader: Pid, role: AccountKind, scratch: &Path, caps: Caps) -> Arc<Account> {
        let account = Arc::new(Account {
            leader,
            has_group: role != AccountKind::Alone,
            is_kept: role == AccountKind::Keeper,
            is_game: role == AccountKind::Game,
            scratch: scratch.to_owned(),
            caps,
            opened: Instant::now(),
            state: Mutex::default(),
        });
        lock(&ACCOUNTS).insert(leader, account.clone());
        account
    }

    /// Closes the account. Call before the child is waited for.
    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        lock(&ACCOUNTS).remove(&self.leader);
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn excess(&self) -> Option<Excess> {
        lock(&self.state).excess
    }

    /// Whether a round should measure it. A very young child is passed over, since most end before
    /// they are old enough, and so cost nothing.
    pub(super) fn is_due(&self) -> bool {
        if self.is_game {
            let last_audit = lock(&self.state).last_audit;
            return last_audit.unwrap_or(self.opened).elapsed() > LONGEST_REST;
        }
        self.opened.elapsed() > BETWEEN_ROUNDS / 2
    }

    /// Returns how long its calls may take, after an audit that had this `cost`, before it has
    /// another.
    pub fn rest_after(&self, cost: Duration) -> Duration {
        if self.is_game {
            LONGEST_REST
        } else {
            rest_after(cost)
        }
    }

    /// Measures it now, and kills it if it is over a cap.
    pub fn audit(&self, has_group: bool) {
        let is_ours = |&process: &Pid| {
            account_of(process).is_some_and(|account| account.leader == self.leader)
        };
        let group = has_group.then(|| procfs::all().filter(is_ours));
        self.audit_group(group.into_iter().flatten().collect(), true);
    }

    pub(super) fn audit_group(&self, mut processes: Vec<Pid>, exactly: bool) {
        let mut state = lock(&self.state);
        if state.is_closed {
            return;
        }
        state.last_audit = Some(Instant::now());
        processes.retain(|&process| process != self.leader);
        processes.extend((!self.is_kept).then_some(self.leader));
        let cpu: Duration = processes
            .iter()
            .filter_map(|&process| cpu_time(process))
            .sum();
        // A group's time is lost with each process that ends, and some kernels give none at all.
        let least = if exactly || self.has_group {
            Duration::ZERO
        } else {
            HARMLESS_CPU
        };
        if cpu.is_zero() || cpu.abs_diff(state.measured_at) > least {
            state.usage = Usage::measure(&processes, &self.scratch, self.caps);
            state.measured_at = cpu;
        }
        state.excess = state.excess.or(self.judge(state.usage));
        if state.excess.is_some() {
            room::note_culprit();
            let group = if self.is_kept {
                processes
                    .iter()
                    .find_map(|&process| getpgid(Some(process)).ok())
            } else {
                Some(self.leader)
            };
            if let Some(group) = group {
                let _ = killpg(group, Signal::SIGKILL);
            }
        }
    }

    fn judge(&self, usage: Usage) -> Option<Excess> {
        let caps = self.caps;
        if usage.memory_bytes > caps.memory_mb << 20 {
            let cap_mb = caps.memory_mb;
            Some(Excess::Memory { cap_mb })
        } else if usage.scratch_bytes > caps.scratch_mb << 20 {
            let cap_mb = caps.scratch_mb;
            Some(Excess::Scratch { cap_mb })
        } else if usage.threads > caps.threads {
            Some(Excess::Threads { cap: caps.threads })
        } else {
            room::judge(usage)
        }
    }
}

pub fn open_accounts() -> Vec<Arc<Account>> {
    lock(&ACCOUNTS).values().cloned().collect()
}

/// Returns whose process or thread this is. A graded program has a group of its own, in its
/// keeper's session.
pub fn account_of(process: Pid) -> Option<Arc<Account>> {
    let find = |leader: nix::Result<Pid>| lock(&ACCOUNTS).get(&leader.ok()?).cloned();
    find(getpgid(Some(process))).or_else(|| find(getsid(Some(process))))
}

/// Returns how long to wait after a look that had this `cost`, so that looking stays a small part
/// of a run.
pub fn rest_after(cost: Duration) -> Duration {
    (cost * REST_FACTOR).clamp(BETWEEN_ROUNDS, LONGEST_REST)
}

fn cpu_time(process: Pid) -> Option<Duration> {
    Some(ClockId::pid_cpu_clock_id(process).ok()?.now().ok()?.into())
}
