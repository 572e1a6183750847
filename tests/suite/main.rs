//! Tests of the real binary, run as a user would run it.

mod author;
mod cluster;
mod grade;
mod observer;
mod records;
mod remote;
mod server;
pub mod support;
