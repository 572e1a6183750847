//! Python's launchers, one for each set of installed and kit modules that entrants import. Each is
//! forked from the launcher that has most of its set, so that a package is seldom imported twice.
//! No launcher holds more than its set, so nothing that a rival imports can change how one plays.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;

use super::held::paths_in;
use super::imports::Imports;
use crate::process::{Runtime, Secrets, Supervisor};
use crate::sync::lock;

type Modules = BTreeSet<String>;

/// Past this, an entrant gets the nearest launcher that there is.
const MAX_LAUNCHERS: usize = 64;
/// The parts of the standard library that strategies often use. They go in groups, or else nearly
/// every entrant would have a set of its own. The second group adds work to every fork.
const STANDARD: [&str; 2] = [
    "argparse bisect copy csv dataclasses datetime decimal fractions hashlib heapq inspect pathlib \
     pickle pprint statistics string",
    "logging queue threading",
];
/// NumPy would import `random` only when it is first used, and so in every game.
const NUMPY: [&str; 2] = ["numpy", "numpy.random"];
const SCIPY: [&str; 4] = ["numpy", "numpy.random", "scipy", "scipy.stats"];

#[derive(Debug)]
pub struct Launchers {
    /// The folders of the module path that packages are installed in.
    folders: Vec<Installation>,
    /// A launcher is `None` if its modules cannot be shared.
    by_modules: Mutex<BTreeMap<Modules, Arc<OnceLock<Option<Runtime>>>>>,
}

#[derive(Debug)]
struct Installation {
    folder: PathBuf,
    /// The modules at its top that are libraries, whose files' names say what they were built for.
    compiled: Modules,
}

impl Launchers {
    pub fn new(module_path: &[PathBuf]) -> Launchers {
        let has_packages = |folder: &&PathBuf| {
            folder.to_string_lossy().ends_with("-packages")
                || paths_in(folder).any(|it| it.extension().is_some_and(|it| it == "dist-info"))
        };
        let folders = module_path.iter().filter(has_packages);
        Launchers {
            folders: folders.filter_map(|it| Installation::at(it)).collect(),
            by_modules: Mutex::default(),
        }
    }

    /// Starts the best launcher for a script, if that is not `plain`.
    pub fn choose(
        &self,
        plain: Runtime,
        imports: &Imports,
        secrets: &Secrets,
        supervisor: &Supervisor,
    ) -> Runtime {
        let mut outside = self.installed(imports, secrets);
        let has_packages = !outside.is_empty();
        for group in STANDARD.map(str::split_whitespace) {
            if has_packages || group.clone().any(|it| imports.foreign.contains(it)) {
                outside.extend(group.map(str::to_owned));
            }
        }
        // Entrants that use different parts of the same packages share the packages.
        let packages = Modules::from_iter(outside.iter().filter(|it| !it.contains('.')).cloned());
        let all = &outside | &imports.shared_kit;
        for modules in [&packages, &outside, &all] {
            if !modules.is_empty() {
                self.start(modules, &plain, supervisor);
            }
        }
        self.nearest(&all).unwrap_or(plain)
    }

    /// The installed modules among those imported, each with the packages above it.
    fn installed(&self, imports: &Imports, secrets: &Secrets) -> Modules {
        // A launcher must never import an entrant.
        let folders = Vec::from_iter(
            self.folders
                .iter()
                .filter(|it| !secrets.lie_under(&it.folder)),
        );
        let mut names = BTreeSet::new();
        for name in imports.foreign.iter().filter(|_| !imports.uses_environment) {
            names.extend(name.match_indices('.').map(|(at, _)| &name[..at]));
            names.insert(name);
        }
        if imports.names_scipy {
            names.extend(SCIPY);
        } else if imports.foreign.iter().any(|it| it.starts_with(NUMPY[0])) {
            names.extend(NUMPY);
        }
        let is_installed = |name: &&str| folders.iter().any(|it| it.holds(name));
        (names.into_iter().filter(is_installed).map(str::to_owned)).collect()
    }

    fn start(&self, modules: &Modules, plain: &Runtime, supervisor: &Supervisor) {
        let mut all = lock(&self.by_modules);
        if all.len() < MAX_LAUNCHERS || all.contains_key(modules) {
            let launcher = all.entry(modules.clone()).or_default().clone();
            // Other entrants need not wait for these imports.
            drop(all);
            launcher.get_or_init(|| {
                let runtime = Runtime::Extended {
                    parent: Arc::new(self.nearest(modules).unwrap_or(plain.clone())),
                    task: json!({"preload": modules}).to_string().into(),
                };
                supervisor.warm_up(&runtime).is_ok().then_some(runtime)
            });
        }
    }

    /// The running launcher that has most of these modules, and no others.
    fn nearest(&self, modules: &Modules) -> Option<Runtime> {
        let all = lock(&self.by_modules);
        let subsets = all.iter().filter(|(set, _)| set.is_subset(modules));
        let running = subsets.filter_map(|(set, it)| Some((set.len(), it.get()?.as_ref()?)));
        Some(running.max_by_key(|it| it.0)?.1.clone())
    }
}

impl Installation {
    fn at(folder: &Path) -> Option<Installation> {
        let libraries = paths_in(folder).filter(|it| it.extension().is_some_and(|it| it == "so"));
        let module = |file: PathBuf| Some(file.file_prefix()?.to_str()?.to_owned());
        Some(Installation {
            compiled: libraries.filter_map(module).collect(),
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
