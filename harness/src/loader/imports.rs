//! Follows a Python script's `import` statements through its own modules, without running any.
//! Only speed depends on this: what is missed here is compiled or imported by the player itself.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::kit::{is_pure_import, is_pure_source};
use crate::process::Readable;
use crate::text;

/// Every game is sent the bytecode of these, so a large vendored package is left to itself.
const MAX_HELPER_BYTES: usize = 1 << 20;
const MAX_HELPERS: usize = 200;
const MAX_NAMES_IN_FILE: usize = 500;
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Default)]
pub struct Imports {
    /// The files of its own modules, and of the kit's.
    pub helpers: BTreeSet<PathBuf>,
    /// The dotted names of all others. In `from a import b`, `a.b` may be no module.
    pub foreign: BTreeSet<String>,
    /// The kit's modules, each as `folder/dotted.name`, if they load alike in every game.
    pub shared_kit: BTreeSet<String>,
    /// Whether it may set a variable that a package reads as it is imported.
    pub uses_environment: bool,
    /// SciPy is imported before the seed for a script that names it itself. Its moves depend on that.
    pub names_scipy: bool,
}

impl Imports {
    /// `own` are the folders in which the script's own modules lie.
    pub fn of(source: &str, own: &[&Path], kit: Option<&Path>, readable: &Readable) -> Imports {
        let (mut imports, mut bytes, mut kit_is_pure) = (Imports::default(), 0, true);
        imports.names_scipy =
            (source.lines()).any(|it| it.contains("import") && it.contains("scipy"));
        // The folder above the kit is for `from kit import board`.
        let kit_folders = kit.into_iter().flat_map(|it| it.ancestors().take(2));
        let folders = Vec::from_iter(own.iter().copied().chain(kit_folders));
        let in_kit = |file: &PathBuf| kit.is_some_and(|kit| file.starts_with(kit));
        let mut unread = vec![(source.to_owned(), None::<PathBuf>)];
        while let Some((source, file)) = unread.pop() {
            imports.uses_environment |= ["os.environ", "putenv", "import environ"]
                .iter()
                .any(|it| source.contains(it));
            let (is_kit, names) = (file.as_ref().is_some_and(in_kit), imported_names(&source));
            kit_is_pure &= !is_kit || is_pure_source(&source) && names.len() <= MAX_NAMES_IN_FILE;
            for name in names.into_iter().take(MAX_NAMES_IN_FILE) {
                let absolute = name.trim_start_matches('.');
                let found = match name.len() - absolute.len() {
                    0 => find(absolute, folders.iter().copied(), readable),
                    up => {
                        let package = file.as_deref().and_then(|it| it.ancestors().nth(up));
                        find(absolute, package.into_iter(), readable)
                    }
                };
                // A player's own module would stand in for whatever the kit means by that name.
                kit_is_pure &= !is_kit || found.iter().all(in_kit);
                match found.last() {
                    _ if absolute != name => {}
                    None => {
                        kit_is_pure &= !is_kit || is_pure_import(&name);
                        imports.foreign.insert(name);
                    }
                    Some(last) if in_kit(last) && is_module(last, &name) => {
                        let path = kit.map(|kit| format!("{}/{name}", kit.display()));
                        imports.shared_kit.extend(path);
                    }
                    Some(_) => {}
                }
                for helper in found {
                    if bytes >= MAX_HELPER_BYTES || imports.helpers.len() >= MAX_HELPERS {
                        kit_is_pure = false;
                    } else if imports.helpers.insert(helper.clone()) {
                        let source = read(&helper).unwrap_or_default();
                        bytes += source.len();
                        unread.push((source, Some(helper)));
                    }
                }
            }
        }
        imports.shared_kit.retain(|_| kit_is_pure);
        imports
    }
}

/// Whether `name` is the module in `file`, and not something that the module defines.
fn is_module(file: &Path, name: &str) -> bool {
    let stem = PathBuf::from(name.replace('.', "/"));
    file.ends_with(stem.with_extension("py")) || file.ends_with(stem.join("__init__.py"))
}

fn read(file: &Path) -> Option<String> {
    let bytes = text::read_bytes(File::open(file).ok()?, "").ok()?;
    Some(text::decode_loosely(&bytes).0)
}

/// The files that run when `name` is imported from the first folder that has it.
fn find<'a>(
    name: &str,
    folders: impl Iterator<Item = &'a Path>,
    readable: &Readable,
) -> Vec<PathBuf> {
    let may_read = |file: &PathBuf| file.canonicalize().is_ok_and(|it| readable.covers(&it));
    let mut found = folders.map(|folder| {
        let stems = name.split('.').scan(folder.to_owned(), |stem, step| {
            stem.push(step);
            Some([stem.join("__init__.py"), stem.with_extension("py")])
        });
        Vec::from_iter(stems.flatten().filter(|it| it.is_file() && may_read(it)))
    });
    found.find(|files| !files.is_empty()).unwrap_or_default()
}

/// A relative name begins with its dots.
fn imported_names(source: &str) -> Vec<String> {
    let lines = source.lines();
    let mut lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
    let mut names = Vec::new();
    while let Some(line) = lines.next() {
        if !line.contains("import") && !line.starts_with("from ") {
            continue;
        }
        let mut line = line.to_owned();
        let mut is_open = line.starts_with("from ") && line.contains('(') && !line.contains(')');
        while (is_open || line.ends_with('\\'))
            && let Some(more) = lines.next()
        {
            is_open &= !more.contains(')');
            line.extend([" ", more]);
        }
        let line = line.replace(['(', ')', '\\', '\t'], " ");
        for statement in line.split([';', ':']).map(str::trim) {
            let first_words = |list: &str| {
                let words = list
                    .split(',')
                    .filter_map(|it| it.split_whitespace().next());
                Vec::from_iter(words.map(str::to_owned))
            };
            if let Some(modules) = statement.strip_prefix("import ") {
                names.extend(first_words(modules));
            } else if let Some((module, members)) =
                (statement.strip_prefix("from ")).and_then(|it| it.split_once(" import "))
                && module.len() <= MAX_NAME_BYTES
            {
                let module = module.trim();
                let dot = if module.ends_with('.') { "" } else { "." };
                names.push(module.to_owned());
                let members = first_words(members).into_iter();
                names.extend(members.map(|member| format!("{module}{dot}{member}")));
            }
        }
    }
    names.retain(|name| name.len() <= MAX_NAME_BYTES);
    names.retain(|name| {
        name.chars()
            .all(|it| it.is_alphanumeric() || "._".contains(it))
    });
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_however_they_are_written() {
        let source = "import numpy as np, os.path  # import no\r\n\
            # import never\n\
            from sklearn import (\n    svm,\n    tree as t,\n)\n\
            def f():\n\ttry: import torch; from . import board\n\
            from ..a.b \\\n import *\n\
            print('we import nothing')\n";
        let expected = "numpy os.path sklearn sklearn.svm sklearn.tree torch . .board ..a.b";
        assert_eq!(imported_names(source).join(" "), expected);
    }
}
