//! Finds the tests in folders, and the test that a file belongs to.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::document::Form;
use super::harness;
use super::names::{self, MOVES, OTHER_ANSWER, PLAIN, Side, WHAT_A_TEST_IS};
use super::pairs::{Pair, file_name};
use crate::error::{Blame, Error, Result};
use crate::text::name_of;

/// What a search for tests has found.
#[derive(Default)]
pub struct FoundTests {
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

/// Returns the pairs under each folder, or the pair that a file belongs to: each once, in natural
/// order.
pub fn find_pairs(roots: &[PathBuf], is_blessing: bool) -> Result<FoundTests> {
    let mut searcher = Searcher {
        follows_links: true,
        is_blessing,
        ..Searcher::default()
    };
    let mut all = FoundTests::default();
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
    let mut inputs = HashSet::new();
    all.pairs.retain(|pair| inputs.insert(pair.input.clone()));
    name_apart(&mut all.pairs);
    Ok(all)
}

/// Returns `t/1-in.json` for `t/1`, which is what reports call that test.
fn file_called(name: &Path) -> Option<PathBuf> {
    let endings = [Form::Json, Form::Text]
        .into_iter()
        .flat_map(|form| [Side::Input, Side::Expected].map(|side| names::ending(form, side)));
    let mut files = endings.map(|ending| names::join(names::bytes(name), ending));
    files.find(|file| !name.exists() && file.exists())
}

/// Returns the test of a file that the user has named. Any JSON file can be an input.
fn named(written: &Path) -> Result<Pair> {
    let file = written.strip_prefix(".").unwrap_or(written);
    if let Some(pair) = pair_containing(file) {
        return Ok(pair);
    }
    let written = written.display();
    let Some(stem) = names::without(file, PLAIN) else {
        return Err(Error::input(format!(
            "{written} is not a folder or a .json file, nor does it end in .in"
        )));
    };
    let expected = names::join(stem, names::ending(Form::Json, Side::Expected));
    let pair = pair_containing(&expected).filter(|pair| pair.input == file);
    pair.ok_or_else(|| {
        Error::input(format!(
            "{written} cannot be paired with {}; rename it so that it ends in -in.json",
            shown(&expected)
        ))
    })
}

/// Returns the test of a file that has the ending of a test's.
fn pair_containing(file: &Path) -> Option<Pair> {
    let (stem, form) = match names::without(file, MOVES) {
        Some(stem) => (stem, Form::Json),
        None => names::split(file).map(|name| (name.stem, name.form))?,
    };
    let usual = Pair::of(stem, form);
    if usual.is_whole() {
        return Some(usual);
    }
    let is_kin = |other: &PathBuf| {
        names::split(other).is_some_and(|name| name.stem == stem && name.form == form)
    };
    let entries = fs::read_dir(Path::new(".").join(file.parent()?));
    let siblings = entries.into_iter().flatten().flatten();
    let mut kin: Vec<_> = siblings
        .map(|entry| file.with_file_name(entry.file_name()))
        .filter(is_kin)
        .collect();
    kin.sort();
    pair_up(&kin).pairs.pop().or(Some(usual))
}

impl Searcher {
    pub fn search(&mut self, root: &Path) -> FoundTests {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            let is_hidden = entry.depth() > 0 && name.starts_with(b".");
            let real = || entry.path().canonicalize().unwrap_or(entry.path().into());
            !is_hidden && (!entry.file_type().is_dir() || self.seen.insert(real()))
        };
        let walk = WalkDir::new(root)
            .follow_links(self.follows_links)
            .sort_by_file_name();
        let mut files = Vec::new();
        let mut obstacles = Vec::new();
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
        self.set_aside_strays(&mut found);
        if self.is_blessing {
            suggest_configurations(&mut found, &files);
            match_answer_endings(&mut found.pairs);
        }
        name_apart(&mut found.pairs);
        found.pairs.extend(obstacles);
        found
            .pairs
            .sort_by(|one, other| natord::compare(&one.name, &other.name));
        found
    }

    /// Takes out the lone files that are no tests. None that may have been meant for one is passed
    /// over in silence. Many other files end in `.in` or `.out`, so those need more evidence.
    fn set_aside_strays(&self, found: &mut FoundTests) {
        let whole = found.pairs.iter().filter(|pair| pair.is_whole());
        let folders_of_text: HashSet<_> = whole
            .filter(|pair| pair.form == Form::Text)
            .map(|pair| pair.folder().to_owned())
            .collect();
        let is_among_text = |pair: &Pair| folders_of_text.contains(pair.folder());
        let is_test = |pair: &Pair| match pair.form {
            _ if pair.is_whole() => true,
            Form::Json => pair.is_numbered() || self.is_blessing && pair.input.exists(),
            Form::Text if names::is_template(&pair.input) || pair.has_other_answer() => false,
            Form::Text => {
                pair.is_numbered() && is_among_text(pair)
                    || self.is_blessing && pair.input.is_file()
            }
        };
        for pair in found.pairs.extract_if(.., |pair| !is_test(pair)) {
            if pair.form == Form::Text && !pair.is_numbered() && !is_among_text(&pair) {
                continue;
            }
            let (there, absent) = if pair.input.exists() {
                (&pair.input, &pair.expected)
            } else {
                (&pair.expected, &pair.input)
            };
            let why = format!("{}: there is no {}", shown(there), file_name(absent));
            found.skipped.push(why);
        }
    }
}

