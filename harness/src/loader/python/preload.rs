//! Python's launchers, one for each set of installed and kit modules that entrants import. Each is
//! forked from the launcher that has most of its set, so that a package is seldom imported twice.
//! No launcher holds more than its set, so nothing that a rival imports can change how one plays.
//!
//! What a launcher holds counts against no limit of its children. So a player that must import
//! some of its modules itself is given the memory and the time that those were measured to take.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::imports::Imports;
use crate::error::Result;
use crate::process::{MAX_REPLY_BYTES, Permissions, Readable, Runtime, Stop, Supervisor};
use crate::sync::lock;

pub type Modules = BTreeSet<String>;

/// The most launchers that are started. Past this, an entrant gets the nearest that there is.
const MAX_LAUNCHERS: usize = 64;
/// The parts of the standard library that strategies often use. They go in groups, or else nearly
/// every entrant would have a set of its own. The second group adds work to every fork.
const STANDARD: [&str; 2] = [
    "argparse bisect copy csv dataclasses datetime decimal fractions hashlib heapq inspect pathlib \
     pickle pprint statistics string",
    "logging queue threading",
];
/// The packages whose results no variable changes, so that a player which sets one still shares
/// them.
const ALWAYS_SHARED: [&str; 2] = ["numpy", "scipy"];
/// How long a trial of some imports may take. Modules that take longer are left to their player's
/// own limits.
const TRIAL_LIMIT: Duration = Duration::from_secs(30);
const TRIAL_MEMORY_MB: u64 = 8192;

/// The launchers that have been started, by the modules that each holds.
pub struct PackageLaunchers {
    supervisor: Arc<Supervisor>,
    plain: Runtime,
    /// A launcher is `None` if its modules cannot be shared.
    by_modules: Mutex<BTreeMap<Modules, Arc<OnceLock<Option<Runtime>>>>>,
    /// By the modules that a launcher holds, and those that were imported after them.
    trials: Mutex<BTreeMap<(Modules, Modules), ImportCost>>,
}

/// The launcher for one script, and what makes up for the modules that it lacks.
pub struct LauncherChoice {
    pub runtime: Runtime,
    /// What each child imports before it is given the script, just as a launcher would have.
    pub early: Modules,
    pub extra_mb: u64,
    pub extra_load_seconds: f64,
}

/// What it took to import some modules.
#[derive(Clone, Copy, Default, Deserialize)]
struct ImportCost {
    megabytes: u64,
    seconds: f64,
    is_shareable: bool,
}

impl PackageLaunchers {
    pub fn new(supervisor: Arc<Supervisor>, plain: Runtime) -> PackageLaunchers {
        PackageLaunchers {
            supervisor,
            plain,
            by_modules: Mutex::default(),
            trials: Mutex::default(),
        }
    }

    /// Starts the best launcher for a script that has these imports, of which some are `installed`.
    pub fn choose(
        &self,
        imports: &Imports,
        installed: &Modules,
        module_path: &[String],
        readable: &Readable,
    ) -> Result<LauncherChoice> {
        let needed = installed | &imports.kit_modules;
        let stages = stages(imports, installed);
        for modules in stages.iter().filter(|modules| !modules.is_empty()) {
            self.start(modules, module_path);
        }
        let [.., wanted] = &stages;
        let (held, runtime) = self.nearest(wanted);
        let try_out =
            |modules: &Modules| self.trial(&runtime, &held, modules, module_path, readable);

        let lacking = try_out(&(&needed - &held))?;
        let mut early = &(&needed & wanted) - &held;
        if !try_out(&early)?.is_shareable {
            early.clear();
        }
        Ok(LauncherChoice {
            runtime,
            early,
            extra_mb: lacking.megabytes,
            // This is twice the measured time, since imports vary in speed, rounded down to 0.1 s.
            extra_load_seconds: (20.0 * lacking.seconds).floor() / 10.0,
        })
    }

    fn start(&self, modules: &Modules, module_path: &[String]) {
        let mut all = lock(&self.by_modules);
        if all.len() >= MAX_LAUNCHERS && !all.contains_key(modules) {
            return;
        }
        let launcher = all.entry(modules.clone()).or_default().clone();
        // Other entrants need not wait for these imports.
        drop(all);
        launcher.get_or_init(|| {
            let task = json!({"job": "extend", "modules": modules, "module_path": module_path});
            let runtime = Runtime::Extended {
                parent: Arc::new(self.nearest(modules).1),
                task: task.to_string().into(),
            };
            self.supervisor.warm_up(&runtime).is_ok().then_some(runtime)
        });
    }

    /// Returns the running launcher that has most of these modules and no others, with those that
    /// it has.
    fn nearest(&self, modules: &Modules) -> (Modules, Runtime) {
        let all = lock(&self.by_modules);
        let nearest = all
            .iter()
            .filter(|(held, _)| held.is_subset(modules))
            .filter_map(|(held, launcher)| Some((held, launcher.get()?.as_ref()?)))
            .max_by_key(|(held, _)| held.len());
        match nearest {
            Some((held, runtime)) => (held.clone(), runtime.clone()),
            None => (Modules::new(), self.plain.clone()),
        }
    }

    /// Imports `modules` in a child of the launcher that has those that are `held`. No entrant's
    /// code runs there, so no player has a say in its own limits.
    fn trial(
        &self,
        runtime: &Runtime,
        held: &Modules,
        modules: &Modules,
        module_path: &[String],
        readable: &Readable,
    ) -> Result<ImportCost> {
        if modules.is_empty() {
            return Ok(ImportCost::default());
        }
        let key = (held.clone(), modules.clone());
        if let Some(trial) = lock(&self.trials).get(&key) {
            return Ok(*trial);
        }
        let permissions = Permissions {
            readable,
            memory_mb: TRIAL_MEMORY_MB,
            may_fork: true,
            is_game: false,
            is_build: false,
            home: None,
        };
        let task = json!({"job": "trial", "modules": modules, "module_path": module_path});
        let task = task.to_string();
        let mut child = self.supervisor.spawn(runtime, &permissions, &task, None)?;
        let trial = match child.receive(TRIAL_LIMIT, MAX_REPLY_BYTES) {
            Ok(reply) => ImportCost::deserialize(reply).unwrap_or_default(),
            Err(Stop::Machine(error)) => return Err(error),
            Err(_) => ImportCost::default(),
        };
        lock(&self.trials).insert(key, trial);
        Ok(trial)
    }
}

/// Returns the sets of modules for which a script wants launchers. Each holds the one before it.
fn stages(imports: &Imports, installed: &Modules) -> [Modules; 3] {
    let mut outside = installed.clone();
    if imports.changes_environment {
        outside.retain(|name| ALWAYS_SHARED.contains(&name.split('.').next().unwrap_or(name)));
    }
    let has_packages = !outside.is_empty();
    for group in STANDARD.map(str::split_whitespace) {
        if has_packages || group.clone().any(|name| imports.foreign.contains(name)) {
            outside.extend(group.map(str::to_owned));
        }
    }
    // Entrants that use different parts of the same packages share the packages.
    let mut packages = outside.clone();
    packages.retain(|name| !name.contains('.'));
    let mut all = outside.clone();
    if !imports.kit_varies {
        all.extend(imports.kit_modules.iter().cloned());
    }
    [packages, outside, all]
}
