//! The names of files and modules that a program has in it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::kind::Kind;
use super::outline::Outliner;
use crate::error::Result;
use crate::process::is_executable;

/// The extensions of files that may name others.
const CODE: &str = "py so js mjs cjs ts class jar java sh rb rkt pl pm php lua";
/// The extensions of files that name a module by a bare word, anywhere.
const NAMING_BY_BARE_WORD: &str = "class java pkl pickle joblib pt pth";
/// A line with one of these may name a module without its extension.
const IMPORTING: [&str; 7] = ["import", "require", "java", "from", "use", "python", "node"];
const MAX_READ_BYTES: u64 = 16 << 20;

/// What one file names.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    /// Whole names, such as `book.txt`.
    pub files: BTreeSet<String>,
    /// Names without their extension.
    pub modules: BTreeSet<String>,
}

impl Mentions {
    /// Finds what a file names. Python's own parser reads a Python file, so that no comment counts.
    /// Any other code is searched for words. A file of data mentions nothing.
    pub fn of(file: &Path, outliner: &dyn Outliner) -> Result<Mentions> {
        let mut mentions = Mentions::default();
        if Kind::by_extension(file) == Some(Kind::Python) {
            let outline = outliner.outline(file)?;
            for string in &outline.strings {
                mentions
                    .files
                    .extend(words(string.as_bytes()).map(String::from));
                mentions.files.extend(string.split('/').map(String::from));
            }
            // A file in a package reaches its neighbours through the package's name.
            let modules = outline.imports.iter().flat_map(|name| name.split('.'));
            mentions.modules.extend(modules.map(String::from));
        } else if has_any_extension(file, NAMING_BY_BARE_WORD) {
            let bytes = read_start(file);
            mentions.files.extend(words(&bytes).map(String::from));
            let names = bytes.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
            let names = names.filter(|name| !name.is_empty());
            let names = names.filter_map(|name| str::from_utf8(name).ok());
            mentions.modules.extend(names.map(String::from));
        } else if has_any_extension(file, CODE) || is_executable(file) {
            mentions = Mentions::in_lines(file, &IMPORTING);
        }
        Ok(mentions)
    }

    /// Takes every word for a file's name, and for a module's too on a line that has one of the
    /// `importing` words.
    pub fn in_lines(file: &Path, importing: &[&str]) -> Mentions {
        let mut mentions = Mentions::default();
        for line in read_start(file).split(|&byte| byte == b'\n' || byte == 0) {
            let words: Vec<&str> = words(line).collect();
            let imports = |word: &&str| importing.iter().any(|sign| word.contains(sign));
            if words.iter().any(imports) {
                let modules = words.iter().map(|word| first_part(word).to_owned());
                mentions.modules.extend(modules);
            }
            mentions.files.extend(words.into_iter().map(String::from));
        }
        mentions
    }
}

/// Returns the name of the module that a file is, if it is code. `Bot$1.class` is part of `Bot`.
pub(super) fn module_of(file: &Path) -> Option<&str> {
    let name = file.file_name()?.to_str()?;
    has_any_extension(file, CODE).then(|| first_part(name))
}

/// Whether any extension of the file, as in `libmine.so.1`, is among these.
pub(super) fn has_any_extension(file: &Path, extensions: &str) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut own = name.split('.').skip(1);
    own.any(|own| extensions.split(' ').any(|known| known == own))
}

/// Returns the runs of characters that file names usually have.
pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let is_in_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"._-+".contains(byte) || *byte > 127;
    let runs = bytes.split(move |byte| !is_in_name(byte));
    runs.filter(|run| !run.is_empty())
        .filter_map(|run| str::from_utf8(run).ok())
}

pub(super) fn read_start(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A file that cannot be read is reported when it is copied.
    let _ = File::open(file).and_then(|file| file.take(MAX_READ_BYTES).read_to_end(&mut bytes));
    bytes
}

fn first_part(name: &str) -> &str {
    name.split(['.', '$']).next().unwrap_or_default()
}
