//! How much of a game each player has taken, which another thread can read while it is played.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::Fault;

use crate::error::Result;
use crate::game::Request;
use crate::loader::{Lineup, Player, Roster, Setup};
use crate::referee::{CallHook, Exchange};
use crate::sync::lock;

/// The wall time that one player has taken of one game.
#[derive(Default)]
pub struct Meter(Mutex<Reading>);

#[derive(Default)]
struct Reading {
    spent: Duration,
    /// When the wait that is in progress began.
    since: Option<Instant>,
}

impl Meter {
    pub fn time<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.start();
        let result = wait();
        self.stop();
        result
    }

    fn start(&self) {
        lock(&self.0).since = Some(Instant::now());
    }

    fn stop(&self) {
        let mut reading = lock(&self.0);
        let waited = reading.since.take().map(|since| since.elapsed());
        reading.spent += waited.unwrap_or_default();
    }

    pub fn charge(&self, time: Duration) {
        lock(&self.0).spent += time;
    }

    pub fn spent(&self) -> Duration {
        let reading = lock(&self.0);
        reading.spent
            + reading
                .since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }
}

/// Players that each have a lineup of their own, and a meter. As a hook, it is for a table
/// whose seats are in the same order.
pub struct MeteredRoster<'a> {
    pub lineups: Vec<Arc<Lineup>>,
    pub meters: &'a [Meter],
}

impl Roster for MeteredRoster<'_> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        self.meters[index].time(|| self.lineups[index].player(0, setup))
    }
}

impl CallHook for MeteredRoster<'_> {
    fn before(&self, _: usize, request: &Request) -> Option<Result<Value, Fault>> {
        self.meters[request.seat].start();
        None
    }

    fn after(&self, request: &Request, _: &Exchange) {
        self.meters[request.seat].stop();
    }
}
