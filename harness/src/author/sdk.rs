//! The SDK's source, embedded so that a new Rust strategy builds with no checkout.

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../", $path)))),*]
    };
}

/// Each file's path under `harness/`, and its text.
pub const SOURCES: &[(&str, &str)] = embed![
    "rules/Cargo.toml",
    "rules/src/fault.rs",
    "rules/src/game.rs",
    "rules/src/lib.rs",
    "rules/src/melburnia/condition.rs",
    "rules/src/melburnia/deal.rs",
    "rules/src/melburnia/frame.rs",
    "rules/src/melburnia/matrix.rs",
    "rules/src/melburnia/mod.rs",
    "rules/src/melburnia/table.rs",
    "rules/src/rng.rs",
    "rules/src/tsuro/board.rs",
    "rules/src/tsuro/deck.rs",
    "rules/src/tsuro/frame.rs",
    "rules/src/tsuro/json.rs",
    "rules/src/tsuro/mod.rs",
    "rules/src/tsuro/place.rs",
    "rules/src/tsuro/table.rs",
    "rules/src/tsuro/tile.rs",
    "rules/src/tsuro/turn.rs",
    "rules/src/tsuro/wire.rs",
    "rules/src/words.rs",
    "sdk/Cargo.toml",
    "sdk/src/abi.rs",
    "sdk/src/export.rs",
    "sdk/src/lib.rs",
    "sdk/src/melburnia.rs",
    "sdk/src/panics.rs",
    "sdk/src/setup.rs",
    "sdk/src/tsuro.rs",
];

/// Gives a new strategy the versions that xadmin was built with. Cargo drops those it does not need.
pub const LOCK_FILE: &str = include_str!("../../../Cargo.lock");

pub const C_HEADER: &str = include_str!("../../sdk/xadmin.h");

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use walkdir::WalkDir;

    #[test]
    fn every_source_file_is_embedded() {
        let harness = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness");
        let on_disk: BTreeSet<String> = ["rules", "sdk"]
            .iter()
            .flat_map(|name| WalkDir::new(harness.join(name)))
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file())
            .map(|path| path.strip_prefix(&harness).unwrap().display().to_string())
            .filter(|path| {
                let part = path.split('/').nth(1);
                matches!(part, Some("src" | "Cargo.toml" | "build.rs"))
            })
            .collect();
        let embedded = super::SOURCES.iter().map(|(path, _)| path.to_string());
        assert_eq!(on_disk, embedded.collect(), "bring SOURCES up to date");
    }
}
