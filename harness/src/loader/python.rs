//! The Python interpreter, and its launchers.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Value, json};
use wait_timeout::ChildExt;
use xadmin_game::{PythonCalls, Rulebook};

use super::Settings;
use super::imports::Imports;
use super::preload::Launchers;
use crate::error::{Blame, Error, Result};
use crate::game::{GAMES, Rules};
use crate::process::{
    Program, Readable, Runtime, Secrets, Supervisor, find_for_child, is_personal,
};
use crate::{bundled, text};

pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/python");

/// Runs on any Python. It drops the working directory, which may hold entrants, before importing.
const PROBE: &str = "import sys, os
here = os.getcwd()
sys.path[:] = [p for p in sys.path if os.path.realpath(p) != here]
import json
print(json.dumps({'version': sys.version_info[:2], 'executable': sys.executable, 'path': sys.path,
                  'prefixes': [sys.prefix, getattr(sys, 'base_prefix', sys.prefix)]}))";
const PROBE_LIMIT: Duration = Duration::from_secs(60);

/// What lies behind `--python`, which may be a shim or a venv's link.
#[derive(Debug, Deserialize)]
pub struct Interpreter {
    version: (u32, u32),
    pub executable: PathBuf,
    path: Vec<PathBuf>,
    prefixes: Vec<PathBuf>,
    /// Where the host's own modules are written out.
    #[serde(skip)]
    host: PathBuf,
    #[serde(skip)]
    launchers: OnceLock<Launchers>,
}

impl Interpreter {
    pub fn find(settings: &Settings, private_folder: &Path) -> Result<Interpreter> {
        let name = settings.python.as_deref().unwrap_or("python3".as_ref());
        let find = |name: &Path| find_for_child(name, !settings.no_sandbox);
        let program = find(name).or_else(|| find(&name.join("bin/python")));
        let program = program.ok_or_else(|| {
            Error::machine(format!(
                "a Python strategy needs an interpreter, and {} was not found; name one with --python or XADMIN_PYTHON",
                name.display()
            ))
        })?;
        let doing = format!("cannot use {} as Python", program.display());
        let mut interpreter = probe(&program, settings).blame_machine(&doing)?;
        if let (major, minor) = interpreter.version
            && (major, minor) < (3, 8)
        {
            return Err(Error::machine(format!(
                "{doing}: it is {major}.{minor}, and 3.8 or later is needed"
            )));
        }
        interpreter.host = private_folder.join("python");
        bundled::unpack(&bundled::files_of(&HOST), &interpreter.host)
            .blame_machine(format_args!("cannot write {}", interpreter.host.display()))?;
        Ok(interpreter)
    }

    pub fn add_readable(&self, readable: &mut Readable, secrets: &Secrets) {
        let libraries = self
            .prefixes
            .iter()
            .flat_map(|it| ["lib", "lib64", "share"].map(|part| it.join(part)));
        for path in libraries
            .chain(self.path.iter().cloned())
            .chain([self.host.clone()])
        {
            if !is_personal(&path) && !path.ends_with(".local/share") {
                readable.add_tree(&path, secrets);
            }
        }
    }

    /// Starts the launcher for a script. It imports from no folder that holds an entrant.
    pub fn runtime(
        &self,
        imports: &Imports,
        secrets: &Secrets,
        supervisor: &Supervisor,
    ) -> Result<Runtime> {
        let helpers = bundled::files_of(&HOST)
            .into_iter()
            .filter_map(|(file, _)| {
                let module = file.strip_prefix("xadmin").ok()?.file_stem()?.to_str()?;
                crate::game::rulebook(module).map(|_| format!("xadmin.{module}"))
            });
        let path = self.path.iter().filter(|it| !secrets.lie_in(it));
        let plain = self.launcher("python", path.collect(), helpers.collect());
        supervisor.warm_up(&plain)?;
        let launchers = self.launchers.get_or_init(|| Launchers::new(&self.path));
        Ok(launchers.choose(plain, imports, secrets, supervisor))
    }

    /// A game is loaded before its entrants are known, so the folders that may hold them come last.
    pub fn game_runtime(&self) -> Runtime {
        let mut path = Vec::from_iter(&self.path);
        path.sort_by_key(|folder| !self.prefixes.iter().any(|it| folder.starts_with(it)));
        self.launcher("game", path, Vec::new())
    }

    fn launcher(&self, name: &'static str, path: Vec<&PathBuf>, preload: Vec<String>) -> Runtime {
        let path = Vec::from_iter(path.iter().map(|it| it.to_string_lossy()));
        let mut program = Program::new(&self.executable);
        // Isolated from PYTHONPATH and the user's site folder, which `path` brings back, filtered.
        program.arguments = ["-B", "-u", "-s", "-X", "utf8"].map(OsString::from).into();
        program.arguments.push(self.host.join("main.py").into());
        program
            .arguments
            .push(json!({"path": path, "modules": preload}).to_string().into());
        program.environment = vec![("PYTHONPATH".to_owned(), String::new())];
        let program = Arc::new(program);
        Runtime::Hosted { name, program }
    }
}

/// How a game's calls reach a Python player, for `xadmin_host/player.py`.
pub fn calls(rules: &Rules) -> Value {
    let PythonCalls {
        informing,
        one_list,
        tuples,
        ..
    } = rules
        .rulebook()
        .map(Rulebook::python_calls)
        .unwrap_or_default();
    let mut informing = Vec::from_iter(informing.iter().map(|&name| name.to_owned()));
    informing.extend(
        rules
            .description()
            .iter()
            .flat_map(|it| it.informing.clone()),
    );
    let framing = rules
        .opening_call()
        .into_iter()
        .chain(rules.closing_call(true));
    informing.extend(framing.map(|call| call.name().to_owned()));
    // A plugin's players have no mark of their own, and may happen to have another game's.
    let suspects = GAMES.iter().filter(|_| rules.rulebook().is_some());
    let telltales = suspects.filter_map(|game| {
        let (method, arguments) = game.python_calls().telltale?;
        Some(json!([game.name(), method, arguments]))
    });
    json!({
        "informing": informing,
        "one_list": one_list,
        "tuples": tuples,
        "telltales": Value::from_iter(telltales),
    })
}

fn probe(program: &Path, settings: &Settings) -> Result<Interpreter, Box<dyn std::error::Error>> {
    // A file, unlike a pipe, cannot fill up while we wait.
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new(program);
    command
        .args(["-c", PROBE])
        .envs(settings.allowance.environment.clone())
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
    let answer = printed
        .lines()
        .find_map(|line| serde_json::from_str(line).ok());
    answer.ok_or_else(|| format!("it printed {:?}", text::clip(printed.trim(), 300)).into())
}