/// Tells of each configuration that would be blessed if it were named.
fn suggest_configurations(found: &mut FoundTests, files: &[PathBuf]) {
    for file in files {
        if names::split(file).is_none()
            && !names::is_near_miss(file)
            && let Ok(pair) = named(file)
            && !pair.expected.exists()
            && let Ok(input) = pair.read_input()
            && harness::lists_players(&input)
        {
            let advice = "to make a test of it, name it on the command line";
            found
                .skipped
                .push(format!("{}: {advice}", shown(&pair.input)));
        }
    }
}

/// Gives each new answer the ending `.out`, if other answers in its folder have that ending.
fn match_answer_endings(pairs: &mut [Pair]) {
    let others = pairs.iter().filter(|pair| pair.has_other_answer());
    let folders: HashSet<_> = others.map(|pair| pair.folder().to_owned()).collect();
    for pair in pairs {
        let other = pair.input.with_extension(&OTHER_ANSWER[1..]);
        let is_new = pair.form == Form::Text && !pair.expected.exists() && !other.exists();
        if is_new && folders.contains(pair.folder()) {
            pair.expected = other;
        }
    }
}

/// Keeps the ending in the name of a `1.in` that lies beside a `1-in.json`.
fn name_apart(pairs: &mut [Pair]) {
    let json = pairs.iter().filter(|pair| pair.form == Form::Json);
    let taken: HashSet<_> = json.map(|pair| pair.name.clone()).collect();
    for pair in pairs {
        if pair.form == Form::Text && taken.contains(&pair.name) {
            pair.name = shown(&pair.input);
        }
    }
}

/// Makes a pair of each stem. `files` are sorted, so of names that differ only in case the one in
/// lower case wins.
fn pair_up(files: &[PathBuf]) -> FoundTests {
    let mut halves = BTreeMap::<_, [Option<&Path>; 2]>::new();
    let mut skipped = Vec::new();
    for file in files {
        let file = file.strip_prefix(".").unwrap_or(file);
        let Some(name) = names::split(file) else {
            if names::is_near_miss(file) && !file.is_dir() {
                skipped.push(format!("{}: {WHAT_A_TEST_IS}", shown(file)));
            }
            continue;
        };
        if name.form == Form::Text && file.is_dir() {
            continue;
        }
        let place = &mut halves.entry((name.stem, name.form)).or_default()[name.side as usize];
        let is_other = |file| names::without(file, OTHER_ANSWER).is_some();
        match *place {
            Some(answer) if is_other(file) && !is_other(answer) => continue,
            Some(twin) if is_other(file) == is_other(twin) => {
                let winner = file_name(file);
                skipped.push(format!("{}: {winner} takes its place", shown(twin)));
            }
            _ => {}
        }
        *place = Some(file);
    }
    let mut pairs = Vec::new();
    for ((stem, form), [input, expected]) in halves {
        let mut pair = Pair::of(stem, form);
        pair.input = input.map_or(pair.input, PathBuf::from);
        pair.expected = expected.map_or(pair.expected, PathBuf::from);
        pairs.push(pair);
    }
    FoundTests { pairs, skipped }
}

fn shown(file: &Path) -> String {
    name_of(names::bytes(file))
}

/// Refuses a report that would replace a file of one of `pairs`, or of a test that is not being
/// run.
pub fn check_replaces_no_test<'a>(
    report: &Path,
    pairs: impl IntoIterator<Item = &'a Pair>,
) -> Result<()> {
    let is_test = |file: &Path| {
        let is_whole = named(file).is_ok_and(|pair| pair.is_whole());
        is_whole
            || pair_containing(file)
                .is_some_and(|pair| pair.form == Form::Json && pair.is_numbered())
    };
    let mut files = pairs.into_iter().flat_map(Pair::files);
    let leads_to_test = report.canonicalize().is_ok_and(|real| {
        is_test(&real) || files.any(|file| file.canonicalize().is_ok_and(|file| file == real))
    });
    if leads_to_test || is_test(report) {
        let report = report.display();
        return Err(Error::input(format!(
            "cannot write a report to {report}: that name belongs to a test"
        )));
    }
    Ok(())
}
