//! What compilers and package managers need in order to start in the sandbox, with no network.

use std::env;
use std::path::PathBuf;

use super::workspace::Workspace;
use crate::process::{Readable, Secrets, find_on_path};

/// Those on `PATH` can read the rest of their installations.
const TOOLS: &str = "cc gcc g++ clang make cmake go javac cargo mvn ant npm";
/// Debian keeps these outside the tools' installations.
const SETTINGS: [&str; 3] = ["/etc/debian_version", "/etc/maven", "/etc/ant.conf"];
/// The machine's own settings for pip and npm are passed over, since they may hold a password.
const OFFLINE: [(&str, &str); 10] = [
    ("PIP_CONFIG_FILE", "/dev/null"),
    ("PIP_NO_INDEX", "1"),
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
    ("PIP_BREAK_SYSTEM_PACKAGES", "1"),
    ("npm_config_globalconfig", "/dev/null"),
    ("npm_config_offline", "true"),
    ("npm_config_audit", "false"),
    ("npm_config_update_notifier", "false"),
    ("CARGO_NET_OFFLINE", "true"),
    ("GOTOOLCHAIN", "local"),
];

impl Workspace {
    /// Lets a child read the tools' files, and returns the variables that it is to have.
    pub fn equip(&self, readable: &mut Readable, secrets: &Secrets) -> Vec<(String, String)> {
        if self.policy().no_sandbox {
            return Vec::new();
        }
        for tool in TOOLS.split(' ').filter_map(find_on_path) {
            readable.add_installation(&tool, secrets);
            readable.add_installation(&tool.canonicalize().unwrap_or(tool), secrets);
        }
        for path in &SETTINGS {
            readable.add_tree(path.as_ref(), secrets);
        }
        let mut variables = OFFLINE
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .to_vec();
        if let Some(folder) = rustup_home() {
            readable.add_tree(&folder, secrets);
            variables.push((
                "RUSTUP_HOME".to_owned(),
                folder.to_string_lossy().into_owned(),
            ));
        }
        let chosen = &self.policy().allowance.environment;
        variables.retain(|(name, _)| chosen.iter().all(|(other, _)| other != name));
        variables
    }
}

/// Returns the folder of Rust's toolchains. A child has another home, and would not find it.
fn rustup_home() -> Option<PathBuf> {
    let usual = || Some(env::home_dir()?.join(".rustup"));
    let folder = env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(usual)?;
    folder.join("toolchains").is_dir().then_some(folder)
}
