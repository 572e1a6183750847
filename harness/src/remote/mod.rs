//! Players at the far end of a TCP connection: where they arrive, and what stands in for them.
//! Start at [`Lobby`].

mod connection;
mod dial;
mod lobby;
mod proxy;

pub use connection::{Connection, Trouble, describe_garbage};
pub use dial::{connect, connect_when_up};
pub use lobby::{Lobby, WaitWarning};
pub use proxy::Proxies;
