//! The environment that other people's code sees.

use std::env;
use std::path::Path;
use std::process::Command;

/// All that a sandboxed process learns of ours: where its tools and libraries are.
const INHERITED: [&str; 5] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "PYENV_VERSION",
    "TZ",
];
/// The variables that are always set: so that runs repeat, and because the clock charges for every
/// thread.
const FIXED: [(&str, &str); 4] = [
    ("PYTHONHASHSEED", "0"),
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
];

pub type Variables = Vec<(String, String)>;

/// Sets the variables that every child inherits from the warden. The user's `chosen` variables win.
pub fn set_common(warden: &mut Command, sandboxed: bool, chosen: &Variables) {
    if sandboxed {
        let inherited = INHERITED.map(|name| Some((name, env::var_os(name)?)));
        warden.env_clear().env("LANG", "C.UTF-8");
        warden.envs(inherited.into_iter().flatten());
    }
    warden.envs(FIXED).envs(chosen.iter().cloned());
}

/// Returns what one sandboxed child adds to that.
pub fn own(scratch: &Path, memory_mb: u64, may_fork: bool, chosen: &Variables) -> Variables {
    let folder = scratch.display();
    let chosen = |name: &str| {
        chosen
            .iter()
            .rfind(|variable| variable.0 == name)
            .map(|variable| &variable.1)
    };
    let mut own = vec![("HOME", folder.to_string()), ("TMPDIR", folder.to_string())];
    // These runtimes go by the machine's memory, and would let garbage grow past the cap.
    let half = memory_mb / 2;
    let most = memory_mb / 4 * 3;
    own.extend(may_fork.then(|| ("GOMEMLIMIT", format!("{most}MiB"))));
    own.retain(|(name, _)| chosen(name).is_none());
    if may_fork {
        // Unlike -Xmx, this gives way to the program's own -Xms. A JVM also ignores TMPDIR and
        // HOME.
        let java = format!(
            "-XX:ErgoHeapSizeLimit={half}m -XX:MaxRAMPercentage=50 -XX:-UsePerfData \
             \"-Djava.io.tmpdir={folder}\" \"-Duser.home={folder}\""
        );
        let node = format!("--max-old-space-size={most}");
        for (name, ours) in [("JAVA_TOOL_OPTIONS", java), ("NODE_OPTIONS", node)] {
            let theirs = chosen(name).map_or(String::new(), |theirs| format!(" {theirs}"));
            own.push((name, ours + &theirs));
        }
    }
    let owned = |(name, value): (&str, String)| (name.to_owned(), value);
    own.into_iter().map(owned).collect()
}
