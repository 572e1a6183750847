//! Which file of a folder is the strategy.

use std::path::{Path, PathBuf};

use super::kind::{INIT_FILE, Kind, has_shebang, is_program};
use super::litter::is_hidden;
use super::outline::Outliner;
use super::snapshot::Snapshot;
use super::spelling::{find_in, matches, unix_path};
use super::walk::paths_in;
use crate::error::{Error, Result};
use crate::text;

/// The class that a Python strategy has.
const PLAYER: &str = "Player";

/// The end of the message about several possible entries. The server removes it, since a team
/// writes no configuration.
pub const NAME_ONE: &str = ", or name one as the \"entry\"";

/// What marks a file as the entry. The first sign that any file at the top has decides.
#[derive(Clone, Copy)]
enum Sign {
    DefinesPlayer,
    Library,
    Program,
    ImportsPlayer,
}

impl Sign {
    const IN_ORDER: [Sign; 4] = [
        Sign::DefinesPlayer,
        Sign::Library,
        Sign::Program,
        Sign::ImportsPlayer,
    ];

    fn is_on(self, file: &Path, outliner: &dyn Outliner) -> Result<bool> {
        let kind = Kind::by_extension(file);
        let is_script = kind == Some(Kind::Python);
        Ok(match self {
            Sign::DefinesPlayer => is_script && outliner.outline(file)?.defines(PLAYER),
            Sign::Library => kind == Some(Kind::Library),
            Sign::Program => is_program(file),
            Sign::ImportsPlayer => is_script && outliner.outline(file)?.imports_name(PLAYER),
        })
    }

    fn kind(self) -> Kind {
        match self {
            Sign::DefinesPlayer | Sign::ImportsPlayer => Kind::Python,
            Sign::Library => Kind::Library,
            Sign::Program => Kind::Program,
        }
    }
}

/// Returns the files that could be the entry if `folder` were the top, and how they would be run.
/// That is the one which is `written`, or else those with the first sign that any file has.
pub(super) fn locate(
    folder: &Path,
    written: Option<&str>,
    outliner: &dyn Outliner,
) -> Result<Vec<(PathBuf, Option<Kind>)>> {
    if let Some(written) = written {
        let with_kind = |file: PathBuf| {
            let kind = kind_of(&file, outliner)?;
            Ok((file, kind))
        };
        return named(folder, written).into_iter().map(with_kind).collect();
    }
    let mut files = paths_in(folder);
    files.retain(|file| file.is_file() && !file.file_name().is_some_and(is_hidden));
    for sign in Sign::IN_ORDER {
        let mut found = Vec::new();
        for file in &files {
            if sign.is_on(file, outliner)? {
                found.push((file.clone(), Some(sign.kind())));
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// Returns the file that is `written`, or else each that fits it as a pattern or as a Python
/// module.
fn named(folder: &Path, written: &str) -> Vec<PathBuf> {
    let path = unix_path(written);
    if let Some(file) = find_in(folder, &path).filter(|found| found.is_file()) {
        return vec![file];
    }
    let forms = [path.with_added_extension("py"), path.join(INIT_FILE)];
    let forms = if is_module_path(written) {
        &forms[..]
    } else {
        std::slice::from_ref(&path)
    };
    let found = forms.iter().flat_map(|form| matches(folder, form));
    found.filter(|found| found.is_file()).collect()
}

fn is_module_path(written: &str) -> bool {
    Path::new(written).extension().is_none()
}

/// Returns what stands in for a module that a folder lacks: the package that the folder itself is,
/// or else its only Python file.
fn stand_in(folder: &Path) -> Option<PathBuf> {
    let mut scripts = paths_in(folder);
    scripts.retain(|file| Kind::by_extension(file) == Some(Kind::Python) && file.is_file());
    if scripts.len() > 1 {
        scripts.retain(|file| file.ends_with(INIT_FILE));
    }
    scripts.pop()
}

/// Returns how a file would be run. A Python file with a `#!` line and no player speaks the
/// protocol itself.
fn kind_of(file: &Path, outliner: &dyn Outliner) -> Result<Option<Kind>> {
    let kind = Kind::of(file);
    if kind == Some(Kind::Python) && has_shebang(file) {
        let outline = outliner.outline(file)?;
        if !outline.defines(PLAYER) && !outline.imports_name(PLAYER) {
            return Ok(Some(Kind::Program));
        }
    }
    Ok(kind)
}

impl Snapshot {
    /// Returns the path within it of the entry that is `written`, or else of its only one.
    pub fn entry(&self, written: Option<&str>, outliner: &dyn Outliner) -> Result<(PathBuf, Kind)> {
        let mut found = locate(&self.folder, written, outliner)?;
        if found.is_empty() && written.is_some_and(is_module_path) {
            found.extend(stand_in(&self.folder).map(|file| (file, Some(Kind::Python))));
        }
        for (file, _) in &mut found {
            *file = file.strip_prefix(&self.folder).unwrap_or(file).to_owned();
        }
        // A helper may well have a #! line that nobody uses.
        prefer(&mut found, |(file, kind)| {
            *kind != Some(Kind::Program) || !self.facts.made_executable.contains(file)
        });
        // `libmine.so` may be a link to `libmine.so.1`.
        prefer(&mut found, |(file, _)| !self.folder.join(file).is_symlink());

        let problem = match (&found[..], written) {
            ([(file, Some(kind))], _) => {
                self.file(&file.to_string_lossy())?;
                return Ok((file.clone(), *kind));
            }
            ([(file, None)], _) => format!(
                "its entry {file:?} is not a Python file (.py), a library (.so) or a program; \
                 a script needs a #! line, and source code a \"build\""
            ),
            ([], Some(written)) => {
                let written = text::clip(written, 200);
                format!("it has no file {written:?}; {}", self.contents())
            }
            ([], None) => format!(
                "it has no entry: no .py file defines {PLAYER}, and there is no library or \
                 executable; {}",
                self.contents()
            ),
            (several, _) => {
                let names = several.iter().map(|(file, _)| file.to_string_lossy());
                let names = names.collect::<Vec<_>>().join(" or ");
                format!(
                    "its entry could be {}; keep one of them at its top{NAME_ONE}",
                    text::clip(&names, 500)
                )
            }
        };
        Err(Error::Input(problem))
    }
}

/// Keeps only the items that are `preferred`, unless none is.
fn prefer<T>(items: &mut Vec<T>, preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&preferred) {
        items.retain(preferred);
    }
}

/// Whether a folder, where it lies, has an entry at its top or in its only folder.
pub fn holds_a_strategy(folder: &Path, outliner: &dyn Outliner) -> bool {
    let top = match &paths_in(folder)[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder.to_owned(),
    };
    locate(&top, None, outliner).is_ok_and(|found| !found.is_empty())
}
