//! The programs and libraries that the tests run.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::run;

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

/// Returns a library that Cargo builds as an example, without its symbols. Each run copies, hashes
/// and searches a library, and the symbols would be most of that work.
pub fn example(name: &str) -> Vec<u8> {
    let library = Path::new(XADMIN).with_file_name(format!("examples/lib{name}.so"));
    // A plain `cargo test` has built it already, but one that names a test has not.
    if !library.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--example", name])
            .args((!cfg!(debug_assertions)).then_some("--release"));
        run(cargo, "").succeeds();
    }
    let folder = TempDir::new().unwrap();
    let stripped = folder.path().join("stripped.so");
    let mut strip = Command::new("strip");
    strip.arg(library).arg("-o").arg(&stripped);
    run(strip, "").succeeds();
    fs::read(stripped).unwrap()
}
