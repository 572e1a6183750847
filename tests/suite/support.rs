//! A scratch folder to work in, and ways to run the binary there.

#![allow(missing_docs, reason = "only the tests use it")]

use std::env;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const XADMIN: &str = env!("CARGO_BIN_EXE_xadmin");

/// Our `PATH`, led by a Python that has no packages. A shim such as pyenv's, or the packages that
/// happen to be installed, would take longer to start than most tests take to run.
pub static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let mut folders = vec![bare_python().join("bin")];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    env::join_paths(folders).unwrap()
});

/// Returns an empty virtual environment of this machine's Python, which is made once.
fn bare_python() -> PathBuf {
    let mut python = Command::new("python3");
    python.args(["-c", "import sys; print(sys.executable)"]);
    let executable = run(python, "").succeeds().stdout.trim().to_owned();
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let environment = kept.join(format!("venv{}", executable.replace('/', "-")));
    if !environment.exists() {
        fs::create_dir_all(kept).unwrap();
        let draft = TempDir::new_in(kept).unwrap();
        let mut venv = Command::new(executable);
        venv.args(["-m", "venv", "--without-pip"])
            .arg(draft.path().join("new"));
        run(venv, "").succeeds();
        // Another test's process may have got there first, which does as well.
        let _ = fs::rename(draft.path().join("new"), &environment);
    }
    environment
}

/// A path in the checkout.
pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A library that Cargo builds as an example.
pub fn example(name: &str) -> PathBuf {
    let library = Path::new(XADMIN).with_file_name(format!("examples/lib{name}.so"));
    // A plain `cargo test` has built it already, but one that names a test has not.
    if !library.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--example", name])
            .args((!cfg!(debug_assertions)).then_some("--release"));
        run(cargo, "").succeeds();
    }
    library
}

pub struct Folder(TempDir);

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    /// -1 after a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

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

    /// Makes any folders on the way.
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

    /// `xadmin ARGUMENTS`, to be run in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(XADMIN);
        command
            .args(arguments)
            .current_dir(self.path())
            .env_remove("XADMIN_PLUGINS")
            .env("PATH", &*PATH);
        command
    }

    pub fn xadmin(&self, arguments: &[&str]) -> Ran {
        run(self.command(arguments), "")
    }

    /// Writes `config.json`, and runs it with `flags`.
    pub fn play(&self, config: &Value, flags: &[&str]) -> Ran {
        self.write("config.json", format!("{config:#}"));
        self.xadmin(&[&["run", "config.json"], flags].concat())
    }
}

pub fn run(mut command: Command, stdin: impl AsRef<[u8]>) -> Ran {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let input = stdin.as_ref().to_vec();
    // It may refuse its input before it has read it all.
    let writer = thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let _ = writer.join();
    // Kernels before 6.12 add this note to every run.
    let stderr = String::from_utf8_lossy(&output.stderr);
    let stderr = stderr
        .split_inclusive('\n')
        .filter(|line| !line.contains("lacks Landlock's guard"));
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: stderr.collect(),
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Ran {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Ran {
        self.exits(0)
    }

    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Ran {
        assert!(
            self.stderr.contains(words),
            "{words:?} is not in:\n{}",
            self.stderr
        );
        self
    }

    /// The result of a run that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}

/// Players called `a`, `b`, … `z`, `a1`, … with these strategies.
pub fn players(strategies: &[&str]) -> Value {
    let player = |(index, strategy): (usize, &&str)| {
        let letter = char::from(b'a' + (index % 26) as u8);
        let lap = if index < 26 {
            String::new()
        } else {
            (index / 26).to_string()
        };
        json!({"name": format!("{letter}{lap}"), "strategy": strategy})
    };
    strategies.iter().enumerate().map(player).collect()
}

/// Waits for something that must happen. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A page, or its data, without the times of its moves. Nothing else in it differs from run to run.
pub fn without_times(text: &str) -> String {
    let is_of_a_time = |letter: char| letter.is_ascii_digit() || ",_w".contains(letter);
    let mut pieces = text.split("micros:");
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |kept, piece| {
        kept + piece.trim_start_matches(is_of_a_time)
    })
}
