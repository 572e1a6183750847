//! Players that are between calls. They are frozen as soon as any call is slow, so that one
//! cannot starve a rival by spinning in the background. Quick calls pay no system call for this.

use std::collections::BTreeMap;
use std::sync::Mutex;

use nix::sys::signal::Signal;
use nix::unistd::Pid;

use super::caps::has_run_short;
use super::reaping::signal_group;
use crate::sync::lock;

/// Whether each idle player is frozen.
static IDLE: Mutex<BTreeMap<Pid, bool>> = Mutex::new(BTreeMap::new());

pub fn enter(player: Pid) {
    // On a machine that has run short, whatever is taken must be taken in the taker's own call.
    let freeze = has_run_short();
    let mut idle = lock(&IDLE);
    if freeze {
        signal_group(player, Signal::SIGSTOP);
    }
    *idle.entry(player).or_default() |= freeze;
}

pub fn leave(player: Pid) {
    let was_frozen = lock(&IDLE).remove(&player) == Some(true);
    if was_frozen {
        signal_group(player, Signal::SIGCONT);
    }
}

pub fn freeze_all() {
    for (&player, frozen) in lock(&IDLE).iter_mut().filter(|(_, frozen)| !**frozen) {
        signal_group(player, Signal::SIGSTOP);
        *frozen = true;
    }
}
