//! What a child of the native launcher is told to do.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use nix::unistd::{AccessFlags, access};
use serde::{Deserialize, Serialize};
use xadmin_rules::FaultKind;

use super::Wire;

#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    /// Host the library at this path.
    Library(OsString),
    /// Host the library in the attached file.
    AttachedLibrary,
    /// Become a program whose standard input and output are the calls and replies.
    Become(Program),
    /// Become another runtime's launcher, with the attached socket as standard input.
    Launch(Program),
    /// Run a program to its end, and report on the attached socket.
    Keep { program: Program, limit: Duration },
}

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
        let mut command = Command::new(&self.path);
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

    pub(super) fn replace_this_process(
        &self,
        mut wire: Wire,
        stdin: Option<OwnedFd>,
    ) -> io::Result<()> {
        let mut command = self.command(&wire)?;
        if let Some(stdin) = stdin {
            command.stdin(stdin);
        }
        wire.write_fault(FaultKind::Load, &self.explain(&command.exec()))
    }

    /// Why it would not start. "Not found" for a file that exists is about its `#!` line.
    pub(super) fn explain(&self, cause: &io::Error) -> String {
        let path = Path::new(&self.path);
        let name = path.file_name().unwrap_or(&self.path).display();
        if cause.kind() == io::ErrorKind::NotFound && path.exists() {
            return format!(
                "cannot start {name}: the interpreter on its #! line is missing, \
                 or the file has Windows line endings"
            );
        }
        format!("cannot start {name}: {cause}")
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}

/// The executable that a shell would run for `name`, as an absolute path with its links kept.
pub fn find_on_path(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let name = Path::new(name.as_ref());
    let found = if name.as_os_str().as_encoded_bytes().contains(&b'/') {
        Some(name.to_owned()).filter(|path| is_executable(path))
    } else {
        env::split_paths(&env::var_os("PATH")?)
            .map(|it| it.join(name))
            .find(|it| is_executable(it))
    };
    std::path::absolute(found?).ok()
}
