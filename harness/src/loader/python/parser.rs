//! Has Python's `ast` outline files. It runs in a confined child, since a file can make the parser
//! crash, hang or fill the memory.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::encoding::decode;
use super::interpreter::Interpreter;
use crate::error::{Blame, Result};
use crate::process::{Child, Permissions, Readable, Secrets, Stop, Supervisor};
use crate::source::Outline;
use crate::sync::lock;
use crate::text;

/// The limits for one file. They are the same in every run, so that its outline is too.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MEMORY_MB: u64 = 1024;
const MAX_OUTLINE_BYTES: usize = 32 << 20;

/// The children that outline files, and the outlines that they have made.
pub struct Parser {
    interpreter: Arc<Interpreter>,
    supervisor: Arc<Supervisor>,
    /// The children that are waiting for a file. There is at most one for each thread that asks.
    idle: Mutex<Vec<Child>>,
    /// By the hash of the source, since a class has many copies of the same files.
    known: Mutex<HashMap<[u8; 32], Arc<Outline>>>,
}

impl Parser {
    pub fn new(interpreter: Arc<Interpreter>, supervisor: Arc<Supervisor>) -> Parser {
        Parser {
            interpreter,
            supervisor,
            idle: Mutex::default(),
            known: Mutex::default(),
        }
    }

    pub fn outline_file(&self, file: &Path) -> Result<Arc<Outline>> {
        let opened = File::open(file).blame_input("cannot read it");
        match opened.and_then(|opened| text::read_bytes(opened, "it")) {
            Ok(bytes) => self.outline(&decode(&bytes)),
            Err(error) => Ok(Arc::new(Outline::failed(error.to_string()))),
        }
    }

    pub fn outline(&self, source: &str) -> Result<Arc<Outline>> {
        let hash = Sha256::digest(source).into();
        if let Some(outline) = lock(&self.known).get(&hash) {
            return Ok(outline.clone());
        }
        let outline = Arc::new(self.parse(source)?);
        lock(&self.known).insert(hash, outline.clone());
        Ok(outline)
    }

    /// Ends the waiting children, which would hold memory and process slots during the games.
    pub fn dismiss(&self) {
        lock(&self.idle).clear();
    }

    fn parse(&self, source: &str) -> Result<Outline> {
        let used = lock(&self.idle).pop();
        // A used child may be full of an earlier file, so only a fresh one's failure counts.
        if let Some(Ok(outline)) = used.map(|child| self.ask(child, source)) {
            return Ok(outline);
        }
        match self.ask(self.start()?, source) {
            Ok(outline) => Ok(outline),
            Err(Stop::Machine(error)) => Err(error),
            Err(_) => Ok(Outline::failed(format!(
                "Python cannot parse it within {} s and {MEMORY_MB} MB",
                TIME_LIMIT.as_secs()
            ))),
        }
    }

    fn ask(&self, mut child: Child, source: &str) -> Result<Outline, Stop> {
        child.send(&json!(source).to_string());
        let reply = child.receive(TIME_LIMIT, MAX_OUTLINE_BYTES)?;
        let outline = Outline::deserialize(reply).blame_machine("cannot read a file's outline");
        lock(&self.idle).push(child);
        outline.map_err(Stop::Machine)
    }

    fn start(&self) -> Result<Child> {
        let secrets = Secrets::default();
        let mut readable = Readable::system(&secrets);
        self.interpreter.add_readable(&mut readable, &secrets);
        let permissions = Permissions {
            readable: &readable,
            memory_mb: MEMORY_MB,
            may_fork: false,
            is_game: false,
            is_build: false,
            home: None,
        };
        let launcher = self.interpreter.launcher();
        // Started apart, so that its failure is told as that of Python.
        self.supervisor.warm_up(&launcher)?;
        let task = json!({"job": "outline"}).to_string();
        self.supervisor.spawn(&launcher, &permissions, &task, None)
    }
}
