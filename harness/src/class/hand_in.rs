//! One hand-in, and the sealed copy of it that is built and run.

use std::cmp::Ordering;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::{entries, has_extension, is_litter, is_zip};
use crate::error::{Error, Result};
use crate::loader::{Loader, Snapshot, Strategy};
use crate::text;

/// What students send beside their code, or the zip that holds it.
const DOCUMENTS: &str = "pdf doc docx odt rtf txt md html pptx png jpg jpeg";
/// How many zips deep the code may be.
const MOST_NESTING: usize = 2;

#[derive(Clone, Debug)]
pub struct Student {
    pub id: String,
    pub name: String,
}

#[derive(Debug)]
pub struct HandIn {
    /// At least one. All of a group get its mark.
    pub students: Vec<Student>,
    pub late: bool,
    /// For a marker.
    pub notes: Vec<String>,
    pub(super) files: Files,
    /// The files and folders of the export that are its own, also those that are not used.
    pub(super) sources: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) enum Files {
    /// A file, a folder or a zip.
    Whole(PathBuf),
    /// The name that the student gave each file, and where it is.
    Loose(Vec<(PathBuf, PathBuf)>),
}

/// Sets a hand-in's own trouble, which costs only itself, apart from the machine's.
pub fn own_trouble<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(Error::Input(why)) => Ok(Err(why)),
        other => other.map(Ok),
    }
}

impl Student {
    pub(super) fn order(&self, other: &Student) -> Ordering {
        natord::compare(&self.id, &other.id).then(self.id.cmp(&other.id))
    }
}

impl HandIn {
    pub(super) fn new(students: Vec<Student>, files: Files) -> HandIn {
        HandIn {
            students,
            late: false,
            notes: Vec::new(),
            sources: match &files {
                Files::Whole(path) => vec![path.clone()],
                Files::Loose(_) => Vec::new(),
            },
            files,
        }
    }

    /// A folder keeps its whole name, which may be `ash.oak`.
    pub(super) fn plain(name: &str, path: PathBuf) -> HandIn {
        let stem = name.rsplit_once('.').filter(|_| !path.is_dir());
        let id = stem.map_or(name, |(stem, _)| stem).to_owned();
        let name = id.clone();
        HandIn::new(vec![Student { id, name }], Files::Whole(path))
    }

    /// That of its first student.
    pub fn id(&self) -> &str {
        &self.students[0].id
    }

    pub(super) fn name(&self) -> String {
        let names = Vec::from_iter(self.students.iter().map(|it| &*it.name));
        text::clip(&names.join(" & "), 100)
    }

    /// Goes on without a file that could not be unpacked.
    pub(super) fn lose(&mut self, file: &Path, note: String) {
        self.notes.push(note);
        match &mut self.files {
            Files::Whole(path) if !path.exists() => self.files = Files::Loose(Vec::new()),
            Files::Whole(_) => {}
            Files::Loose(files) => files.retain(|(_, path)| path != file || path.exists()),
        }
    }

    /// Where it is, unless it came as loose files.
    pub fn path(&self) -> Option<&Path> {
        match &self.files {
            Files::Whole(path) => Some(path),
            Files::Loose(_) => None,
        }
    }

    /// A private copy. An input error is the hand-in's own.
    pub fn copy(&self, loader: &Loader) -> Result<Snapshot> {
        let mut copy = match &self.files {
            Files::Whole(path) => Snapshot::take(loader.workspace(), path)?,
            Files::Loose(files) => Snapshot::gather(loader.workspace(), files)?,
        };
        for _ in 0..MOST_NESTING {
            match HandIn::lone_file(&copy).filter(|it| is_zip(it)) {
                Some(zip) => copy = Snapshot::take(loader.workspace(), &zip)?,
                None => break,
            }
        }
        if copy.is_empty() {
            return Err(Error::input("the hand-in is empty"));
        }
        Ok(copy)
    }

    /// What a copy calls the file that staff have `written`. A lone file of the same kind will
    /// do, since `ash.py` cannot also be called `player.py`.
    pub fn name_for(copy: &Snapshot, written: &str) -> String {
        if let Some(found) = in_any_case(copy.folder(), written) {
            return found;
        }
        let lone =
            HandIn::lone_file(copy).filter(|it| it.extension() == Path::new(written).extension());
        let name = lone.as_ref().and_then(|it| it.file_name()?.to_str());
        name.unwrap_or(written).to_owned()
    }

    /// The file of a copy that holds nothing else, apart from documents.
    pub fn lone_file(copy: &Snapshot) -> Option<PathBuf> {
        let mut found = entries(copy.folder()).ok()?;
        if found.len() > 1 {
            found.retain(|(_, path)| !has_extension(path, DOCUMENTS));
        }
        let [(_, only)] = <[_; 1]>::try_from(found).ok()?;
        only.is_file().then_some(only)
    }

    /// Equal for copies whose files hold the same, whatever they are called and whatever documents
    /// come with them.
    pub fn likeness(copy: &Snapshot) -> Option<String> {
        let is_own = |it: &DirEntry| !is_litter(&it.file_name().to_string_lossy());
        let walk = WalkDir::new(copy.folder()).min_depth(1).into_iter();
        let mut files = Vec::from_iter(walk.filter_entry(is_own).flatten());
        files.retain(|it| it.file_type().is_file());
        // Plain text may well be a player's data.
        let is_work =
            |it: &DirEntry| has_extension(it.path(), "txt") || !has_extension(it.path(), DOCUMENTS);
        if files.iter().any(is_work) {
            files.retain(is_work);
        }
        let digest = |file: &DirEntry| {
            let mut hasher = Sha256::new();
            io::copy(&mut File::open(file.path()).ok()?, &mut hasher).ok()?;
            Some(hex::encode(hasher.finalize()))
        };
        let mut digests = files.iter().map(digest).collect::<Option<Vec<_>>>()?;
        digests.sort();
        (!digests.is_empty()).then(|| hex::encode(Sha256::digest(digests.concat())))
    }

    /// As a player of a tournament. An input error is the hand-in's own.
    pub fn strategy(
        &self,
        loader: &Loader,
        entry: Option<&str>,
        build: Option<&str>,
    ) -> Result<Strategy> {
        let mut copy = self.copy(loader)?;
        if let Some(command) = build {
            copy = copy.build(loader.workspace(), command, None)?;
        }
        let entry = entry.map(|it| HandIn::name_for(&copy, it));
        Strategy::from_snapshot(Arc::new(copy), entry.as_deref())
    }
}

/// `written` as the folder spells it. On Windows and macOS, `Player.py` does for `player.py`.
fn in_any_case(folder: &Path, written: &str) -> Option<String> {
    let mut found = PathBuf::new();
    for step in written.split('/') {
        let here = folder.join(&found);
        if here.join(step).exists() {
            found.push(step);
        } else {
            let mut names = entries(&here).ok()?.into_iter().map(|(name, _)| name);
            found.push(names.find(|name| name.eq_ignore_ascii_case(step))?);
        }
    }
    found.into_os_string().into_string().ok()
}
