//! A private copy of a file, a folder or a zip, as it was when it was taken.
//!
//! Here an [`Error::Input`] is the doing of whoever handed it in, and names no path of ours.

mod build;
mod contents;
mod entry;
mod unzip;
mod writer;

use std::path::{Path, PathBuf};

pub use contents::Bounds;
pub(super) use entry::{defines_player, holds_a_strategy};

use super::Loader;
use super::workplace::Private;
use crate::error::{Blame, Error, Result};
use crate::text;
use contents::Contents;
use writer::Writer;

/// The copy is removed when this is dropped.
#[derive(Debug)]
pub struct Snapshot {
    holder: Private,
    folder: PathBuf,
    facts: Facts,
}

/// What came to light in making the copy.
#[derive(Clone, Debug, Default)]
struct Facts {
    /// Absolute. Loose files have none.
    source: Option<PathBuf>,
    hash: String,
    wrapper: Option<PathBuf>,
    left_out: Vec<PathBuf>,
    damaged: Vec<(PathBuf, String)>,
    /// The files at the top that are executable only because we made them so.
    made_executable: Vec<PathBuf>,
}

/// Whether `path` is a folder, or is named as a zip is.
pub fn is_folder_or_zip(path: &Path) -> bool {
    path.is_dir() || (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

impl Snapshot {
    pub fn take(loader: &Loader, path: &Path) -> Result<Snapshot> {
        Snapshot::take_within(loader, path, Bounds::default())
    }

    pub fn take_within(loader: &Loader, path: &Path, bounds: Bounds) -> Result<Snapshot> {
        Snapshot::take_without(loader, path, bounds, &[])
    }

    /// The `hidden` paths are left out of a folder, as the loader's secrets are.
    pub(super) fn take_without(
        loader: &Loader,
        path: &Path,
        bounds: Bounds,
        hidden: &[PathBuf],
    ) -> Result<Snapshot> {
        let source = path.canonicalize().blame_input("it cannot be read")?;
        let mut snapshot = Snapshot::write(loader, |writer| {
            if source.is_dir() {
                let mut hidden = [hidden, &loader.settings().secrets].concat();
                hidden.push(loader.supervisor()?.folder().to_owned());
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
    pub fn take_tolerantly(loader: &Loader, zip: &Path, bounds: Bounds) -> Result<Snapshot> {
        Snapshot::write(loader, |writer| {
            unzip::unpack(zip, bounds, writer.tolerant())
        })
    }

    /// Of loose files, each given as the name that it is to have, and where it is now.
    pub fn gather(loader: &Loader, files: &[(PathBuf, PathBuf)]) -> Result<Snapshot> {
        let contents = Contents::of_files(files, Bounds::default())?;
        Snapshot::write(loader, |writer| writer.copy(contents))
    }

    fn write(loader: &Loader, fill: impl FnOnce(Writer) -> Result<Facts>) -> Result<Snapshot> {
        let holder = Private::new(loader)?;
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
        let path = super::names::unix_path(written);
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
    fn listing(&self) -> String {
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
