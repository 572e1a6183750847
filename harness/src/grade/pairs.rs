//! Finds and reads `n-in.json` / `n-out.json` pairs.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::json::Document;
use super::{Judgement, Verdict};
use crate::error::{Blame, Error, Result};
use crate::text;

const INPUT: &str = "-in.json";
const EXPECTED: &str = "-out.json";

/// Either file may be missing.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The path without `-in.json`.
    pub name: String,
    pub input: PathBuf,
    pub expected: PathBuf,
    /// Set when this stands for a folder that could not be searched, and may hold tests.
    obstacle: Option<String>,
}

/// The pairs under each folder, or the pair that a file belongs to: each once, in natural order.
pub fn find_pairs(roots: &[PathBuf]) -> Result<Vec<Pair>> {
    let (mut pairs, mut folders, mut inputs) = (Vec::new(), HashSet::new(), HashSet::new());
    for root in roots {
        let doing = format!("cannot read {}", root.display());
        if root.metadata().blame_input(doing)?.is_dir() {
            pairs.extend(search(root, true, &mut folders));
            continue;
        }
        let wanted = format!("{} is not a folder or an n-in.json file", root.display());
        pairs.push(Pair::around(root).ok_or(Error::Input(wanted))?);
    }
    pairs.retain(|pair| inputs.insert(pair.name.clone()));
    Ok(pairs)
}

/// `seen` holds the folders that were searched already, so that links cannot repeat one.
pub(super) fn search(root: &Path, follow_links: bool, seen: &mut HashSet<PathBuf>) -> Vec<Pair> {
    let is_wanted = |entry: &DirEntry| {
        let hidden = entry.depth() > 0 && entry.file_name().as_bytes().starts_with(b".");
        let real = || entry.path().canonicalize().unwrap_or(entry.path().into());
        !hidden && (!entry.file_type().is_dir() || seen.insert(real()))
    };
    let walk = WalkDir::new(root)
        .follow_links(follow_links)
        .sort_by_file_name();
    let mut found = BTreeMap::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let pair = match &entry {
            Ok(entry) => Pair::around(entry.path()),
            Err(error) => Pair::behind(error, root),
        };
        found.extend(pair.map(|pair| (pair.input.clone(), pair)));
    }
    let mut pairs: Vec<_> = found.into_values().collect();
    pairs.sort_by(|one, other| natord::compare(&one.name, &other.name));
    pairs
}

/// The sandbox hides every `*out.json` that lies beside a secret, so these few stand for all.
pub fn one_output_per_folder(pairs: &[Pair]) -> Vec<PathBuf> {
    let by_folder = pairs.iter().map(|it| (it.folder(), it.expected.clone()));
    by_folder
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

impl Pair {
    /// A name without a number, such as `built-in.json`, is a test only if it has a partner.
    fn around(file: &Path) -> Option<Pair> {
        let path = file
            .strip_prefix(".")
            .unwrap_or(file)
            .as_os_str()
            .as_bytes();
        let without = |ending: &str| path.strip_suffix(ending.as_bytes());
        let stem = without(INPUT).or_else(|| without(EXPECTED))?;
        let with = |ending: &str| OsStr::from_bytes(&[stem, ending.as_bytes()].concat()).into();
        let pair = Pair {
            name: name_of(stem),
            input: with(INPUT),
            expected: with(EXPECTED),
            obstacle: None,
        };
        let is_numbered = stem.last().is_some_and(u8::is_ascii_digit);
        (is_numbered || pair.input.exists() && pair.expected.exists()).then_some(pair)
    }

    /// A link that loops or dangles hides nothing, unless it is named as a test.
    fn behind(error: &walkdir::Error, root: &Path) -> Option<Pair> {
        let path = error.path().unwrap_or(root);
        Pair::around(path).or_else(|| {
            let cause = error.io_error().filter(|_| path.is_dir())?;
            Some(Pair {
                name: name_of(path.as_os_str().as_bytes()),
                input: path.to_owned(),
                expected: path.to_owned(),
                obstacle: Some(format!("cannot search this folder: {cause}")),
            })
        })
    }

    pub fn folder(&self) -> &Path {
        self.input.parent().unwrap_or(Path::new(""))
    }

    /// What messages call the input.
    pub(super) fn input_name(&self) -> String {
        file_name(&self.input)
    }

    pub(super) fn read_input(&self) -> Result<Document, Judgement> {
        let input = self.obstacle.clone().map_or_else(|| read(&self.input), Err);
        input.map_err(|cause| Verdict::BrokenTest.because(cause))
    }

    pub(super) fn read_expected(&self) -> Result<Document, Judgement> {
        read(&self.expected).map_err(|cause| Verdict::BrokenTest.because(cause))
    }
}

/// Bytes that are not UTF-8 are escaped and not replaced, so that names stay distinct.
pub(super) fn name_of(path: &[u8]) -> String {
    let chunks = path.utf8_chunks();
    chunks
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

fn file_name(path: &Path) -> String {
    name_of(path.file_name().unwrap_or_default().as_bytes())
}

fn read(path: &Path) -> Result<Document, String> {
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
    Document::parse(text).map_err(|cause| format!("{name} is not JSON: {cause}"))
}
