//! The hash by which a record knows that its game's rules have changed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::game::Game;
use crate::text;

/// Folders at the top that hold no rules.
pub const OTHER_FOLDERS: [&str; 5] = ["strategies", "template", "tests", "target", "venv"];
/// What runs and people leave in a game's folder.
const OTHER_EXTENSIONS: [&str; 5] = ["md", "html", "jsonl", "log", "out"];

/// SHA-256, in hexadecimal, of each file's name and bytes. Empty for a compiled-in game.
pub fn rules_hash(game: &Game) -> String {
    if game.home.private.is_empty() {
        return String::new();
    }
    let mut hasher = Sha256::new();
    for root in &game.home.private {
        for file in rule_files(root) {
            let mut contents = Sha256::new();
            // A file that cannot be read counts as empty, as it is to the game.
            let _ = File::open(&file).and_then(|mut it| io::copy(&mut it, &mut contents));
            let name = file.strip_prefix(root).unwrap_or(&file);
            hasher.update(Sha256::digest(name.as_os_str().as_encoded_bytes()));
            hasher.update(contents.finalize());
        }
    }
    hex::encode(hasher.finalize())
}

/// The files under `root` that the rules may need, in order.
pub fn rule_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(root).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_other(entry));
    (entries.flatten().map(DirEntry::into_path)).filter(|path| path.is_file())
}

fn is_other(entry: &DirEntry) -> bool {
    let (name, at_top) = (entry.file_name().to_string_lossy(), entry.depth() == 1);
    if name.starts_with('.') || name == "__pycache__" {
        return true;
    }
    if entry.file_type().is_dir() {
        return at_top && (OTHER_FOLDERS.contains(&&*name) || name.starts_with("xadmin-shards-"));
    }
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    OTHER_EXTENSIONS.contains(&extension)
        || at_top && extension == "json" && is_of_a_run(entry.path())
}

/// Whether a JSON file is a configuration or a result, or is still empty, as `> result.json` is.
fn is_of_a_run(file: &Path) -> bool {
    let json = text::read_file(file);
    let Ok(value) = serde_json::from_str::<Value>(json.as_deref().unwrap_or_default()) else {
        return json.is_ok_and(|json| json.is_empty());
    };
    let players = value.get("players").unwrap_or(&value);
    players[0].get("name").is_some() && players[0].get("strategy").is_some()
        || ["standings", "winners"]
            .iter()
            .any(|&key| value[key].is_array())
}
