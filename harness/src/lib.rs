//! A plugin-loading tournament and test harness. `docs/architecture.md` maps the modules.

#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    reason = "these modules are the binary's insides, and no public interface"
)]

pub mod args;
pub mod author;
pub mod bundled;
pub mod class;
pub mod cli;
pub mod cluster;
pub mod config;
pub mod courses;
pub mod fest;
pub mod game;
pub mod grade;
pub mod http;
pub mod json;
pub mod loader;
pub mod mark;
pub mod observer;
#[allow(unsafe_code, reason = "it forks, and makes system calls")]
pub mod process;
pub mod record;
pub mod referee;
pub mod remote;
pub mod replay;
pub mod report;
pub mod run;
pub mod save;
pub mod server;
pub mod source;
pub mod sync;
pub mod text;
pub mod tournament;

pub use xadmin_game::error;
