//! Tools for a strategy's author: start one, find them all, and vet one.

pub mod catalogue;
pub mod check;
pub mod probe;
pub mod project;
mod sdk;
