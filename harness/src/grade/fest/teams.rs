//! The teams of a fest: their folders, programs and tests, and what each may read.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::error::{Blame, Error, Result};
use crate::grade::{Caps, Examinee, Pair, pairs, program};
use crate::process::{Program, Readable, Secrets, Supervisor, is_executable};
use crate::text;

const USUAL_PROGRAM: &str = "xadmin";

pub struct Team {
    pub name: String,
    /// With no links in it.
    pub folder: PathBuf,
    /// Or why there is none.
    pub(super) program: Result<PathBuf, String>,
    /// Named from the fest's folder.
    pub pairs: Vec<Pair>,
    /// Files that look like tests but are not, each with the reason.
    pub skipped: Vec<String>,
}

impl Team {
    /// Its program's path within its folder, unless that is the usual one.
    pub(super) fn unusual_program(&self) -> Option<&Path> {
        let path = self.program.as_ref().ok()?.strip_prefix(&self.folder).ok();
        path.filter(|&it| it != USUAL_PROGRAM)
    }
}

/// Every subfolder of `root` but hidden ones and `except`. `program` is a path within each.
pub fn find_teams(root: &Path, program: Option<&Path>, except: Option<&Path>) -> Result<Vec<Team>> {
    let doing = format!("cannot read {}", root.display());
    let except = except.and_then(|it| it.canonicalize().ok());
    let mut folders = Vec::new();
    for entry in fs::read_dir(root).blame_input(&doing)? {
        let entry = entry.blame_input(&doing)?;
        let name = pairs::name_of(entry.file_name().as_bytes());
        let folder = entry.path().canonicalize().ok().filter(|it| it.is_dir());
        if !name.starts_with('.') && name != "__MACOSX" && folder != except {
            folders.extend(folder.map(|folder| (name, folder)));
        }
    }
    if folders.is_empty() {
        let root = root.display();
        return Err(Error::input(format!(
            "there are no teams: {root} has no subfolders"
        )));
    }
    folders.sort_by(|(one, _), (other, _)| natord::compare(one, other).then(one.cmp(other)));
    let team = |(name, folder): &(String, PathBuf)| {
        let is_a_rivals = |file: &Path| {
            !file.starts_with(folder) && folders.iter().any(|(_, rival)| file.starts_with(rival))
        };
        let program = find_program(folder, program).and_then(|path| match path.canonicalize() {
            Ok(file) if is_a_rivals(&file) => Err("its program is a link to a rival's".to_owned()),
            _ => Ok(path),
        });
        let pairs::Found {
            mut pairs,
            mut skipped,
        } = pairs::search(folder, false, &mut HashSet::new());
        let prefix = pairs::name_of(folder.as_os_str().as_bytes());
        for text in pairs.iter_mut().map(|it| &mut it.name).chain(&mut skipped) {
            *text = text.replacen(&prefix, name, 1);
        }
        Team {
            name: name.clone(),
            folder: folder.clone(),
            program,
            pairs,
            skipped,
        }
    };
    Ok(folders.iter().map(team).collect())
}

fn find_program(folder: &Path, named: Option<&Path>) -> Result<PathBuf, String> {
    let name = named.unwrap_or(USUAL_PROGRAM.as_ref());
    let (path, shown) = (folder.join(name), name.display());
    if is_executable(&path) {
        return Ok(path);
    } else if path.is_file() {
        return Err(format!("{shown} is not executable (chmod +x)"));
    } else if named.is_some() {
        return Err(format!("there is no {shown}"));
    }
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_program = |it: &PathBuf| {
        is_executable(it) && it.extension() != Some("json".as_ref()) && starts_as_a_program(it)
    };
    let mut programs: Vec<_> = files.map(|it| it.path()).filter(is_program).collect();
    match programs.len() {
        1 => Ok(programs.remove(0)),
        0 => Err(format!(
            "there is no {shown}, nor any other executable script (#!) or binary"
        )),
        count => Err(format!(
            "there is no {shown}, and {} to choose from",
            text::count(count, "executable file")
        )),
    }
}

/// Archives and some file systems mark every file as executable.
fn starts_as_a_program(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    start.starts_with(b"#!") || start == b"\x7fELF"
}

/// Makes the teams' programs ready to run, each able to read only its own folder.
pub struct TeamSandbox<'a> {
    supervisor: &'a Supervisor,
    caps: Caps,
    /// What every team may read.
    common: Readable,
    secrets: Secrets,
}

impl<'a> TeamSandbox<'a> {
    /// `secrets` must hold every team's folder.
    pub fn new(
        supervisor: &'a Supervisor,
        caps: Caps,
        granted: &[PathBuf],
        mut secrets: Secrets,
    ) -> TeamSandbox<'a> {
        (granted.iter()).for_each(|path| program::hide_outputs(path, &mut secrets));
        let mut common = Readable::system(&secrets);
        granted.iter().for_each(|it| common.add_tree(it, &secrets));
        TeamSandbox {
            supervisor,
            caps,
            common,
            secrets,
        }
    }

    pub(super) fn seat(&self, team: &Team, path: &Path) -> Examinee<'a> {
        let (mut readable, mut outputs) = (self.common.clone(), Secrets::default());
        program::hide_outputs(&team.folder, &mut outputs);
        readable.add_interpreters(path, &self.secrets);
        readable.add_tree(&team.folder, &outputs);
        readable.add_own(path);
        Examinee {
            supervisor: self.supervisor,
            program: Program {
                folder: path.parent().map(Into::into),
                ..Program::new(path)
            },
            readable,
            caps: self.caps,
        }
    }
}
