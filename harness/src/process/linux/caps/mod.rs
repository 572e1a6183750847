//! Caps on what one child's processes use in all: memory, scratch space and threads.
//!
//! Without root the kernel caps none of these totals, so we measure them. A thread looks at every
//! child that has run since its last look, and a child is looked at again before a slow reply counts.

mod account;
mod again;
mod excess;
mod room;
mod slots;
mod usage;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use nix::time::ClockId;
use nix::unistd::{Pid, getpgid, getsid};

pub use account::{Account, Caps, Role};
pub use again::{Vigil, despite_shortages};
pub use excess::{Excess, MEMORY_SETTING};
pub use room::{has_run_short, is_cramped};

use super::procfs;
use super::sandbox::Allowance;
use crate::sync::lock;

/// A core fills about 40 MB of memory in this time.
const BETWEEN_ROUNDS: Duration = Duration::from_millis(20);
const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_millis(250);

/// By the number of each child, which is also that of its process group.
static ACCOUNTS: Mutex<BTreeMap<Pid, Arc<Account>>> = Mutex::new(BTreeMap::new());

/// Starts the rounds, unless that is done. Scratch folders are made in `place`, by `user`.
pub fn start(place: &Path, user: u32, allowance: &Allowance) -> io::Result<()> {
    if room::survey(place, user, allowance) {
        thread::Builder::new().spawn(go_round)?;
    }
    Ok(())
}

fn go_round() {
    let spent = || (ClockId::CLOCK_THREAD_CPUTIME_ID.now()).map_or(Duration::ZERO, Duration::from);
    let mut rest = BETWEEN_ROUNDS;
    loop {
        thread::sleep(rest);
        let before = spent();
        audit_all(room::sample().is_some());
        rest = rest_after(spent().saturating_sub(before));
    }
}

/// How long to wait after a look that had this `cost`, so that looking stays a small part of a run.
pub fn rest_after(cost: Duration) -> Duration {
    (cost * REST_FACTOR).clamp(BETWEEN_ROUNDS, LONGEST_REST)
}

/// A cheap look at the machine. If it is short of something, finds who has taken it.
pub fn glance() {
    if room::sample().is_some() {
        audit_all(true);
    }
}

/// As [`glance`], but sure to notice. For when something has failed.
pub fn investigate() {
    if room::probe().is_some() {
        audit_all(true);
    }
}

fn audit_all(is_short: bool) {
    let mut accounts: Vec<_> = lock(&ACCOUNTS).values().cloned().collect();
    accounts.retain(|account| is_short || account.is_due());
    let mut groups: BTreeMap<Pid, Vec<Pid>> = BTreeMap::new();
    if accounts.iter().any(|account| account.has_group) {
        for process in procfs::all() {
            let owner = account_of(process).map(|account| account.leader);
            (owner.into_iter()).for_each(|owner| groups.entry(owner).or_default().push(process));
        }
    }
    for account in accounts {
        account.audit_group(groups.remove(&account.leader).unwrap_or_default(), is_short);
    }
}

/// Whose process or thread this is. A graded program has a group of its own, in its keeper's session.
pub fn account_of(process: Pid) -> Option<Arc<Account>> {
    let find = |leader: nix::Result<Pid>| lock(&ACCOUNTS).get(&leader.ok()?).cloned();
    find(getpgid(Some(process))).or_else(|| find(getsid(Some(process))))
}
