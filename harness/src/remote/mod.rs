//! Players at the far end of a TCP connection: where they arrive, and what stands in for them.

mod dial;
mod lobby;
mod proxy;

pub use dial::{connect, connect_when_up};
pub use lobby::Lobby;
pub use proxy::{Connection, Proxies, Trouble, describe_garbage, wait_for};
