//! Follows a Python script's `import` statements through its own modules, without running any.
//! Only speed depends on this: what is missed here is compiled or imported by the player itself.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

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
    /// Whether it may set a variable that a package reads as it is imported.
    pub uses_environment: bool,
    /// SciPy is imported before the seed for a script that names it itself. Its moves depend on that.
    pub names_scipy: bool,
}

impl Imports {
    /// `folders` are where the script's own modules lie.
    pub fn of(source: &str, folders: &[&Path], readable: &Readable) -> Imports {
        let (mut imports, mut bytes) = (Imports::default(), 0);
        imports.names_scipy =
            (source.lines()).any(|it| it.contains("import") && it.contains("scipy"));
        let mut unread = vec![(source.to_owned(), None::<PathBuf>)];
        while let Some((source, file)) = unread.pop() {
            imports.uses_environment |= ["os.environ", "putenv", "import environ"]
                .iter()
                .any(|it| source.contains(it));
            for name in imported_names(&source).into_iter().take(MAX_NAMES_IN_FILE) {
                let absolute = name.trim_start_matches('.');
                let own = match name.len() - absolute.len() {
                    0 => find(absolute, folders.iter().copied(), readable),
                    up => {
                        let package = file.as_deref().and_then(|it| it.ancestors().nth(up));
                        find(absolute, package.into_iter(), readable)
                    }
                };
                if own.is_empty() && absolute == name {
                    imports.foreign.insert(name);
                }
                for helper in own {
                    if bytes < MAX_HELPER_BYTES
                        && imports.helpers.len() < MAX_HELPERS
                        && imports.helpers.insert(helper.clone())
                    {
                        let source = read(&helper).unwrap_or_default();
                        bytes += source.len();
                        unread.push((source, Some(helper)));
                    }
                }
            }
        }
        imports
    }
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
