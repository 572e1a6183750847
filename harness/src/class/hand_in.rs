//! One hand-in: its students, its time and its files.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use super::folder::{NamedFile, is_hidden_or_litter, named_files_in};
use super::student::Student;
use super::time::{Lateness, Time};
use super::work_digest::{is_code, work_digest};
use crate::error::{Error, Result};
use crate::source::{Snapshot, Source, archive_holds_only, is_archive, is_document};
use crate::text;

/// The work of one student or one group.
#[derive(Debug)]
pub struct HandIn {
    /// There is at least one, and all of a group get its mark.
    pub students: Vec<Student>,
    /// The name of the group, if the export or staff gave one.
    pub group: Option<String>,
    /// When it was handed in, if the export says.
    pub time: Option<Time>,
    /// What a marker should know of how it was read.
    pub notes: Vec<String>,
    /// What staff must settle before it can be given a mark.
    pub held: Option<String>,
    /// What the course site says, by its own deadline.
    pub(super) late: Lateness,
    /// Whether the course site gave it a deadline of its own.
    pub(super) has_own_deadline: bool,
    /// Canvas's number for its last upload, which orders hand-ins that have no time.
    pub(super) upload: Option<u64>,
    pub(super) files: Files,
    /// The files and folders of the export that it was made from.
    pub(super) sources: Vec<PathBuf>,
}

/// Where a hand-in's files are.
#[derive(Debug)]
pub(super) enum Files {
    /// A file, a folder or a zip.
    Whole(PathBuf),
    /// Files that lie among other students', each with the name that its student gave it.
    Loose(Vec<NamedFile>),
    /// Nothing could be unpacked, for this reason.
    Lost(String),
}

impl Files {
    /// Returns the files as they lie in the export. An archive is not opened.
    pub fn list(&self) -> Vec<NamedFile> {
        match self {
            Files::Whole(path) => named_files_in(path),
            Files::Loose(files) => files.clone(),
            Files::Lost(_) => Vec::new(),
        }
    }

    /// Whether there is more than documents and data. An archive counts unless it holds only
    /// documents, since its data may be a team's tests. So does what cannot be unpacked.
    pub fn has_code(&self) -> bool {
        let is_or_holds_code = |(name, path): &NamedFile| {
            if is_archive(path) {
                !archive_holds_only(path, is_document_or_litter)
            } else {
                is_code(name)
            }
        };
        matches!(self, Files::Whole(path) if !path.exists())
            || self.list().iter().any(is_or_holds_code)
    }
}

fn is_document_or_litter(path: &Path) -> bool {
    is_document(path) || path.iter().any(is_hidden_or_litter)
}

impl HandIn {
    pub(super) fn new(students: Vec<Student>, files: Files) -> HandIn {
        HandIn {
            students,
            group: None,
            time: None,
            notes: Vec::new(),
            held: None,
            late: Lateness::Unknown,
            has_own_deadline: false,
            upload: None,
            sources: match &files {
                Files::Whole(path) => vec![path.clone()],
                Files::Loose(_) | Files::Lost(_) => Vec::new(),
            },
            files,
        }
    }

    /// Returns the hand-in whose id is its file's name. A folder keeps all of a name such as
    /// `ash.oak`.
    pub(super) fn plain(name: &str, path: PathBuf) -> HandIn {
        let stem = name.rsplit_once('.').filter(|_| !path.is_dir());
        let id = stem.map_or(name, |(stem, _)| stem.strip_suffix(".tar").unwrap_or(stem));
        HandIn::new(vec![Student::new(id, id)], Files::Whole(path))
    }

    /// Returns the id of its first student.
    pub fn id(&self) -> &str {
        &self.students[0].id
    }

    pub(super) fn is_by(&self, id: &str) -> bool {
        self.students.iter().any(|student| student.id == id)
    }

    pub(super) fn order(&self, other: &HandIn) -> Ordering {
        self.students[0].order(&other.students[0])
    }

    /// Returns the name of its group, or else those of its students.
    pub(super) fn name(&self) -> String {
        let names: Vec<_> = self.students.iter().map(|student| &*student.name).collect();
        text::clip(&self.group.clone().unwrap_or(names.join(" & ")), 100)
    }

    /// Returns whether it was late: by `deadline` if its time is known, and otherwise by the course
    /// site's word. An extension that the site granted always holds.
    pub fn lateness(&self, deadline: Option<&ZonedDateTime>) -> Lateness {
        match (self.time, deadline) {
            (Some(time), Some(deadline)) if !self.has_own_deadline => time.lateness(deadline),
            _ => self.late,
        }
    }

    /// Goes on without the files that could not be unpacked, of which `note` tells.
    pub(super) fn lose_absent_files(&mut self, note: String) {
        if let Files::Loose(files) = &mut self.files {
            files.retain(|(_, path)| path.exists());
        }
        if self.files.list().is_empty() {
            self.files = Files::Lost(note);
        } else {
            self.notes.push(note);
        }
    }

    /// Returns where it is, unless it came as loose files.
    pub fn path(&self) -> Option<&Path> {
        match &self.files {
            Files::Whole(path) => Some(path),
            Files::Loose(_) | Files::Lost(_) => None,
        }
    }

    /// Returns its files, for a loader to open. An input error is the hand-in's own.
    pub fn source(&self) -> Result<Source> {
        match &self.files {
            Files::Whole(path) => Ok(Source::Path(path.clone())),
            Files::Loose(files) => Ok(Source::Loose(files.clone())),
            Files::Lost(why) => Err(Error::input(why)),
        }
    }

    /// Returns a digest that is equal for copies with the same work.
    pub fn work_digest(copy: &Snapshot) -> Option<String> {
        work_digest(&named_files_in(copy.folder()))
    }
}
