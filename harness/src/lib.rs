//! A plugin-loading tournament and test harness. `docs/architecture.md` maps the modules.

pub mod author;
pub mod cli;
pub mod cluster;
pub mod config;
pub mod error;
pub mod grade;
pub mod loader;
pub mod process;
pub mod record;
pub mod referee;
pub mod report;
pub mod server;
pub mod sync;
pub mod text;
pub mod tournament;
