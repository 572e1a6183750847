//! The one identity of a set of files: a hash of their names and their bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};

pub(super) type Digest = [u8; 32];

/// Each file and link of a snapshot, with the digest of its bytes or of its target.
#[derive(Clone, Debug, Default)]
pub(super) struct Manifest {
    pub files: BTreeMap<PathBuf, Digest>,
    pub links: BTreeMap<PathBuf, Digest>,
}

impl Manifest {
    /// Returns a SHA-256 in hexadecimal. Records hold it, so it must never be worked out otherwise.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for (kind, entries) in [(b'f', &self.files), (b'l', &self.links)] {
            for (path, digest) in entries {
                hasher.update([kind]);
                hasher.update(digest_of(path));
                hasher.update(digest);
            }
        }
        hex::encode(hasher.finalize())
    }

    /// Returns the part that lies in `folder`, with paths that start there.
    pub fn within(&self, folder: &Path) -> Manifest {
        let part = |entries: &BTreeMap<PathBuf, Digest>| {
            let inside = entries.iter().filter_map(|(path, &digest)| {
                Some((path.strip_prefix(folder).ok()?.to_owned(), digest))
            });
            inside.collect()
        };
        Manifest {
            files: part(&self.files),
            links: part(&self.links),
        }
    }

    /// Forgets a file, a link, or all in a folder.
    pub fn remove(&mut self, gone: &Path) {
        for entries in [&mut self.files, &mut self.links] {
            entries.retain(|path, _| !path.starts_with(gone));
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.files.keys().chain(self.links.keys());
        paths.map(PathBuf::as_path)
    }
}

pub(super) fn digest_of(path: &Path) -> Digest {
    Sha256::digest(path.as_os_str().as_encoded_bytes()).into()
}

/// Returns the identity of several things together, each of which is given by its hash or its text.
pub fn hash_of<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(Sha256::digest(part));
    }
    hex::encode(hasher.finalize())
}
