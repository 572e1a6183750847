//! A digest that is equal for hand-ins with the same work.

use std::fs::File;
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::folder::{DATA, NamedFile, has_extension};
use super::mentions::MentionedFiles;
use crate::source::is_document;

/// Notes for a marker that often have no extension.
const NOTES: [&str; 6] = [
    "readme", "authors", "partners", "members", "team", "license",
];

/// Returns a digest of what the files hold, whatever they are called. Documents and data count
/// only if the code names them or there is no code, so a list of partners hides no copy.
pub fn work_digest(files: &[NamedFile]) -> Option<String> {
    let code = files.iter().filter(|(name, _)| is_code(name));
    let has_code = code.clone().next().is_some();
    let mentions = MentionedFiles::in_files(code.map(|(_, path)| path.as_path()));
    let mut digests = Vec::new();
    for (name, path) in files {
        if !has_code || is_code(name) || mentions.has(&name.to_string_lossy()) {
            let mut hasher = Sha256::new();
            io::copy(&mut File::open(path).ok()?, &mut hasher).ok()?;
            digests.push(hasher.finalize());
        }
    }
    digests.sort();
    digests.dedup();
    let bytes: Vec<u8> = digests.into_iter().flatten().collect();
    (!bytes.is_empty()).then(|| hex::encode(Sha256::digest(bytes)))
}

/// Whether a file is neither a document nor data. An archive counts as code.
pub fn is_code(name: &Path) -> bool {
    let own = name.file_name().unwrap_or_default();
    let is_a_note = NOTES.iter().any(|note| own.eq_ignore_ascii_case(note));
    !is_a_note && !is_document(name) && !has_extension(name, DATA)
}
