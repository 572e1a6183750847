//! The processes that wait between a player's games, when processes are reused.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::spawner::Started;
use crate::process::current_core;
use crate::sync::lock;

#[derive(Default)]
pub struct Spares {
    /// How many processes may wait for another game.
    limit: usize,
    /// The one that was used longest ago comes first.
    waiting: Mutex<VecDeque<Spare>>,
}

struct Spare {
    /// The index of its entrant.
    index: usize,
    core: Option<usize>,
    started: Started,
}

impl Spares {
    pub fn new(limit: usize) -> Spares {
        Spares {
            limit,
            waiting: Mutex::default(),
        }
    }

    pub fn keeps_any(&self) -> bool {
        self.limit > 0
    }

    /// Returns a process of this entrant's that is on the caller's core.
    pub fn take(&self, index: usize) -> Option<Started> {
        let mut waiting = lock(&self.waiting);
        let fits = |spare: &Spare| spare.index == index && spare.core == current_core();
        let place = waiting.iter().rposition(fits)?;
        let (mut child, home) = waiting.remove(place)?.started;
        child.log().clear();
        Some((child, home))
    }

    /// Takes back a healthy process, and ends the oldest if there are too many.
    pub fn keep(&self, index: usize, started: Started) {
        let mut waiting = lock(&self.waiting);
        waiting.push_back(Spare {
            index,
            core: current_core(),
            started,
        });
        let oldest = (waiting.len() > self.limit).then(|| waiting.pop_front());
        // Ending a process takes a while, and others need not wait for that.
        drop(waiting);
        drop(oldest);
    }
}
