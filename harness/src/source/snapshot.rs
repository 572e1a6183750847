//! A private copy of a file, a folder or a zip, as it was when it was taken.
//!
//! Here an [`Error::Input`] is the doing of whoever handed it in, and names no path of ours.

use std::path::{Path, PathBuf};

use super::contents::{self, Bounds, Contents};
use super::workplace::Private;
use super::workspace::Workspace;
use super::writer::Writer;
use super::{entry, unzip};
use crate::error::{Blame, Error, Result};
use crate::text;

/// The copy is removed when this is dropped.
#[derive(Debug)]
pub struct Snapshot {
    pub(super) holder: Private,
    pub(super) folder: PathBuf,
    pub(super) facts: Facts,
}

/// What came to light in making the copy.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    /// Absolute. Loose files have none.
    pub source: Option<PathBuf>,
    pub hash: String,
    pub wrapper: Option<PathBuf>,
    pub left_out: Vec<PathBuf>,
    pub damaged: Vec<(PathBuf, String)>,
    /// The files at the top that are executable only because we made them so.
    pub made_executable: Vec<PathBuf>,
}

/// Whether `path` is a folder, or is named as a zip is.
pub fn is_folder_or_zip(path: &Path) -> bool {
    path.is_dir() || (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

impl Snapshot {
    pub fn take(workspace: &Workspace, path: &Path) -> Result<Snapshot> {
        Snapshot::take_within(workspace, path, Bounds::default())
    }

    pub fn take_within(workspace: &Workspace, path: &Path, bounds: Bounds) -> Result<Snapshot> {
        Snapshot::take_without(workspace, path, bounds, &[])
    }

    /// The `hidden` paths are left out of a folder, as the workspace's secrets are.
    pub fn take_without(
        workspace: &Workspace,
        path: &Path,
        bounds: Bounds,
        hidden: &[PathBuf],
    ) -> Result<Snapshot> {
        let source = path.canonicalize().blame_input("it cannot be read")?;
        let mut snapshot = Snapshot::write(workspace, |writer| {
            if source.is_dir() {
                let mut hidden = [hidden, &workspace.policy().secrets].concat();
                hidden.push(workspace.supervisor()?.folder().to_owned());
                writer.copy(Contents::of_folder(&source, &hidden, bounds)?)
            } else if is_folder_or_zip(path) {
                unzip::unpack(&source, bounds, writer)
            } else {
                let name = path.file_name().unwrap_or_default().into();
                writer.copy(Contents::of_files(&[(name, source.clone())], bounds)?)
            }
        })?;
        snapshot.facts.source = Some(source);
        Ok(snapshot)
    }

    /// Of a zip that holds many people's work. A bad file in it is [`Snapshot::damaged`], and
    /// costs nobody else.
    pub fn take_tolerantly(workspace: &Workspace, zip: &Path, bounds: Bounds) -> Result<Snapshot> {
        Snapshot::write(workspace, |writer| {
            unzip::unpack(zip, bounds, writer.tolerant())
        })
    }

    /// Of loose files, each given as the name that it is to have, and where it is now.
    pub fn gather(workspace: &Workspace, files: &[(PathBuf, PathBuf)]) -> Result<Snapshot> {
        let contents = Contents::of_files(files, Bounds::default())?;
        Snapshot::write(workspace, |writer| writer.copy(contents))
    }

    fn write(
        workspace: &Workspace,
        fill: impl FnOnce(Writer) -> Result<Facts>,
    ) -> Result<Snapshot> {
        let holder = Private::new(workspace.supervisor()?)?;
        let folder = holder.path().join("files");
        let facts = fill(Writer::new(&folder)?)?;
        Ok(Snapshot {
            holder,
            folder,
            facts,
        })
    }

    /// Nothing may be written here.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder above [`Snapshot::folder`], which was its build's `HOME`.
    pub fn home(&self) -> &Path {
        self.holder.path()
    }

    /// SHA-256, in hexadecimal, of the names and bytes of its files, before any build.
    pub fn hash(&self) -> &str {
        &self.facts.hash
    }

    /// What it is a copy of.
    pub fn source(&self) -> Option<&Path> {
        self.facts.source.as_deref()
    }

    /// The one folder that held everything, and was passed over.
    pub fn wrapper(&self) -> Option<&Path> {
        self.facts.wrapper.as_deref()
    }

    /// The links that were not copied, because they lead outside.
    pub fn left_out(&self) -> &[PathBuf] {
        &self.facts.left_out
    }

    /// The files that a tolerant snapshot lacks, each with the reason.
    pub fn damaged(&self) -> &[(PathBuf, String)] {
        &self.facts.damaged
    }

    pub fn is_empty(&self) -> bool {
        entry::names_in(&self.folder).is_empty()
    }

    /// The absolute path of a file within it. `written` may begin with the wrapping folder.
    pub fn file(&self, written: &str) -> Result<PathBuf> {
        let path = unix_path(written);
        let path = path.strip_prefix(".").unwrap_or(&path);
        let unwrapped = self.wrapper().and_then(|it| path.strip_prefix(it).ok());
        // A build may have left a link to anywhere.
        let is_inside = |path: &PathBuf| {
            let real = path.canonicalize();
            real.is_ok_and(|it| it.starts_with(&self.folder) && it.is_file())
        };
        let relative = [Some(path), unwrapped].into_iter().flatten();
        let mut candidates =
            (relative.filter(|it| contents::stays_inside(it))).map(|it| self.folder.join(it));
        candidates.find(is_inside).ok_or_else(|| {
            let written = text::clip(written, 200);
            Error::input(format!("it has no file {written:?}; {}", self.listing()))
        })
    }

    /// What is at its top, for a message.
    pub(super) fn listing(&self) -> String {
        let mut listing = match &entry::names_in(&self.folder)[..] {
            [] => "it is empty".to_owned(),
            names => format!("it holds {}", text::clip(&names.join(", "), 500)),
        };
        if let Some(link) = self.left_out().first() {
            let link = link.display();
            listing += &format!("; {link} is a link that leads outside, and was left out");
        }
        listing
    }

    /// `text` with the paths of its files as their author would write them.
    pub fn shorten(&self, text: &str) -> String {
        self.holder
            .shorten(&super::workplace::shorten(text, &self.folder))
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Snapshot) -> bool {
        self.folder == other.folder
    }
}

/// Reads `\` as `/`, even where JSON took `\t` in `bots\third.py` for an escape, and `~` as home.
pub fn unix_path(written: &str) -> PathBuf {
    let escapes = [
        ('\\', "/"),
        ('\t', "/t"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\x08', "/b"),
        ('\x0c', "/f"),
    ];
    let path = escapes.iter().fold(written.to_owned(), |path, (from, to)| {
        path.replace(*from, to)
    });
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
