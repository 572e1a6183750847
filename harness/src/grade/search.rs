//! Finds the tests in folders, and the test that a file belongs to.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::harness;
use super::names::{self, ENDINGS, MOVES, PLAIN};
use super::pairs::{Pair, file_name};
use crate::error::{Blame, Error, Result};
use crate::text::name_of;

#[derive(Default)]
pub struct Found {
    pub pairs: Vec<Pair>,
    /// For each file that looks like part of a test but is not: its name, and why.
    pub skipped: Vec<String>,
}

/// How folders are searched.
#[derive(Default)]
pub struct Searcher {
    follows_links: bool,
    /// Whether inputs are about to get partners, and so need none yet.
    is_blessing: bool,
    /// The folders that were searched already, so that links cannot repeat one.
    seen: HashSet<PathBuf>,
}

/// The pairs under each folder, or the pair that a file belongs to: each once, in natural order.
pub fn find_pairs(roots: &[PathBuf], is_blessing: bool) -> Result<Found> {
    let mut searcher = Searcher {
        follows_links: true,
        is_blessing,
        ..Searcher::default()
    };
    let (mut all, mut names) = (Found::default(), HashSet::new());
    for root in roots {
        let root = &file_called(root).unwrap_or_else(|| root.clone());
        let doing = format!("cannot read {}", root.display());
        if root.metadata().blame_input(doing)?.is_dir() {
            let found = searcher.search(root);
            all.pairs.extend(found.pairs);
            all.skipped.extend(found.skipped);
        } else {
            all.pairs.push(named(root)?);
        }
    }
    all.pairs.retain(|pair| names.insert(pair.name.clone()));
    Ok(all)
}

/// `t/1-in.json` for `t/1`, which is what reports call that test.
fn file_called(name: &Path) -> Option<PathBuf> {
    let mut files = ENDINGS
        .iter()
        .map(|it| names::join(name.as_os_str().as_bytes(), it));
    files.find(|file| !name.exists() && file.exists())
}

/// The test of a file that the user has named. Any JSON file can be an input.
fn named(file: &Path) -> Result<Pair> {
    let (shown, file) = (file.display(), file.strip_prefix(".").unwrap_or(file));
    if let Some(pair) = around(file) {
        return Ok(pair);
    }
    let stem = names::without(file, PLAIN);
    let stem =
        stem.ok_or_else(|| Error::input(format!("{shown} is not a folder or a .json file")))?;
    match around(&names::join(stem, ENDINGS[1])).filter(|it| it.input == file) {
        Some(pair) => Ok(pair),
        None => Err(Error::input(format!(
            "{shown} cannot be paired with {}{}; rename it so that it ends in {}",
            name_of(stem),
            ENDINGS[1],
            ENDINGS[0]
        ))),
    }
}

/// The test of a file that has the ending of a test's.
fn around(file: &Path) -> Option<Pair> {
    fn stem_of(file: &Path) -> Option<&[u8]> {
        names::without(file, MOVES).or_else(|| Some(names::split(file)?.0))
    }
    let usual = Pair::of(stem_of(file)?, [None; 2]);
    if usual.is_whole() {
        return Some(usual);
    }
    let entries = fs::read_dir(Path::new(".").join(file.parent()?));
    let own = stem_of(file.file_name()?.as_ref())?;
    let mut kin: Vec<_> = (entries.into_iter().flatten().flatten())
        .map(|it| it.file_name())
        .filter(|name| names::split(name.as_ref()).is_some_and(|it| it.0 == own))
        .map(|name| file.with_file_name(name))
        .collect();
    kin.sort();
    pair_up(&kin).pairs.pop().or(Some(usual))
}

