//! The strategies that `build.rs` embedded from `plugins/`.

use super::Kind;

#[derive(Debug)]
pub struct Bundled {
    pub game: &'static str,
    pub name: &'static str,
    pub kind: Kind,
    /// The library or the script.
    pub(super) bytes: &'static [u8],
    /// What a record hashes: a library's bytes differ from one compiler to the next.
    pub(super) source: &'static str,
}

pub static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
