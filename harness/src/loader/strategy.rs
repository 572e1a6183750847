//! A strategy that has been found, but not yet run.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::held::Held;
use super::python::Script;
use super::{Bundled, Kind, Snapshot};
use crate::error::{Blame, Result};
use crate::process::sealed_file;
use crate::text;

#[derive(Debug, PartialEq)]
pub enum Origin {
    Bundled(&'static Bundled),
    /// An absolute path.
    File(PathBuf),
    /// Python source with no file, and so nothing beside it.
    Text {
        name: String,
        source: String,
    },
    Random,
    /// A copy of a folder or a zip, and the path of its entry within that.
    Folder {
        snapshot: Arc<Snapshot>,
        entry: PathBuf,
    },
    /// One that fails to load, for this reason, in every game.
    Unloadable {
        why: String,
        hash: String,
        source: Option<PathBuf>,
    },
}

#[derive(Debug)]
pub struct Strategy {
    pub kind: Kind,
    pub origin: Origin,
    /// Read once, so that editing the file does not change a tournament in progress.
    script: OnceLock<Result<Script, String>>,
    library: OnceLock<Result<File>>,
    pub(super) held: OnceLock<Held>,
}

impl Strategy {
    pub fn new(kind: Kind, origin: Origin) -> Strategy {
        Strategy {
            kind,
            origin,
            script: OnceLock::new(),
            library: OnceLock::new(),
            held: OnceLock::new(),
        }
    }

    pub fn bundled(bundled: &'static Bundled) -> Strategy {
        Strategy::new(bundled.kind, Origin::Bundled(bundled))
    }

    /// `name` is the file name that tracebacks show.
    pub fn python_source(name: &str, source: &str) -> Strategy {
        Strategy::new(
            Kind::Python,
            Origin::Text {
                name: name.to_owned(),
                source: source.to_owned(),
            },
        )
    }

    /// Its entry is the one that is named, or else its only one.
    pub fn from_snapshot(snapshot: Arc<Snapshot>, entry: Option<&str>) -> Result<Strategy> {
        let (entry, kind) = snapshot.entry(entry)?;
        Ok(Strategy::new(kind, Origin::Folder { snapshot, entry }))
    }

    pub fn unloadable(why: &str, hash: &str) -> Strategy {
        let (why, hash, source) = (why.to_owned(), hash.to_owned(), None);
        Strategy::new(Kind::Program, Origin::Unloadable { why, hash, source })
    }

    /// The user's own file, folder or zip.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Folder { snapshot, .. } => snapshot.source(),
            Origin::Unloadable { source, .. } => source.as_deref(),
            _ => None,
        }
    }

    /// SHA-256, in hexadecimal. A file that cannot be read counts as empty; it will fail to load.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        match &self.origin {
            Origin::Bundled(bundled) => hasher.update(bundled.source),
            Origin::Text { source, .. } => hasher.update(source),
            Origin::Random => {}
            Origin::Folder { snapshot, .. } => return snapshot.hash().to_owned(),
            Origin::Unloadable { hash, .. } => return hash.clone(),
            Origin::File(path) => {
                let _ = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher));
            }
        }
        hex::encode(hasher.finalize())
    }

    /// The hash of its code that [`Strategy::hash`] leaves out. It is empty if there is none, and
    /// for a file until that is held.
    pub fn helper_hash(&self) -> String {
        match &self.origin {
            Origin::Bundled(it) if !it.modules.is_empty() => {
                hex::encode(Sha256::digest(it.modules.join("\0")))
            }
            _ => self
                .held
                .get()
                .map_or(String::new(), |it| it.helper_hash.clone()),
        }
    }

    /// Of a Python strategy. The error is why it cannot be read.
    pub(super) fn script(&self) -> Result<&Script, &str> {
        let read_file = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let file = File::open(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
            let bytes = text::read_bytes(file, &name).map_err(|error| error.to_string())?;
            Ok(Script::new(&name, &bytes))
        };
        let read = || match &self.origin {
            Origin::Bundled(it) => Ok(Script::new(&format!("{}.py", it.name), it.bytes)),
            Origin::Text { name, source } => Ok(Script::new(name, source.as_bytes())),
            Origin::Random | Origin::Unloadable { .. } => Err("it is no script".to_owned()),
            Origin::File(path) => read_file(path),
            Origin::Folder { snapshot, entry } => read_file(&snapshot.folder().join(entry)),
        };
        self.script
            .get_or_init(read)
            .as_ref()
            .map_err(String::as_str)
    }

    /// The source of a bundled or lone Python strategy.
    pub fn python_text(&self) -> Option<Vec<u8>> {
        match (&self.origin, self.kind) {
            (Origin::Bundled(bundled), Kind::Python) => Some(bundled.bytes.into()),
            (Origin::File(path), Kind::Python) => std::fs::read(path).ok(),
            _ => None,
        }
    }

    /// A bundled library as a file that a child can open.
    pub(super) fn bundled_library(&self, bundled: &Bundled) -> Result<&File> {
        let make = || {
            sealed_file(bundled.name, bundled.bytes)
                .blame_machine("cannot unpack a bundled strategy")
        };
        self.library
            .get_or_init(make)
            .as_ref()
            .map_err(Clone::clone)
    }
}
