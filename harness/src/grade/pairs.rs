//! Finds and reads `n-in.json` / `n-out.json` pairs.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::json::Document;
use super::names::{self, ENDINGS};
use super::{Judgement, Verdict};
use crate::error::{Blame, Error, Result};
use crate::text::{self, name_of};

/// Either file may be missing.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The path without `-in.json`.
    pub name: String,
    pub input: PathBuf,
    pub expected: PathBuf,
    /// Set when this stands for a folder that could not be searched, and may hold tests.
    obstacle: Option<String>,
    /// Strings of the input, and what the program gets in place of each.
    replacements: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Found {
    pub pairs: Vec<Pair>,
    /// For each file that looks like part of a test but is not: its name, and why.
    pub skipped: Vec<String>,
}

/// The pairs under each folder, or the pair that a file belongs to: each once, in natural order.
pub fn find_pairs(roots: &[PathBuf]) -> Result<Found> {
    let (mut all, mut folders, mut inputs) = (Found::default(), HashSet::new(), HashSet::new());
    for root in roots {
        let root = &input_named(root).unwrap_or_else(|| root.clone());
        let doing = format!("cannot read {}", root.display());
        if root.metadata().blame_input(doing)?.is_dir() {
            let found = search(root, true, &mut folders);
            all.pairs.extend(found.pairs);
            all.skipped.extend(found.skipped);
            continue;
        }
        let wanted = format!("{} is not a folder or an n-in.json file", root.display());
        all.pairs
            .push(Pair::around(root).ok_or(Error::Input(wanted))?);
    }
    all.pairs.retain(|pair| inputs.insert(pair.name.clone()));
    Ok(all)
}

/// `t/1-in.json` for `t/1`, which is what reports call that test.
fn input_named(name: &Path) -> Option<PathBuf> {
    let mut input = name.as_os_str().to_owned();
    input.push(ENDINGS[0]);
    Some(PathBuf::from(input)).filter(|input| !name.exists() && input.exists())
}

/// `seen` holds the folders that were searched already, so that links cannot repeat one.
pub(super) fn search(root: &Path, follow_links: bool, seen: &mut HashSet<PathBuf>) -> Found {
    let is_wanted = |entry: &DirEntry| {
        let hidden = entry.depth() > 0 && entry.file_name().as_bytes().starts_with(b".");
        let real = || entry.path().canonicalize().unwrap_or(entry.path().into());
        !hidden && (!entry.file_type().is_dir() || seen.insert(real()))
    };
    let walk = WalkDir::new(root)
        .follow_links(follow_links)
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
    found.pairs.extend(obstacles);
    (found.pairs).sort_by(|one, other| natord::compare(&one.name, &other.name));
    found
}

/// `files` are sorted, so of names that differ only in case the one in lower case wins.
fn pair_up(files: &[PathBuf]) -> Found {
    let (mut halves, mut skipped) = (BTreeMap::<_, [Option<&Path>; 2]>::new(), Vec::new());
    let shown = |file: &Path| name_of(file.as_os_str().as_bytes());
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
        .filter_map(|(stem, files)| Pair::of(stem, files));
    Found {
        pairs: pairs.collect(),
        skipped,
    }
}

