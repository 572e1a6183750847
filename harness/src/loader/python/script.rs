//! A Python strategy, as it is sent to each child.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::encoding::decode;
use super::launch::Launch;

/// A script's source, with its bytecode once a child has compiled it.
#[derive(Debug)]
pub struct Script {
    name: String,
    pub source: String,
    code: OnceLock<Vec<u8>>,
}

impl Script {
    pub fn new(name: &str, bytes: &[u8]) -> Script {
        Script {
            name: name.to_owned(),
            source: decode(bytes),
            code: OnceLock::new(),
        }
    }

    /// Completes the line that tells a child what to load, and gives the bytecode and source that
    /// follow it. They go raw because each copy made in decoding them would cost a fresh child page
    /// faults.
    pub fn task(&self, mut task: Value, launch: &Launch) -> (String, [&[u8]; 2]) {
        let code = self.code.get().map_or(&[][..], Vec::as_slice);
        if code.is_empty() {
            let helpers = launch.helpers.iter();
            task["helpers"] = helpers.map(|file| file.to_string_lossy()).collect();
        }
        let parts = [code, self.source.as_bytes()];
        task["module_path"] = json!(launch.module_path);
        task["early"] = json!(launch.choice.early);
        task["name"] = json!(self.name);
        task["sizes"] = json!(parts.map(<[u8]>::len));
        (task.to_string(), parts)
    }

    pub fn is_compiled(&self) -> bool {
        self.code.get().is_some_and(|code| !code.is_empty())
    }

    /// Keeps the bytecode, its helpers' too, that a child compiled before it ran any of it.
    pub fn remember(&self, hexadecimal: &str) {
        self.code
            .get_or_init(|| hex::decode(hexadecimal).unwrap_or_default());
    }
}
