//! Plays one of the check's games again, with one call going another way.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use super::Bench;
use crate::error::Result;
use crate::game::Call;
use crate::loader::{Failure, Player, Roster, Setup};
use crate::record::GameRecord;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Reply(&'a Value),
    /// The player that is called fails.
    Fail,
    /// So does everyone who is called after it.
    AllFail,
}

struct Tampered<'a, T> {
    inner: T,
    /// How many calls the whole table has had.
    calls: &'a AtomicUsize,
    at: usize,
    change: Change<'a>,
}

impl Bench {
    /// `at` counts the calls of game `number` from 0. Those before it go as they did before.
    pub(super) fn tampered(&self, number: u64, at: usize, change: Change) -> Result<GameRecord> {
        let roster = Tampered {
            inner: &self.lineup as &dyn Roster,
            calls: &AtomicUsize::new(0),
            at,
            change,
        };
        self.table(number).play(&self.game, &roster)
    }
}

impl Roster for Tampered<'_, &dyn Roster> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Tampered {
            inner: self.inner.player(index, setup)?,
            calls: self.calls,
            at: self.at,
            change: self.change,
        }))
    }
}

impl Player for Tampered<'_, Box<dyn Player + '_>> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        let number = self.calls.fetch_add(1, Ordering::Relaxed);
        let fault = || Fault::new(FaultKind::Exception, "the check made it fail").into();
        match self.change {
            Change::Reply(reply) if number == self.at => Ok(reply.clone()),
            Change::Fail if number == self.at => Err(fault()),
            Change::AllFail if number >= self.at => Err(fault()),
            _ => self.inner.call(call),
        }
    }
}
