//! Plays one of the check's games again, with one call going another way.

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use crate::game::Request;
use crate::referee::CallHook;

/// What happens at a call, in place of what the player would do.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Reply(&'a Value),
    /// The player that is called fails.
    Fail,
    /// So does everyone who is called after it.
    AllFail,
}

/// A change to one call of a game.
pub struct Tampering<'a> {
    /// The number of the call, from 0. Those before it go as they did before.
    pub at: usize,
    pub change: Change<'a>,
}

impl CallHook for Tampering<'_> {
    fn before(&self, number: usize, _: &Request) -> Option<Result<Value, Fault>> {
        let fault = || Fault::new(FaultKind::Exception, "the check made it fail");
        match self.change {
            Change::Reply(reply) if number == self.at => Some(Ok(reply.clone())),
            Change::Fail if number == self.at => Some(Err(fault())),
            Change::AllFail if number >= self.at => Some(Err(fault())),
            _ => None,
        }
    }
}
