//! What earlier runs found, so that marking again runs only what changed.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::context::MarkContext;
use super::game_store::GameStore;
use crate::error::Result;
use crate::{process, save};

/// A file for each slot, such as one part of one hand-in, which holds only the latest result.
pub struct Cache {
    pub games: GameStore,
    folder: PathBuf,
    /// The settings that every result depends on.
    flags: String,
    /// All that is installed for Python. A game's key has only what its own players import, so
    /// installing a package plays no other game again.
    python: String,
}

pub fn digest(value: &Value) -> String {
    hex::encode(Sha256::digest(value.to_string()))
}

impl Cache {
    pub fn open(folder: &Path, context: &MarkContext) -> Result<Cache> {
        Ok(Cache {
            games: GameStore::open(&folder.join("games"))?,
            folder: folder.to_owned(),
            flags: context.circumstances(),
            python: context.loader.python_identity(),
        })
    }

    pub fn flags(&self) -> &str {
        &self.flags
    }

    /// Returns a result that was kept. `key` is all else that the result depends on. A damaged file
    /// counts as none.
    pub fn get<T: DeserializeOwned>(&self, slot: &Value, key: &Value) -> Option<T> {
        let kept = fs::read_to_string(self.file(slot)).ok()?;
        let (kept_key, result): (String, T) = serde_json::from_str(&kept).ok()?;
        (kept_key == self.sign(key)).then_some(result)
    }

    pub fn put(&self, slot: &Value, key: &Value, result: &impl Serialize) -> Result<()> {
        // An interruption ends programs, and that is no fault of theirs.
        process::wait_if_interrupted();
        let kept = json!([self.sign(key), result]);
        save::write(&self.file(slot), &kept.to_string())
    }

    fn sign(&self, key: &Value) -> String {
        digest(&json!([self.flags, self.python, key]))
    }

    fn file(&self, slot: &Value) -> PathBuf {
        self.folder.join(&digest(slot)[..32]).with_extension("json")
    }
}
