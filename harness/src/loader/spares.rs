//! The processes that wait between a player's games: reused players, or prepared launchers.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::process::current_core;
use crate::sync::lock;

/// A limited number of waiting processes, each of which belongs to one owner and one core.
pub struct Spares<T> {
    /// How many processes may wait for another game.
    limit: usize,
    /// The one that was used longest ago comes first.
    waiting: Mutex<VecDeque<Spare<T>>>,
}

struct Spare<T> {
    /// The entrant's index or the spawner's id. Only that owner may take this process.
    owner: usize,
    core: Option<usize>,
    process: T,
}

impl<T> Spares<T> {
    pub fn new(limit: usize) -> Spares<T> {
        Spares {
            limit,
            waiting: Mutex::default(),
        }
    }

    pub fn keeps_any(&self) -> bool {
        self.limit > 0
    }

    /// Returns a process of this owner's that is on the caller's core.
    pub fn take(&self, owner: usize) -> Option<T> {
        let mut waiting = lock(&self.waiting);
        let place = waiting
            .iter()
            .rposition(|spare| spare.owner == owner && spare.core == current_core())?;
        Some(waiting.remove(place)?.process)
    }

    /// Ends all of this owner's.
    pub fn dismiss(&self, owner: usize) {
        lock(&self.waiting).retain(|spare| spare.owner != owner);
    }

    /// Takes back a healthy process, and ends the oldest if there are too many.
    pub fn keep(&self, owner: usize, process: T) {
        let mut waiting = lock(&self.waiting);
        waiting.push_back(Spare {
            owner,
            core: current_core(),
            process,
        });
        let oldest = (waiting.len() > self.limit).then(|| waiting.pop_front());
        // Ending a process takes a while, and others need not wait for that.
        drop(waiting);
        drop(oldest);
    }
}
