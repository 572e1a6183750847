//! Tsuro over TCP. The server's proxies for players are in [`crate::loader::remote`].

mod dial;
mod lobby;
mod relay;

pub use dial::{connect, connect_when_up};
pub use lobby::Lobby;
pub use relay::{Parting, relay};

use crate::error::{Error, Result};
use crate::record::Plan;
use xadmin_rules::Format;

pub const DEFAULT_HOST: &str = "127.0.0.1";
pub const DEFAULT_PORT: u16 = 45678;

/// Refuses a tournament that the protocol cannot carry.
pub fn check_plan(plan: &Plan) -> Result<()> {
    if plan.game != "tsuro" {
        return Err(Error::input(format!(
            "only tsuro is played over TCP, and this configuration is for {}; \
             use `xadmin run`, or `xadmin melburnia serve` to take submissions",
            plan.game
        )));
    }
    if plan.format == Format::League {
        return Err(Error::input(
            "a league cannot be played over TCP, because each of its games needs fresh players; \
             use the format knockout or single, or `xadmin run`",
        ));
    }
    Ok(())
}
