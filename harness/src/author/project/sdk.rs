//! The SDK's source, embedded so that a new Rust project builds with no checkout.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::bundled;
use crate::game::GAMES;

static CRATES: [(&str, Dir); 2] = [
    (
        "harness/game",
        include_dir!("$CARGO_MANIFEST_DIR/harness/game"),
    ),
    (
        "harness/sdk",
        include_dir!("$CARGO_MANIFEST_DIR/harness/sdk"),
    ),
];

/// Gives a new project the versions that xadmin was built with. Cargo drops those it does not need.
pub const LOCK_FILE: &str = include_str!("../../../../Cargo.lock");

pub const C_HEADER: &str = include_str!("../../../sdk/xadmin.h");

/// Returns the SDK and the crates that it needs: each file's path in the checkout, and its text.
pub fn sources() -> Vec<(String, String)> {
    let own = CRATES
        .iter()
        .map(|(path, folder)| (path.to_string(), bundled::files_of(folder)));
    let rules = GAMES.map(|game| {
        let folder = format!("{}/rules", game.name());
        (format!("plugins/{folder}"), bundled::files(folder))
    });
    let is_source = |path: &Path| path.starts_with("src") || path == "Cargo.toml";
    let mut sources = Vec::new();
    for (folder, files) in own.chain(rules) {
        for (path, bytes) in files.into_iter().filter(|file| is_source(file.0)) {
            // The lints are those of xadmin's workspace, which the copy is no longer in.
            let text = String::from_utf8_lossy(bytes).replace("\n[lints]\nworkspace = true\n", "");
            sources.push((format!("{folder}/{}", path.display()), text));
        }
    }
    sources
}
