//! How much of a game each player has taken, which another thread can read while it is played.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::Fault;

use crate::error::Result;
use crate::game::Call;
use crate::loader::{Failure, Lineup, Player, Roster, Setup};
use crate::sync::lock;

#[derive(Default)]
pub struct Meter(Mutex<Reading>);

#[derive(Default)]
struct Reading {
    spent: Duration,
    /// When the wait that is in progress began.
    since: Option<Instant>,
    /// The end of what the last player printed.
    output: String,
}

impl Meter {
    pub fn time<T>(&self, wait: impl FnOnce() -> T) -> T {
        let since = Instant::now();
        lock(&self.0).since = Some(since);
        let result = wait();
        lock(&self.0).since = None;
        self.charge(since.elapsed());
        result
    }

    pub fn charge(&self, time: Duration) {
        lock(&self.0).spent += time;
    }

    pub fn spent(&self) -> Duration {
        let reading = lock(&self.0);
        reading.spent + reading.since.map_or(Duration::ZERO, |it| it.elapsed())
    }

    pub fn output(&self) -> String {
        lock(&self.0).output.clone()
    }
}

/// Players that each have a lineup of their own, and a meter.
pub struct Field<'a> {
    pub lineups: Vec<Arc<Lineup>>,
    pub meters: &'a [Meter],
}

struct Metered<'a> {
    player: Box<dyn Player + 'a>,
    meter: &'a Meter,
}

impl Roster for Field<'_> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        let meter = &self.meters[index];
        let player = meter.time(|| self.lineups[index].player(0, setup))?;
        Ok(Box::new(Metered { player, meter }))
    }
}

impl Player for Metered<'_> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        self.meter.time(|| self.player.call(call))
    }

    fn log(&mut self) -> String {
        self.player.log()
    }

    fn confirm(&self) -> Result<()> {
        self.player.confirm()
    }

    fn surplus(&mut self) -> Option<Fault> {
        self.player.surplus()
    }
}

impl Drop for Metered<'_> {
    fn drop(&mut self) {
        let output = self.player.log();
        lock(&self.meter.0).output = output;
    }
}
