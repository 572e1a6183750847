//! The teams of a fest: their folders, programs and tests.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::class::{Class, Layout, own_trouble};
use crate::error::{Error, Result};
use crate::grade::{Found, Searcher};
use crate::grade::{Pair, find_pairs, tell_of_skipped};
use crate::loader::{Loader, Snapshot, is_folder_or_zip};
use crate::process::is_executable;
use crate::text;

const USUAL_PROGRAM: &str = "xadmin";

pub struct Team {
    pub name: String,
    /// A path with no links in it.
    pub folder: PathBuf,
    /// The path of its program, or why it has none.
    pub(super) program: Result<PathBuf, String>,
    /// Its tests, whose names begin with the team's.
    pub pairs: Vec<Pair>,
    /// Files that look like tests but are not, each with the reason.
    pub skipped: Vec<String>,
    /// Keeps the folder, if that is a copy.
    _copy: Option<Arc<Snapshot>>,
}

/// Where each team keeps things, as paths within its folder.
#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub program: Option<&'a Path>,
    pub tests: Option<&'a Path>,
}

impl Team {
    fn without_files(name: String, why: String) -> Team {
        Team {
            name,
            folder: PathBuf::new(),
            program: Err(why),
            pairs: Vec::new(),
            skipped: Vec::new(),
            _copy: None,
        }
    }

    /// Its program's path within its folder, unless that is the usual one.
    pub(super) fn unusual_program(&self) -> Option<&Path> {
        let path = self.program.as_ref().ok()?.strip_prefix(&self.folder).ok();
        path.filter(|&it| it != USUAL_PROGRAM)
    }
}

/// A team for each folder or zip of a plain class, and for each hand-in of an export. A plain
/// folder is used where it lies, in place of a zip of the same name.
pub fn find_teams(class: &Class, loader: &Loader, places: Places) -> Result<Vec<Team>> {
    let (mut folders, mut copies, mut teams) = (Vec::new(), Vec::new(), Vec::new());
    for (hand_in, name) in class.hand_ins.iter().zip(class.names([])) {
        let name = name.replace('/', "_");
        let plain = hand_in.path().filter(|_| class.layout == Layout::Plain);
        if let Some(folder) = plain
            .and_then(|it| it.canonicalize().ok())
            .filter(|it| it.is_dir())
        {
            folders.push((name, folder));
        } else if plain.is_none_or(|it| is_folder_or_zip(it) && !it.with_extension("").is_dir()) {
            match own_trouble(hand_in.copy(loader))? {
                Ok(copy) => {
                    folders.push((name, copy.folder().to_owned()));
                    copies.push(Arc::new(copy));
                }
                Err(why) => teams.push(Team::without_files(name, why)),
            }
        }
    }
    let team = |(name, folder): &(String, PathBuf)| {
        let is_a_rivals = |file: &Path| {
            !file.starts_with(folder) && folders.iter().any(|(_, rival)| file.starts_with(rival))
        };
        let copy = copies.iter().find(|it| it.folder() == folder).cloned();
        // A copy lacks any one folder that wrapped everything, but `places` may begin with it.
        let wrapper = copy.as_ref().and_then(|it| it.wrapper());
        let [program, tests] = [places.program, places.tests]
            .map(|path| wrapper.and_then(|it| path?.strip_prefix(it).ok()).or(path));
        let program = find_program(folder, program).and_then(|path| match path.canonicalize() {
            Ok(file) if is_a_rivals(&file) => Err("its program is a link to a rival's".to_owned()),
            _ => Ok(path),
        });
        let Found {
            mut pairs,
            mut skipped,
        } = find_tests(folder, tests.unwrap_or(Path::new("")));
        let prefix = text::name_of(folder.as_os_str().as_bytes());
        for text in pairs.iter_mut().map(|it| &mut it.name).chain(&mut skipped) {
            *text = text.replacen(&prefix, name, 1);
        }
        Team {
            name: name.clone(),
            folder: folder.clone(),
            program,
            pairs,
            skipped,
            _copy: copy,
        }
    };
    teams.extend(folders.iter().map(team));
    teams.sort_by(|one, other| {
        natord::compare(&one.name, &other.name).then(one.name.cmp(&other.name))
    });
    Ok(teams)
}

/// Teams differ over `Tests` and `tests`, so a step that is absent may be there in another case.
fn find_tests(folder: &Path, within: &Path) -> Found {
    let step = |above: PathBuf, name: &OsStr| {
        let entries = fs::read_dir(&above).into_iter().flatten().flatten();
        let alike = entries.filter(|it| it.file_name().eq_ignore_ascii_case(name));
        let exact = Some(above.join(name)).filter(|it| it.exists());
        exact.or_else(|| alike.map(|it| it.path()).min())
    };
    let root = within.iter().try_fold(folder.to_owned(), step);
    match root.and_then(|it| it.canonicalize().ok()) {
        Some(root) if root.is_dir() && root.starts_with(folder) => {
            Searcher::default().search(&root)
        }
        _ => Found {
            pairs: Vec::new(),
            skipped: vec![format!(
                "{}: the team has no such folder of tests",
                text::name_of(folder.join(within).as_os_str().as_bytes())
            )],
        },
    }
}

/// The instructor's tests, named so that no team learns where they are kept.
pub fn find_staff_tests(folder: &Path) -> Result<Vec<Pair>> {
    let Found { mut pairs, skipped } = find_pairs(&[folder.to_owned()], false)?;
    tell_of_skipped(&skipped);
    if pairs.is_empty() {
        return Err(Error::input(format!(
            "no tests found in {}",
            folder.display()
        )));
    }
    for pair in &mut pairs {
        let (name, folder) = (
            Path::new(&pair.name),
            folder.strip_prefix(".").unwrap_or(folder),
        );
        let within = name
            .strip_prefix(folder)
            .ok()
            .or(name.file_name().map(Path::new));
        pair.name = format!("staff/{}", within.unwrap_or(name).display());
    }
    Ok(pairs)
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
