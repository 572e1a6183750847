//! Which packages are installed for the interpreter.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::process::Secrets;

/// The parts that each of these packages loads only when they are first used, which would be in a
/// move of every game.
const LAZY_PARTS: [(&str, &[&str]); 2] = [
    ("numpy", &["numpy.random"]),
    ("scipy", &["numpy", "numpy.random", "scipy.stats"]),
];

/// The folders of the module path that packages are installed in.
pub struct Installed(Vec<PackageFolder>);

struct PackageFolder {
    folder: PathBuf,
    /// The modules at its top that are libraries, whose files' names say what they were built for.
    compiled: BTreeSet<String>,
}

impl Installed {
    pub fn on(module_path: &[PathBuf]) -> Installed {
        Installed(
            module_path
                .iter()
                .flat_map(|path| PackageFolder::at(path))
                .collect(),
        )
    }

    /// Returns the installed modules that these imports load, each with the packages above it. A
    /// folder that holds a secret is passed over, since a launcher must never import an entrant.
    pub fn among(&self, imports: &BTreeSet<String>, secrets: &Secrets) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for name in imports {
            names.extend(name.match_indices('.').map(|(at, _)| &name[..at]));
            names.insert(name);
        }
        for (package, parts) in LAZY_PARTS {
            if names.contains(package) {
                names.extend(parts);
            }
        }
        let sites = self.0.iter();
        let open: Vec<&PackageFolder> = sites
            .filter(|site| !secrets.lie_under(&site.folder))
            .collect();
        names.retain(|name| open.iter().any(|site| site.holds(name)));
        names.into_iter().map(str::to_owned).collect()
    }
}

impl PackageFolder {
    /// Returns `None` if packages are not installed in this folder.
    fn at(folder: &Path) -> Option<PackageFolder> {
        let entries = folder.read_dir().ok()?.flatten();
        let paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        let with_extension = |wanted: &'static str| {
            let paths = paths.iter();
            paths.filter(move |path| path.extension().is_some_and(|found| found == wanted))
        };
        let is_site_packages = folder.to_string_lossy().ends_with("-packages");
        if !is_site_packages && with_extension("dist-info").next().is_none() {
            return None;
        }
        let module = |file: &PathBuf| Some(file.file_prefix()?.to_str()?.to_owned());
        Some(PackageFolder {
            compiled: with_extension("so").filter_map(module).collect(),
            folder: folder.canonicalize().ok()?,
        })
    }

    fn holds(&self, module: &str) -> bool {
        let stem = self.folder.join(module.replace('.', "/"));
        self.compiled.contains(module)
            || stem.join("__init__.py").is_file()
            || stem.with_extension("py").is_file()
    }
}
