//! The thread that goes round the accounts, and the looks that others take in between.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

use nix::time::ClockId;
use nix::unistd::Pid;

use super::account::{BETWEEN_ROUNDS, account_of, open_accounts, rest_after};
use super::room;
use crate::process::linux::procfs;
use crate::process::linux::sandbox::Allowance;

/// Starts the rounds, unless that is done. Scratch folders are made in `place`, by `user`.
pub fn start(place: &Path, user: u32, allowance: &Allowance) -> io::Result<()> {
    if room::survey(place, user, allowance) {
        thread::Builder::new().spawn(go_round)?;
    }
    Ok(())
}

fn go_round() {
    let spent = || {
        ClockId::CLOCK_THREAD_CPUTIME_ID
            .now()
            .map_or(Duration::ZERO, Duration::from)
    };
    let mut rest = BETWEEN_ROUNDS;
    loop {
        thread::sleep(rest);
        let before = spent();
        audit_all(room::sample().is_some());
        rest = rest_after(spent().saturating_sub(before));
    }
}

/// Takes a cheap look at the machine. If it is short of something, finds who has taken it.
pub fn glance() {
    if room::sample().is_some() {
        audit_all(true);
    }
}

/// Does as [`glance`], but is sure to notice a shortage. Call it when something has failed.
pub fn investigate() {
    if room::probe().is_some() {
        audit_all(true);
    }
}

fn audit_all(is_short: bool) {
    let mut accounts = open_accounts();
    accounts.retain(|account| is_short || account.is_due());
    let mut groups: BTreeMap<Pid, Vec<Pid>> = BTreeMap::new();
    if accounts.iter().any(|account| account.has_group) {
        for process in procfs::all() {
            if let Some(owner) = account_of(process) {
                groups.entry(owner.leader).or_default().push(process);
            }
        }
    }
    for account in accounts {
        account.audit_group(groups.remove(&account.leader).unwrap_or_default(), is_short);
    }
}
