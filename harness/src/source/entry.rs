//! Which file of a folder is the strategy.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::contents::is_passed_over;
use super::kind::{Kind, has_shebang};
use super::snapshot::Snapshot;
use crate::error::{Error, Result};
use crate::process::is_executable;
use crate::text;

type Rule = (Kind, fn(&Path) -> bool);

/// Where to look, in order. The first rule that any file meets decides.
const RULES: [Rule; 4] = [
    (Kind::Python, |file| is_script(file) && defines_player(file)),
    (Kind::Library, |file| {
        Kind::by_extension(file) == Some(Kind::Library)
    }),
    (Kind::Program, is_program),
    (Kind::Python, |file| is_script(file) && imports_player(file)),
];

impl Snapshot {
    /// The path within it of the entry that is `chosen`, or else of its only one.
    pub fn entry(&self, chosen: Option<&str>) -> Result<(PathBuf, Kind)> {
        let (file, kind) = chosen.map_or_else(|| self.only_entry(), |it| self.chosen_entry(it))?;
        Ok((self.within(&file).to_owned(), kind))
    }

    fn within<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.folder).unwrap_or(file)
    }

    fn chosen_entry(&self, written: &str) -> Result<(PathBuf, Kind)> {
        let file = self.file(written)?;
        let kind = match Kind::of(&file) {
            Some(Kind::Python)
                if has_shebang(&file) && !defines_player(&file) && !imports_player(&file) =>
            {
                Kind::Program
            }
            Some(kind) => kind,
            None => {
                return Err(Error::input(format!(
                    "its entry {written:?} is not a Python file (.py), a library (.so) or a program; \
                     a script needs a #! line, and source code a \"build\""
                )));
            }
        };
        Ok((file, kind))
    }

    fn only_entry(&self) -> Result<(PathBuf, Kind)> {
        let Some((kind, mut files)) = candidates(&self.folder) else {
            return Err(Error::input(format!(
                "it has no entry: no .py file at its top defines Player, and there is no library \
                 or executable; {}",
                self.listing()
            )));
        };
        // A helper may well have a #! line that nobody uses.
        let was_executable = |file: &PathBuf| {
            let mut made = self.facts.made_executable.iter();
            made.all(|it| it != self.within(file))
        };
        if kind == Kind::Program && files.iter().any(was_executable) {
            files.retain(was_executable);
        }
        // `libmine.so` may be a link to `libmine.so.1`.
        if files.iter().any(|file| !file.is_symlink()) {
            files.retain(|file| !file.is_symlink());
        }
        let names = Vec::from_iter(files.iter().map(|it| self.within(it).to_string_lossy()));
        match &names[..] {
            [only] => Ok((self.file(only)?, kind)),
            _ => Err(Error::input(format!(
                "its entry could be {}; name one as its \"entry\"",
                text::clip(&names.join(" or "), 500)
            ))),
        }
    }
}

/// Whether a folder, where it lies, looks like a strategy.
pub fn holds_a_strategy(folder: &Path) -> bool {
    match &names_in(folder)[..] {
        [wrapper] if wrapper.ends_with('/') => candidates(&folder.join(wrapper)).is_some(),
        _ => candidates(folder).is_some(),
    }
}

fn candidates(folder: &Path) -> Option<(Kind, Vec<PathBuf>)> {
    let visible = names_in(folder)
        .into_iter()
        .filter(|it| !it.starts_with('.'));
    let files = Vec::from_iter(visible.map(|it| folder.join(it)).filter(|it| it.is_file()));
    RULES.into_iter().find_map(|(kind, fits)| {
        let fitting = Vec::from_iter(files.iter().filter(|it| fits(it)).cloned());
        (!fitting.is_empty()).then_some((kind, fitting))
    })
}

/// Sorted, with `/` after each folder's.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let wanted = entries.filter(|it| !is_passed_over(it.file_name().as_ref()));
    let mut names = Vec::from_iter(wanted.map(|entry| {
        let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
        let name = entry.file_name().to_string_lossy().into_owned();
        name + if is_folder { "/" } else { "" }
    }));
    names.sort();
    names
}

fn is_script(file: &Path) -> bool {
    Kind::by_extension(file) == Some(Kind::Python)
}

fn has_line(script: &Path, fits: impl Fn(&str) -> bool) -> bool {
    let bytes = File::open(script).map(|file| text::read_bytes(file, "").unwrap_or_default());
    let (source, _) = text::decode_loosely(&bytes.unwrap_or_default());
    source.split(['\n', '\r']).any(fits)
}

pub fn defines_player(script: &Path) -> bool {
    has_line(script, |line| {
        let class = line.strip_prefix("class ").map(str::trim_start);
        let rest = class.unwrap_or(line).strip_prefix("Player");
        let ends: &[char] = if class.is_some() {
            &[':', '(', '[']
        } else {
            &['=']
        };
        rest.is_some_and(|rest| rest.trim_start().starts_with(ends))
    })
}

fn imports_player(script: &Path) -> bool {
    has_line(script, |line| {
        let imported = line
            .split_once(" import ")
            .filter(|_| line.starts_with("from "));
        imported.is_some_and(|it| it.1.split([' ', ',', '(', ')']).any(|it| it == "Player"))
    })
}

/// A Windows disk makes every file executable, so the start of the file counts too.
fn is_program(file: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(file).map(|it| it.take(18).read_to_end(&mut start));
    is_executable(file) && starts_as_a_program(&start)
}

/// `#!`, or an ELF file whose type is that of a program and not of an object file.
pub fn starts_as_a_program(start: &[u8]) -> bool {
    start.starts_with(b"#!")
        || start.starts_with(b"\x7fELF") && matches!(start.get(16), Some(2 | 3))
}
