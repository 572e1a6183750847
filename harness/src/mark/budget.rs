//! Ends a game in progress once the budget for the whole run is used up.

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use super::work::Host;
use crate::error::Result;
use crate::game::Call;
use crate::loader::{Failure, Player, Roster, Setup};

pub const SPENT: &str = "the budget for the whole run was used up";

/// A roster, or one of its players, that fails every call from then on. Such a game must not count.
pub struct Hurried<'a, T>(pub T, pub &'a Host);

impl<R: Roster> Roster for Hurried<'_, R> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Hurried(self.0.player(index, setup)?, self.1)))
    }
}

impl Player for Hurried<'_, Box<dyn Player + '_>> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        match self.1.is_out_of_time() {
            true => Err(Fault::new(FaultKind::Timeout, SPENT).into()),
            false => self.0.call(call),
        }
    }

    fn log(&mut self) -> String {
        self.0.log()
    }

    fn confirm(&self) -> Result<()> {
        self.0.confirm()
    }
}
