//! A Python strategy, as it is sent to each child.

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::text;

/// A launcher's name, and the modules that it imports before it forks.
type Preload = (&'static str, &'static [&'static str]);

/// A script that imports the name gets that launcher.
const PRELOADS: [Preload; 2] = [
    ("scipy", &["numpy", "numpy.random", "scipy.stats"]),
    ("numpy", &["numpy", "numpy.random"]),
];

#[derive(Debug)]
pub struct Script {
    name: String,
    source: String,
    code: OnceLock<Vec<u8>>,
    pub preload: Preload,
}

impl Script {
    pub fn new(name: &str, bytes: &[u8]) -> Script {
        // A stray byte is most often in a comment, where it does no harm.
        let (source, _) = text::decode_loosely(bytes);
        let imports = |word| {
            source
                .lines()
                .any(|line| line.contains("import") && line.contains(word))
        };
        Script {
            name: name.to_owned(),
            preload: PRELOADS
                .into_iter()
                .find(|&(word, _)| imports(word))
                .unwrap_or(("python", &[])),
            source,
            code: OnceLock::new(),
        }
    }

    /// Completes the line that tells a child what to load, and gives the bytecode and source that follow
    /// it. They go raw because each copy made in decoding them would cost a fresh child page faults.
    pub fn task(&self, mut task: Value) -> (String, [&[u8]; 2]) {
        let parts = [
            self.code.get().map_or(&[][..], Vec::as_slice),
            self.source.as_bytes(),
        ];
        task["name"] = json!(self.name);
        task["sizes"] = json!(parts.map(<[u8]>::len));
        (task.to_string(), parts)
    }

    /// Keeps the bytecode that a child compiled before it ran any of it.
    pub fn remember(&self, hexadecimal: &str) {
        self.code
            .get_or_init(|| hex::decode(hexadecimal).unwrap_or_default());
    }
}
