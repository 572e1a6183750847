//! Turns a failed test into a small one that fails in the same way.

mod reduce;
mod shrinker;
mod trial;

pub use shrinker::Shrinker;