/// The sandbox hides every expected output that lies beside a secret, so these few stand for all.
pub fn one_output_per_folder(pairs: &[Pair]) -> Vec<PathBuf> {
    let by_folder = pairs.iter().map(|it| (it.folder(), it.expected.clone()));
    by_folder
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// Refuses a report that would replace a file of one of `pairs`, or of a test that is not being run.
pub fn spare_tests<'a>(report: &Path, pairs: impl IntoIterator<Item = &'a Pair>) -> Result<()> {
    let is_test = |file: &Path| Pair::around(file).is_some();
    let mut files = pairs.into_iter().flat_map(|it| [&it.input, &it.expected]);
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

impl Pair {
    /// A name without a number, such as `built-in.json`, is a test only if it has a partner.
    fn of(stem: &[u8], files: [Option<&Path>; 2]) -> Option<Pair> {
        let usual =
            |side: usize| OsStr::from_bytes(&[stem, ENDINGS[side].as_bytes()].concat()).into();
        let [input, expected] =
            [0, 1].map(|side| files[side].map_or_else(|| usual(side), PathBuf::from));
        let is_numbered = stem.last().is_some_and(u8::is_ascii_digit);
        (is_numbered || input.exists() && expected.exists()).then(|| Pair {
            name: name_of(stem),
            input,
            expected,
            obstacle: None,
            replacements: Vec::new(),
        })
    }

    fn around(file: &Path) -> Option<Pair> {
        let file = file.strip_prefix(".").unwrap_or(file);
        let (stem, _) = names::split(file)?;
        let usual = Pair::of(stem, [None; 2]);
        if usual
            .as_ref()
            .is_some_and(|it| it.input.exists() && it.expected.exists())
        {
            return usual;
        }
        let entries = fs::read_dir(Path::new(".").join(file.parent()?))
            .into_iter()
            .flatten()
            .flatten();
        let (own, _) = names::split(file.file_name()?.as_ref())?;
        let mut kin: Vec<_> = (entries.map(|it| it.file_name()))
            .filter(|name| names::split(name.as_ref()).is_some_and(|it| it.0 == own))
            .map(|name| file.with_file_name(name))
            .collect();
        kin.sort();
        pair_up(&kin).pairs.pop().or(usual)
    }

    fn unsearched(folder: &Path, cause: &std::io::Error) -> Pair {
        Pair {
            name: name_of(folder.as_os_str().as_bytes()),
            input: folder.to_owned(),
            expected: folder.to_owned(),
            obstacle: Some(format!("cannot search this folder: {cause}")),
            replacements: Vec::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.input.parent().unwrap_or(Path::new(""))
    }

    /// The same test, with each of these strings replaced in its input.
    pub fn replacing(&self, replacements: &[(String, String)]) -> Pair {
        Pair {
            replacements: replacements.to_vec(),
            ..self.clone()
        }
    }

    /// Of the input and the expected output, or why the test is broken.
    pub fn texts(&self) -> Result<[String; 2], String> {
        let text =
            |file: Result<Document, Judgement>| file.map(|it| it.text).map_err(|it| it.message);
        Ok([text(self.read_input())?, text(self.read_expected())?])
    }

    /// What messages call the input.
    pub(super) fn input_name(&self) -> String {
        file_name(&self.input)
    }

    pub(super) fn read_input(&self) -> Result<Document, Judgement> {
        let input = self
            .obstacle
            .clone()
            .map_or_else(|| read(&self.input, &self.replacements), Err);
        input.map_err(|cause| Verdict::BrokenTest.because(cause))
    }

    pub(super) fn read_expected(&self) -> Result<Document, Judgement> {
        read(&self.expected, &[]).map_err(|cause| Verdict::BrokenTest.because(cause))
    }
}

fn file_name(path: &Path) -> String {
    name_of(path.file_name().unwrap_or_default().as_bytes())
}

fn read(path: &Path, replacements: &[(String, String)]) -> Result<Document, String> {
    let name = file_name(path);
    let unreadable = |cause: std::io::Error| match cause.kind() {
        ErrorKind::NotFound => format!("{name} is missing"),
        _ => format!("cannot read {name}: {cause}"),
    };
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(format!("{name} is not a regular file"));
    }
    let file = fs::File::open(path).map_err(unreadable)?;
    let text = text::read(file, &name).map_err(|error| error.to_string())?;
    let text = (replacements.iter()).fold(text, |text, (from, to)| text.replace(from, to));
    Document::parse(text).map_err(|cause| format!("{name} is not JSON: {cause}"))
}
