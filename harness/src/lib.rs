//! A plugin-loading tournament and test harness. `docs/architecture.md` maps the modules.

pub mod error;
pub mod loader;
pub mod process;
pub mod record;
pub mod referee;
pub mod sync;
pub mod text;
pub mod tournament;
