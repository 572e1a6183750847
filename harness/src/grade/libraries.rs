//! Where the user keeps libraries outside any installation. A program that runs in their shell
//! would find these, so a graded one must too.

use std::env;
use std::path::{Path, PathBuf};

use crate::process;

/// The variables that tell languages where libraries are. Each is a list of paths.
const LISTS: &str = "PYTHONPATH NODE_PATH CLASSPATH RUBYLIB GEM_HOME GEM_PATH PERL5LIB PLTCOLLECTS";
const PYTHON_BASE: &str = "PYTHONUSERBASE";

/// A variable for a program, and the paths that it must then be able to read.
pub struct Libraries {
    pub variable: (String, String),
    pub paths: Vec<PathBuf>,
}

/// Returns each list that is set in our own environment. Its relative paths lead from `start`.
pub fn listed(start: &Path) -> Vec<Libraries> {
    let read = |name: &str| {
        let list = env::var(name).ok()?;
        let paths = env::split_paths(&list)
            .map(|path| {
                start.join(
                    path.parent()
                        .filter(|_| path.ends_with("*"))
                        .unwrap_or(&path),
                )
            })
            .flat_map(|path| path.canonicalize())
            .filter(|path| !process::is_personal(path))
            .collect();
        Some(Libraries {
            variable: (name.to_owned(), list),
            paths,
        })
    };
    LISTS.split_whitespace().filter_map(read).collect()
}

/// Returns what the user has installed with `pip install --user`, if anything.
pub fn users_packages() -> Option<Libraries> {
    let usual = || Some(env::home_dir()?.join(".local"));
    let base = env::var_os(PYTHON_BASE).map(PathBuf::from).or_else(usual)?;
    let versions = base.join("lib").read_dir().ok()?.flatten();
    let sites = versions.map(|version| version.path().join("site-packages"));
    let paths: Vec<_> = sites.filter(|site| site.is_dir()).collect();
    let variable = (PYTHON_BASE.to_owned(), base.to_str()?.to_owned());
    (!paths.is_empty()).then_some(Libraries { variable, paths })
}
