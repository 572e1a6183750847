//! The strategies that come inside the binary.

use crate::source::Kind;

use std::hash::{Hash, Hasher};

/// A strategy that `build.rs` embedded from `plugins/`.
#[derive(Debug)]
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

// Its names are enough to tell one from another, and its bytes would be slow to compare or hash.
impl PartialEq for Bundled {
    fn eq(&self, other: &Bundled) -> bool {
        self.game == other.game && self.name == other.name
    }
}

impl Eq for Bundled {}

impl Hash for Bundled {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.game, self.name).hash(hasher);
    }
}

pub static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
