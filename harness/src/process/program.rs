//! What a child of the native launcher is told to do.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use nix::unistd::{AccessFlags, access};
use serde::{Deserialize, Serialize};
use xadmin_game::FaultKind;

use super::wire::Wire;

/// What a child of the native launcher becomes.
#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    /// Host the library at this path, in this folder if it has one of its own.
    Library {
        path: OsString,
        folder: Option<OsString>,
        debug: bool,
    },
    /// Host the library in the attached file.
    AttachedLibrary,
    /// Become a program whose standard input and output are the calls and replies.
    Become(Program),
    /// Become another runtime's launcher, with the attached socket as standard input.
    Launch(Program),
    /// Run a program to its end, and report on the attached socket.
    Keep { program: Program, limit: Duration },
}

/// An executable, with its arguments and its surroundings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Added to the launcher's environment.
    pub environment: Vec<(String, String)>,
    /// Where it starts. By default, its scratch folder, or ours when there is no sandbox.
    pub folder: Option<OsString>,
}

impl Program {
    pub fn new(path: impl Into<OsString>) -> Program {
        Program {
            path: path.into(),
            ..Program::default()
        }
    }

    pub(super) fn command(&self, wire: &Wire) -> io::Result<Command> {
        let (calls, replies) = wire.pipes()?;
        let mut command = self.starter()?;
        command
            .args(&self.arguments)
            .envs(self.environment.clone())
            .stdin(calls)
            .stdout(replies);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }

    /// Returns the command that starts it. A `#!` line with a Windows line ending is read here,
    /// since the kernel would take that ending for part of the interpreter's name.
    fn starter(&self) -> io::Result<Command> {
        let line = shebang(self.path.as_ref()).filter(|line| line.ends_with('\r'));
        let Some(line) = line.as_deref().map(str::trim) else {
            return Ok(Command::new(&self.path));
        };
        if line.split_whitespace().any(|word| word.ends_with("sh")) {
            return Err(io::Error::other(
                "it has Windows line endings (CRLF), which a shell cannot read; save it with LF",
            ));
        }
        let (interpreter, argument) = line.split_once([' ', '\t']).unzip();
        let mut command = Command::new(interpreter.unwrap_or(line));
        command.args(argument.map(str::trim)).arg(&self.path);
        Ok(command)
    }

    pub(super) fn replace_this_process(
        &self,
        mut wire: Wire,
        stdin: Option<OwnedFd>,
    ) -> io::Result<()> {
        let cause = match (self.command(&wire), stdin) {
            (Ok(mut command), Some(stdin)) => command.stdin(stdin).exec(),
            (Ok(mut command), None) => command.exec(),
            (Err(cause), _) => cause,
        };
        wire.write_fault(FaultKind::Load, &self.explain(&cause))
    }

    /// Returns why it would not start. "Not found" for a file that exists is about its `#!` line.
    pub(super) fn explain(&self, cause: &io::Error) -> String {
        let path = Path::new(&self.path);
        let name = path.file_name().unwrap_or(&self.path).display();
        let line = shebang(path).unwrap_or_default();
        match (cause.kind(), line.split_whitespace().next()) {
            (io::ErrorKind::NotFound, Some(interpreter)) => format!(
                "cannot start {name}: the interpreter on its #! line is missing: {interpreter}"
            ),
            (io::ErrorKind::PermissionDenied, Some(interpreter)) => {
                format!("cannot start {name} with {interpreter}: {cause}")
            }
            _ => format!("cannot start {name}: {cause}"),
        }
    }
}

/// Returns the rest of the first line, if the file starts with `#!`.
pub(super) fn shebang(program: &Path) -> Option<String> {
    let mut start = Vec::new();
    let file = File::open(program).ok()?;
    file.take(256).read_to_end(&mut start).ok()?;
    let line = start
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b'\n')
        .next()?;
    Some(String::from_utf8_lossy(line).into_owned())
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}

/// Returns the executable that a shell would run for `name`, as an absolute path with its links
/// kept.
pub fn find_on_path(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    executables(name.as_ref()).into_iter().next()
}

/// Returns every executable that `name` could mean, in the order in which a shell tries them.
pub(super) fn executables(name: &OsStr) -> Vec<PathBuf> {
    let places = match (name.as_encoded_bytes().contains(&b'/'), env::var_os("PATH")) {
        (true, _) => vec![name.into()],
        (false, Some(all)) => env::split_paths(&all)
            .map(|folder| folder.join(name))
            .collect(),
        (false, None) => Vec::new(),
    };
    let found = places.into_iter().filter(|place| is_executable(place));
    found
        .filter_map(|path| std::path::absolute(path).ok())
        .collect()
}
