//! A plugin-loading tournament and test harness. `docs/architecture.md` maps the modules.

pub mod args;
pub mod author;
pub mod bundled;
pub mod cli;
pub mod cluster;
pub mod config;
pub mod courses;
pub mod error;
pub mod grade;
pub mod http;
pub mod loader;
pub mod observer;
pub mod process;
pub mod record;
pub mod referee;
pub mod remote;
pub mod replay;
pub mod report;
pub mod sync;
pub mod text;
pub mod tournament;
