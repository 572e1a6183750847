//! The user's Python interpreter, and the launcher that runs the host in it.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use wait_timeout::ChildExt;

use crate::error::{Blame, Error, Result};
use crate::game::GAMES;
use crate::process::{
    Allowance, Program, Readable, Runtime, Secrets, Supervisor, find_for_child, is_personal,
};
use crate::{bundled, text};

pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/python");

/// The script that asks an interpreter about itself. It runs on any Python, and writes its facts
/// between NULs. It imports nothing that is not loaded already, since the working directory may
/// hold entrants, and `json` alone would double its time.
const PROBE: &str = "import sys, os
facts = [str(part) for part in sys.version_info[:2]] + [sys.version, sys.executable]
facts += [sys.prefix, getattr(sys, 'base_prefix', sys.prefix)]
facts += [p for p in sys.path if os.path.realpath(p) != os.getcwd()]
os.write(1, getattr(os, 'fsencode', str)('\\0'.join([''] + facts + [''])))";
const PROBE_LIMIT: Duration = Duration::from_secs(60);

/// What lies behind `--python`, which may be a shim or a venv's link.
#[derive(Debug)]
pub struct Interpreter {
    version: (u32, u32),
    /// `sys.version`, which tells one build from another.
    pub(super) build: String,
    pub executable: PathBuf,
    /// The module path.
    pub path: Vec<PathBuf>,
    prefixes: Vec<PathBuf>,
    /// Where the host's own modules are written out.
    host: PathBuf,
}

impl Interpreter {
    /// Finds the interpreter or venv of this name, or else `python3`, and writes out the host.
    pub fn find(
        name: Option<&Path>,
        allowance: &Allowance,
        supervisor: &Supervisor,
    ) -> Result<Interpreter> {
        let name = name.unwrap_or("python3".as_ref());
        let find = |name: &Path| find_for_child(name, supervisor.is_sandboxed());
        let program = find(name).or_else(|| find(&name.join("bin/python")));
        let program = program.ok_or_else(|| {
            Error::machine(format!(
                "a Python strategy needs an interpreter, and {} was not found; name one with --python or XADMIN_PYTHON",
                name.display()
            ))
        })?;
        let doing = format!("cannot use {} as Python", program.display());
        let mut interpreter = probe(&program, allowance).blame_machine(&doing)?;
        if let (major, minor) = interpreter.version
            && (major, minor) < (3, 8)
        {
            return Err(Error::machine(format!(
                "{doing}: it is {major}.{minor}, and 3.8 or later is needed"
            )));
        }
        interpreter.host = supervisor.folder().join("python");
        bundled::unpack(&bundled::files_of(&HOST), &interpreter.host)
            .blame_machine(format_args!("cannot write {}", interpreter.host.display()))?;
        Ok(interpreter)
    }

    /// Lets a child read its packages, the host, and the interpreter, which `multiprocessing` runs
    /// again.
    pub fn add_readable(&self, readable: &mut Readable, secrets: &Secrets) {
        readable.add_installation(&self.executable, secrets);
        let libraries = self
            .prefixes
            .iter()
            .flat_map(|prefix| ["lib", "lib64", "share"].map(|part| prefix.join(part)));
        for path in libraries
            .chain(self.path.iter().cloned())
            .chain([self.host.clone()])
        {
            if !is_personal(&path) && !path.ends_with(".local/share") {
                readable.add_tree(&path, secrets);
            }
        }
    }

    /// Returns the folder that has `python3` and `pip` of its installation, outside any venv.
    pub fn programs(&self) -> PathBuf {
        self.prefixes
            .last()
            .cloned()
            .unwrap_or_default()
            .join("bin")
    }

    /// Returns the folder in which `pip install --user` puts packages for a user with this `home`.
    pub fn user_packages(&self, home: &Path) -> PathBuf {
        let (major, minor) = self.version;
        home.join(format!(".local/lib/python{major}.{minor}/site-packages"))
    }

    /// Returns the module path of a player, which imports from no folder that holds an entrant.
    pub fn player_path(&self, secrets: &Secrets) -> Vec<String> {
        let open = self.path.iter().filter(|folder| !secrets.lie_in(folder));
        open.map(|folder| folder.to_string_lossy().into()).collect()
    }

    /// Returns the module path of a game. It is loaded before its entrants are known, so the
    /// folders that may hold them come last.
    pub fn game_path(&self) -> Vec<String> {
        let mut folders = self.path.clone();
        let is_own = |folder: &PathBuf| self.prefixes.iter().any(|top| folder.starts_with(top));
        folders.sort_by_key(|folder| !is_own(folder));
        let folders = folders.iter();
        folders.map(|path| path.to_string_lossy().into()).collect()
    }

    /// Returns the launcher from which all others are forked. It holds the host and no package.
    pub fn launcher(&self) -> Runtime {
        let mut program = Program::new(&self.executable);
        // This hides PYTHONPATH and the user's site folder, which each task brings back, filtered.
        program.environment = vec![("PYTHONPATH".to_owned(), String::new())];
        program.arguments = ["-B", "-u", "-s", "-X", "utf8"].map(OsString::from).into();
        program.arguments.push(self.host.join("main.py").into());
        for game in GAMES {
            if HOST.contains(format!("xadmin/{}.py", game.name())) {
                let helper = format!("xadmin.{}", game.name());
                program.arguments.push(helper.into());
            }
        }
        Runtime::Hosted {
            name: "python",
            program: Arc::new(program),
        }
    }
}

fn probe(program: &Path, allowance: &Allowance) -> Result<Interpreter, Box<dyn std::error::Error>> {
    // A file, unlike a pipe, cannot fill up while we wait.
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new(program);
    command
        .args(["-c", PROBE])
        .envs(allowance.environment.clone())
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?);
    let mut child = command.spawn()?;
    if child.wait_timeout(PROBE_LIMIT)?.is_none() {
        child.kill()?;
        child.wait()?;
        return Err("it did not answer".into());
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(1 << 20).read_to_end(&mut bytes)?;
    let printed = String::from_utf8_lossy(&bytes);
    let answer = read_answer(&printed);
    answer.ok_or_else(|| format!("it printed {:?}", text::clip(printed.trim(), 300)).into())
}

/// Reads the facts of [`PROBE`]. A shim or a package may have printed more, before and after them.
fn read_answer(printed: &str) -> Option<Interpreter> {
    let facts: Vec<&str> = printed.split('\0').collect();
    let [
        _,
        major,
        minor,
        build,
        executable,
        prefix,
        base_prefix,
        path @ ..,
        _,
    ] = &facts[..]
    else {
        return None;
    };
    Some(Interpreter {
        version: (major.parse().ok()?, minor.parse().ok()?),
        build: (*build).to_owned(),
        executable: executable.into(),
        path: path.iter().map(PathBuf::from).collect(),
        prefixes: vec![prefix.into(), base_prefix.into()],
        host: PathBuf::new(),
    })
}
