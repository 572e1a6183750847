//! The strategies that come inside the binary.

use crate::source::Kind;

/// A strategy that `build.rs` embedded from `plugins/`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Bundled {
    pub game: &'static str,
    pub name: &'static str,
    pub kind: Kind,
    /// The library or the script.
    pub(super) bytes: &'static [u8],
    /// What a record hashes: a library's bytes differ from one compiler to the next.
    pub source: &'static str,
    /// The rest of a library's source.
    pub(super) modules: &'static [&'static str],
}

pub static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
