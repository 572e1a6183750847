//! One game in progress, as the referee sees it.

use serde_json::{Map, Value};

use crate::error::Result;
use crate::{Fault, Outcome, Request, Ruling, Seat};

/// One game in progress. It asks one seat at a time: a game with simultaneous moves or hidden
/// information holds replies back and leaves secrets out of its calls.
#[allow(
    clippy::missing_errors_doc,
    reason = "each error is the game's own or the machine's, and never a player's fault"
)]
pub trait Match {
    /// Returns the call that the game is waiting on, or `None` once it is over.
    fn request(&mut self) -> Result<Option<Request>>;

    /// Plays the reply to the current request. After a refusal, only `eject` goes on.
    fn answer(&mut self, reply: &Value) -> Result<Ruling>;

    /// Removes the seat of the current request as a cheater.
    fn eject(&mut self) -> Result<()>;

    /// Returns the result, once there is no request left.
    fn outcome(&self) -> Outcome;

    /// Returns everything that an observer draws now, secrets included, so that a viewer needs no
    /// rules.
    fn frame(&mut self) -> Result<Value>;

    /// Returns what the game calls a reply to the current request, if it names its moves.
    fn move_name(&mut self, _reply: &Value) -> Result<Option<String>> {
        Ok(None)
    }

    /// Returns keys that a `single` game adds to its result; `names` is by seat.
    fn summary(&self, _names: &[&str]) -> Map<String, Value> {
        Map::new()
    }

    /// Returns advice for a player that has just failed the current request.
    fn hint(&self, _fault: &Fault) -> Option<String> {
        None
    }

    /// Whether the current request has no legal reply, so that any player would lose here.
    fn is_dead_end(&self) -> bool {
        false
    }

    /// Returns what the players call a seat, such as its colour.
    fn seat_name(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// Returns how the finished game ended for a seat, in words that follow its player's name.
    fn ending(&self, _seat: Seat) -> Option<String> {
        None
    }
}
