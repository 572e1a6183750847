//! The contest's pages and its API.
//!
//! Start at `routes.rs`, which lists every address. A handler takes a `Visit`, asks it who is
//! there (`identity.rs`), and renders one of `pages/`. Links are relative and pages lie side by
//! side, so that a proxy may mount them anywhere.

mod about;
mod access;
mod api;
mod attempts;
mod board;
mod faults;
mod forms;
mod games;
mod identity;
mod markdown;
mod pages;
mod permits;
mod player;
mod public;
mod rates;
mod repeater;
mod replay;
mod routes;
mod setup;
mod sign_in;
mod staff;
mod state;
mod summary;
mod team;
mod visit;

pub use routes::routes;
pub use setup::SiteSetup;
