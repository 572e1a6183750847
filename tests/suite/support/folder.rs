//! A scratch folder to work in, and ways to run the binary there.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{PATH, Ran, XADMIN, run};

/// A folder that is removed when the test ends. Every name is relative to it.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Folder {
        Folder::new()
    }
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::Builder::new().prefix("suite-").tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Writes a file, and makes any folders on the way.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.write(name, contents);
        fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        self.read(name).parse().unwrap()
    }

    /// Returns the events of a record.
    pub fn events(&self, record: &str) -> Vec<Value> {
        let text = self.read(record);
        text.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// Returns the games of a record.
    pub fn games(&self, record: &str) -> Vec<Value> {
        let events = self.events(record);
        events
            .iter()
            .filter_map(|event| event.get("game").cloned())
            .collect()
    }

    /// Returns the first lines of a file, as a run that was cut short would have left it.
    pub fn first_lines(&self, name: &str, count: usize) -> String {
        self.read(name).split_inclusive('\n').take(count).collect()
    }

    /// Compiles C source into a library.
    pub fn compile_library(&self, name: &str, source: &str) -> PathBuf {
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-x", "c", "-", "-o"])
            .arg(self.join(name));
        run(cc, source).succeeds();
        self.join(name)
    }

    /// Builds a C project of `xadmin new`, with no need of `make`.
    pub fn build_c(&self, project: &str) -> PathBuf {
        let library = self.join(&format!("{project}/lib{project}.so"));
        let mut shell = Command::new("sh");
        let script = r#"cc -shared -fPIC -Wall -Wextra -Werror -o "$0" *.c -lm"#;
        shell.args(["-c", script]).arg(&library);
        shell.current_dir(self.join(project));
        run(shell, "").succeeds();
        library
    }

    /// Returns the command `xadmin ARGUMENTS`, to be run in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(XADMIN);
        command
            .args(arguments)
            .current_dir(self.path())
            .env_remove("XADMIN_PLUGINS")
            .env("PATH", &*PATH);
        command
    }

    /// Runs `xadmin ARGUMENTS`.
    pub fn xadmin(&self, arguments: &[&str]) -> Ran {
        run(self.command(arguments), "")
    }

    /// Runs `xadmin WORDS`, for arguments that have no spaces in them.
    pub fn run(&self, words: &str) -> Ran {
        self.xadmin(&words.split_whitespace().collect::<Vec<_>>())
    }

    /// Writes `config.json`, and runs it with `flags`.
    pub fn play(&self, config: &Value, flags: &[&str]) -> Ran {
        self.write("config.json", format!("{config:#}"));
        self.xadmin(&[&["run", "config.json"], flags].concat())
    }
}
