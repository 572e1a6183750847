//! The teams of a fest: their copies, programs and tests.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::class::{Class, HandIn, System};
use crate::error::{Checked, Error, Result};
use crate::grade::{self, FoundTests, Pair, Searcher};
use crate::loader::Loader;
use crate::source::{Recipe, Snapshot, archive_stem, find_in, is_program, paths_in};
use crate::text;
use crate::tournament::Workers;

const USUAL_PROGRAM: &str = "xadmin";

/// One team's program and tests.
pub struct FestTeam {
    pub name: String,
    /// Its program, or why it has none.
    pub(super) program: Result<TeamProgram, String>,
    /// Its tests, whose names begin with the team's.
    pub pairs: Vec<Pair>,
    /// Files that look like tests but are not, each with the reason.
    pub skipped: Vec<String>,
    /// The copy in which its tests lie.
    _copy: Option<Arc<Snapshot>>,
}

/// A team's program, ready to be run.
pub(super) struct TeamProgram {
    /// The team's files, after any build.
    pub files: Arc<Snapshot>,
    /// The program's path within those.
    pub path: PathBuf,
}

/// Where each team keeps things, as paths from its top, and how its program is built.
#[derive(Clone, Copy)]
pub struct TeamPaths<'a> {
    pub program: Option<&'a Path>,
    pub tests: Option<&'a Path>,
    pub build: Option<&'a str>,
}

impl FestTeam {
    fn open(
        name: String,
        hand_in: &HandIn,
        loader: &Loader,
        places: TeamPaths,
    ) -> Result<FestTeam> {
        let recipe = Recipe {
            files: places
                .program
                .iter()
                .map(|path| path.to_string_lossy().into())
                .collect(),
            build: places.build.map(str::to_owned),
            ..Recipe::default()
        };
        let copy = match Checked::of(
            hand_in
                .source()
                .and_then(|source| loader.open(&source, &recipe)),
        )? {
            Checked::Sound(copy) => Arc::new(copy),
            Checked::Unfit(why) => {
                return Ok(FestTeam {
                    name,
                    program: Err(why),
                    pairs: Vec::new(),
                    skipped: Vec::new(),
                    _copy: None,
                });
            }
        };
        let built = match places.build {
            Some(command) => loader.build(&copy, command, None).map(Arc::new),
            None => Ok(copy.clone()),
        };
        let program =
            match Checked::of(built.and_then(|files| find_program(files, places.program)))? {
                Checked::Sound(program) => Ok(program),
                Checked::Unfit(why) => Err(why),
            };
        let FoundTests {
            mut pairs,
            mut skipped,
        } = find_tests(&copy, places.tests.unwrap_or(Path::new("")));
        let prefix = copy.folder().to_string_lossy();
        for text in pairs
            .iter_mut()
            .map(|pair| &mut pair.name)
            .chain(&mut skipped)
        {
            *text = text.replacen(&*prefix, &name, 1);
        }
        Ok(FestTeam {
            name,
            program,
            pairs,
            skipped,
            _copy: Some(copy.clone()),
        })
    }

    /// Returns its program's path within its folder, unless that is the usual one.
    pub(super) fn unusual_program(&self) -> Option<&Path> {
        let path = self.program.as_ref().ok()?.path.as_path();
        (path != USUAL_PROGRAM).then_some(path)
    }
}

/// Returns a team for each hand-in of an export, or for each folder or archive of a plain class.
pub fn find_teams(
    class: &Class,
    loader: &Loader,
    places: TeamPaths,
    jobs: usize,
) -> Result<Vec<FestTeam>> {
    let is_a_team = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // An archive may have been unpacked beside itself.
        path.is_dir() || archive_stem(&name).is_some_and(|stem| !path.with_file_name(stem).is_dir())
    };
    let named = class.hand_ins.iter().zip(class.names([]));
    let named = named.filter(|(hand_in, _)| {
        class.system != System::Plain || hand_in.path().is_none_or(is_a_team)
    });
    let open = |(hand_in, name): (&HandIn, String)| {
        FestTeam::open(name.replace('/', "_"), hand_in, loader, places)
    };
    let mut teams = Vec::new();
    Workers::unpinned(jobs).run(named, open, |team| {
        teams.push(team);
        Ok(ControlFlow::Continue(()))
    })?;
    teams.sort_by(|one, other| {
        natord::compare(&one.name, &other.name).then(one.name.cmp(&other.name))
    });
    Ok(teams)
}

fn find_tests(copy: &Snapshot, within: &Path) -> FoundTests {
    // Where the tests are all that was handed in, their folder has become the top.
    let is_top = within
        .file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case(copy.top_name()));
    let root = find_in(copy.folder(), within).filter(|root| root.is_dir());
    match root.or(is_top.then(|| copy.folder().to_owned())) {
        Some(root) => Searcher::default().search(&root),
        None => FoundTests {
            pairs: Vec::new(),
            skipped: vec![format!(
                "{}: the team has no such folder of tests",
                copy.folder().join(within).display()
            )],
        },
    }
}

/// Returns the instructor's tests, named so that no team learns where they are kept.
pub fn find_staff_tests(folder: &Path) -> Result<Vec<Pair>> {
    let FoundTests { mut pairs, skipped } = grade::find_pairs(&[folder.to_owned()], false)?;
    grade::tell_of_skipped(&skipped);
    if pairs.is_empty() {
        return Err(Error::input(format!(
            "no tests found in {}; {}",
            folder.display(),
            grade::WHAT_A_TEST_IS
        )));
    }
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    for pair in &mut pairs {
        let name = Path::new(&pair.name);
        let within = name
            .strip_prefix(folder)
            .ok()
            .or(name.file_name().map(Path::new));
        pair.name = format!("staff/{}", within.unwrap_or(name).display());
    }
    Ok(pairs)
}

/// Returns the program that is `named`, or else the usual one, or else the only one.
fn find_program(files: Arc<Snapshot>, named: Option<&Path>) -> Result<TeamProgram> {
    let name = named.unwrap_or(USUAL_PROGRAM.as_ref());
    let shown = name.display();
    let path = match find_in(files.folder(), name).filter(|path| path.is_file()) {
        Some(path) if is_program(&path) => path,
        Some(_) => {
            return Err(Error::input(format!(
                "{shown} is not a program; a script needs a #! line"
            )));
        }
        None if named.is_some() => return Err(Error::input(format!("there is no {shown}"))),
        None => {
            let mut programs = paths_in(files.folder());
            programs.retain(|path| is_program(path));
            match programs.len() {
                1 => programs.remove(0),
                0 => {
                    return Err(Error::input(format!(
                        "there is no {shown}, nor any other executable script (#!) or binary"
                    )));
                }
                count => {
                    let others = text::count(count, "executable file");
                    return Err(Error::input(format!(
                        "there is no {shown}, and {others} to choose from"
                    )));
                }
            }
        }
    };
    let path = path
        .strip_prefix(files.folder())
        .unwrap_or(&path)
        .to_owned();
    Ok(TeamProgram { files, path })
}
