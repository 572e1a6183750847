//! Tests of the real binary, run as a user would run it. Start at [`support`].

mod author;
mod bundled_games;
mod class;
mod clock;
mod cluster;
mod folders;
mod games;
mod grade;
mod input;
mod layers;
mod lifetime;
mod mark;
mod misbehaviour;
mod observer;
mod records;
mod remote;
mod sandbox;
mod server;
pub mod support;
mod tournaments;
