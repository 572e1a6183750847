//! The broker makes, on a child's behalf, the few calls that are harmless only on what is its own.
//!
//! | Calls | Why Landlock will not do |
//! |---|---|
//! | Changes to a file's mode and times | It does not guard them |
//! | The use of `/dev/shm`, for which the scratch folder stands in | It could only share that among everyone |
//! | Moves and links between folders | It refuses them all before Linux 5.19 |
//! | Connections to Unix sockets | It does not guard them before Linux 7.1 |
//!
//! A child can change a path after we have read it. So we act on our own copy, and hand a call
//! back to the kernel only if Landlock still guards it, or if it was judged by numbers alone.

mod answers;
mod held;

pub use answers::serve;