impl Searcher {
    pub fn search(&mut self, root: &Path) -> Found {
        let is_wanted = |entry: &DirEntry| {
            let hidden = entry.depth() > 0 && entry.file_name().as_bytes().starts_with(b".");
            let real = || entry.path().canonicalize().unwrap_or(entry.path().into());
            !hidden && (!entry.file_type().is_dir() || self.seen.insert(real()))
        };
        let walk = WalkDir::new(root)
            .follow_links(self.follows_links)
            .sort_by_file_name();
        let (mut files, mut obstacles) = (Vec::new(), Vec::new());
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    // A link that loops or dangles hides nothing, unless it is named as a test.
                    match error.io_error().filter(|_| path.is_dir()) {
                        Some(cause) => obstacles.push(Pair::unsearched(path, cause)),
                        None => files.push(path.to_owned()),
                    }
                }
            }
        }
        let mut found = pair_up(&files);
        self.set_aside_strays(&mut found, &files);
        found.pairs.extend(obstacles);
        (found.pairs).sort_by(|one, other| natord::compare(&one.name, &other.name));
        found
    }

    /// Nothing that may have been meant for a test is passed over in silence.
    fn set_aside_strays(&self, found: &mut Found, files: &[PathBuf]) {
        let is_stray =
            |it: &mut Pair| !(it.is_surely_a_test() || self.is_blessing && it.input.exists());
        for pair in found.pairs.extract_if(.., is_stray) {
            let (there, absent) = match pair.input.exists() {
                true => (&pair.input, &pair.expected),
                false => (&pair.expected, &pair.input),
            };
            (found.skipped).push(format!(
                "{}: there is no {}",
                shown(there),
                file_name(absent)
            ));
        }
        for file in files.iter().filter(|_| self.is_blessing) {
            if names::split(file).is_none()
                && !names::is_near_miss(file)
                && let Ok(pair) = named(file)
                && !pair.expected.exists()
                && pair
                    .read_input()
                    .is_ok_and(|it| harness::lists_players(&it))
            {
                let advice = "to make a test of it, name it on the command line";
                found
                    .skipped
                    .push(format!("{}: {advice}", shown(&pair.input)));
            }
        }
    }
}

/// `files` are sorted, so of names that differ only in case the one in lower case wins.
fn pair_up(files: &[PathBuf]) -> Found {
    let (mut halves, mut skipped) = (BTreeMap::<_, [Option<&Path>; 2]>::new(), Vec::new());
    for file in files {
        let file = file.strip_prefix(".").unwrap_or(file);
        if let Some((stem, side)) = names::split(file) {
            if let Some(twin) = halves.entry(stem).or_default()[side].replace(file) {
                skipped.push(format!(
                    "{}: {} takes its place",
                    shown(twin),
                    file_name(file)
                ));
            }
        } else if names::is_near_miss(file) && !file.is_dir() {
            let rule = "a test's files are named like 1-in.json and 1-out.json";
            skipped.push(format!("{}: {rule}", shown(file)));
        }
    }
    let pairs = halves
        .into_iter()
        .map(|(stem, files)| Pair::of(stem, files));
    Found {
        pairs: pairs.collect(),
        skipped,
    }
}

fn shown(file: &Path) -> String {
    name_of(file.as_os_str().as_bytes())
}

/// Refuses a report that would replace a file of one of `pairs`, or of a test that is not being run.
pub fn spare_tests<'a>(report: &Path, pairs: impl IntoIterator<Item = &'a Pair>) -> Result<()> {
    let is_test = |file: &Path| {
        named(file).is_ok_and(|it| it.is_whole())
            || around(file).is_some_and(|it| it.is_surely_a_test())
    };
    let mut files = pairs
        .into_iter()
        .flat_map(|it| [&it.input, &it.expected, &it.moves]);
    let leads_to_test = report.canonicalize().is_ok_and(|real| {
        is_test(&real) || files.any(|it| it.canonicalize().is_ok_and(|it| it == real))
    });
    if leads_to_test || is_test(report) {
        let report = report.display();
        return Err(Error::input(format!(
            "cannot write a report to {report}: that name belongs to a test"
        )));
    }
    Ok(())
}
