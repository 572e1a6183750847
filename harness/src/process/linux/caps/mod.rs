//! Caps on what one child's processes use in all: memory, scratch space and threads.
//!
//! Without root the kernel caps none of these totals, so we measure them. A thread looks at every
//! child that has run since its last look, and a child is looked at again before a slow reply
//! counts.

mod account;
mod again;
mod excess;
mod room;
mod rounds;
mod slots;
mod usage;

pub use account::{Account, AccountKind, account_of, rest_after};
pub use again::{ShortageWatch, Suspicion, despite_shortages, with_retries};
pub use excess::{Excess, MEMORY_SETTING};
pub use room::{has_run_short, is_cramped};
pub use rounds::{glance, start};
pub use usage::Caps;
