//! What earlier runs found, so that marking again plays only what changed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::error::{Blame, Result};
use crate::save;

/// A file for each slot, such as one part of one hand-in, which holds only the latest result.
pub struct Cache {
    folder: PathBuf,
    /// What every result depends on.
    circumstances: String,
}

pub fn digest(value: &Value) -> String {
    hex::encode(Sha256::digest(value.to_string()))
}

impl Cache {
    /// `flags` are those that can change a result. So can another build of xadmin.
    pub fn open(folder: &Path, flags: &str) -> Result<Cache> {
        fs::create_dir_all(folder)
            .blame_input(format_args!("cannot write {}", folder.display()))?;
        let binary = env::current_exe().and_then(fs::metadata).ok();
        let binary = binary.map(|it| (it.len(), it.modified().ok()));
        Ok(Cache {
            folder: folder.to_owned(),
            circumstances: format!("{binary:?} {flags}"),
        })
    }

    /// `key` is all else that the result depends on. A damaged file counts as none.
    pub fn get<T: DeserializeOwned>(&self, slot: &Value, key: &Value) -> Option<T> {
        let kept = fs::read_to_string(self.file(slot, "json")).ok()?;
        let (kept_key, result): (String, T) = serde_json::from_str(&kept).ok()?;
        (kept_key == self.sign(key)).then_some(result)
    }

    pub fn put(&self, slot: &Value, key: &Value, result: &impl Serialize) -> Result<()> {
        let kept = json!([self.sign(key), result]);
        save::write(&self.file(slot, "json"), &kept.to_string())
    }

    /// Where a league is recorded while it is played. A record made under another key is removed.
    pub fn record(&self, slot: &Value, key: &Value) -> Result<PathBuf> {
        let (path, label) = (self.file(slot, "jsonl"), json!([slot, "record"]));
        if self.get::<()>(&label, key).is_none() {
            if path.exists() {
                fs::remove_file(&path)
                    .blame_machine(format_args!("cannot remove {}", path.display()))?;
            }
            self.put(&label, key, &())?;
        }
        Ok(path)
    }

    fn sign(&self, key: &Value) -> String {
        digest(&json!([self.circumstances, key]))
    }

    fn file(&self, slot: &Value, extension: &str) -> PathBuf {
        self.folder
            .join(&digest(slot)[..32])
            .with_extension(extension)
    }
}
