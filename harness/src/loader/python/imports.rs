//! Follows a script's imports through its own modules and the kit's, without running any.
//! What is missed here is compiled or imported by the player itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parser::Parser;
use crate::error::Result;
use crate::process::Readable;
use crate::source::Outline;

/// The most source whose bytecode is kept. Every game is sent that, so a large vendored package is
/// left to compile itself.
const MAX_COMPILED_BYTES: u64 = 1 << 20;
/// A longer name is no module's, and would be slow to look for.
const MAX_NAME_BYTES: usize = 200;
const INIT_FILE: &str = "__init__.py";
/// The modules that tell a kit nothing of the game, the player or the time. A launcher itself
/// checks that `random` and NumPy's generator are left alone.
const PURE_MODULES: &str = "__future__ abc array bisect collections copy dataclasses decimal enum \
    fractions functools heapq itertools json kit math numpy operator random re statistics string \
    textwrap types typing";

/// Where a script finds modules, besides the interpreter's module path.
pub struct ModuleFolders<'a> {
    /// The script's own file. It is empty if the script has none.
    pub script: &'a Path,
    /// The top of its snapshot.
    pub top: Option<&'a Path>,
    pub kit: Option<&'a Path>,
    /// Whether the kit's modules come before its own, as they do with an adapter.
    pub kit_wins: bool,
    pub readable: &'a Readable,
}

/// All that a script imports, itself or through its helpers.
#[derive(Debug, Default)]
pub struct Imports {
    /// The files of its own modules and of the kit's that are worth compiling once.
    pub helpers: Vec<PathBuf>,
    /// The dotted names that lead to neither.
    pub foreign: BTreeSet<String>,
    /// The kit's modules, each as `folder/dotted.name`.
    pub kit_modules: BTreeSet<String>,
    /// Whether those may load differently from game to game.
    pub kit_varies: bool,
    /// Whether any of the files may set a variable that a package reads as it is imported.
    pub changes_environment: bool,
}

impl Imports {
    /// Finds all that a script imports. `scripts` are the outlines of the entry and of any adapter.
    pub fn of(
        scripts: &[Arc<Outline>],
        places: &ModuleFolders,
        parser: &Parser,
    ) -> Result<Imports> {
        let mut imports = Imports::default();
        let mut unread = Vec::new();
        for script in scripts {
            unread.extend(imports.note(script, places.script, places));
        }
        let openings = places.packages().map(|package| package.join(INIT_FILE));
        unread.extend(openings);
        let mut seen = BTreeSet::from([places.script.to_owned()]);
        let mut bytes = 0;
        while let Some(file) = unread.pop() {
            if !seen.insert(file.clone()) {
                continue;
            }
            let outline = parser.outline_file(&file)?;
            unread.extend(imports.note(&outline, &file, places));
            bytes += file.metadata().map_or(0, |found| found.len());
            if bytes <= MAX_COMPILED_BYTES {
                imports.helpers.push(file);
            }
        }
        Ok(imports)
    }

    /// Takes in the outline of one file, and gives the files that it imports.
    fn note(&mut self, outline: &Outline, file: &Path, places: &ModuleFolders) -> Vec<PathBuf> {
        let is_in_kit = places.is_in_kit(file);
        self.changes_environment |= outline.changes_environment;
        self.kit_varies |= is_in_kit && (outline.has_effects || outline.error.is_some());

        let mut files = Vec::new();
        let names = outline.imports.iter();
        for name in names.filter(|name| name.len() <= MAX_NAME_BYTES) {
            let absolute = name.trim_start_matches('.');
            let dots = name.len() - absolute.len();
            if dots > 0 {
                let package = file.ancestors().nth(dots);
                files.extend(places.find(absolute, package));
                continue;
            }
            let found = places.find(name, places.folders());
            // What the kit gets by a name that the player has too is settled in the player.
            self.kit_varies |= is_in_kit && !found.iter().all(|file| places.is_in_kit(file));
            match (found.last(), places.kit) {
                (None, _) => {
                    self.kit_varies |= is_in_kit && !is_pure_import(name);
                    self.foreign.insert(name.clone());
                }
                (Some(last), Some(kit)) if places.is_in_kit(last) && is_module(last, name) => {
                    self.kit_modules.insert(format!("{}/{name}", kit.display()));
                }
                _ => {}
            }
            files.extend(found);
        }
        files
    }
}

impl ModuleFolders<'_> {
    fn is_in_kit(&self, file: &Path) -> bool {
        self.kit.is_some_and(|kit| file.starts_with(kit))
    }

    /// Returns the packages that the script lies in, from the innermost.
    fn packages(&self) -> impl Iterator<Item = &Path> {
        let top = self.top.or(self.script.parent());
        let is_own = move |folder: &&Path| top.is_some_and(|top| folder.starts_with(top));
        let above = self.script.ancestors().skip(1).take_while(is_own);
        above.take_while(|folder| self.may_read(&folder.join(INIT_FILE)))
    }

    fn may_read(&self, file: &Path) -> bool {
        let real = file.canonicalize();
        file.is_absolute() && real.is_ok_and(|real| real.is_file() && self.readable.covers(&real))
    }

    /// Returns the folders of its own modules and of the kit's, in the order of the search.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        let outermost = self.packages().filter(|&folder| Some(folder) != self.top);
        let root = self.top.and(outermost.last()).and_then(Path::parent);
        let own = [self.script.parent(), root, self.top].into_iter().flatten();
        // The folder above the kit is for `from kit import board`.
        let kit = self.kit.into_iter().flat_map(|kit| kit.ancestors().take(2));
        let first = self.kit.filter(|_| self.kit_wins);
        first.into_iter().chain(own).chain(kit)
    }

    /// Returns the files that run when `name` is imported from the first of the folders that has
    /// it.
    fn find<'a>(&self, name: &str, folders: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
        for folder in folders {
            let mut stem = folder.to_owned();
            let mut files = Vec::new();
            for step in name.split('.') {
                stem.push(step);
                let forms = [stem.join(INIT_FILE), stem.with_extension("py")];
                files.extend(forms.into_iter().find(|file| self.may_read(file)));
            }
            if !files.is_empty() {
                return files;
            }
        }
        Vec::new()
    }
}

/// Whether `name` is the module in `file`, and not something that the module defines.
fn is_module(file: &Path, name: &str) -> bool {
    let stem = PathBuf::from(name.replace('.', "/"));
    file.ends_with(stem.with_extension("py")) || file.ends_with(stem.join(INIT_FILE))
}

/// Whether a kit that imports this from outside itself still loads in the same way in every game.
fn is_pure_import(name: &str) -> bool {
    let package = name.split('.').next();
    let mut pure_modules = PURE_MODULES.split_whitespace();
    pure_modules.any(|pure| Some(pure) == package)
}
