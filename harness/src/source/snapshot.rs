//! A private copy of some files, as they were when it was taken.
//!
//! Here an [`Error::Input`] is the doing of whoever handed the files in, and names no path of ours.

use std::path::{Path, PathBuf};

use super::archive::{self, archive_stem, is_other_archive};
use super::identity::hash_of;
use super::kind::INIT_FILE;
use super::listing::{Attributes, Bounds, Listing, Shape};
use super::private_folder::{self, PrivateFolder};
use super::spelling::{find_in, unix_path};
use super::walk::{Links, paths_in};
use super::workspace::Workspace;
use super::writer::{CopyFacts, Owner, Writer};
use crate::error::{Blame, Error, Result};
use crate::text;

/// The copy is removed when this is dropped.
#[derive(Debug)]
pub struct Snapshot {
    pub(super) holder: PrivateFolder,
    pub(super) folder: PathBuf,
    pub(super) facts: CopyFacts,
}

impl Snapshot {
    /// Copies a file or a folder of the user's own, such as tests. Links are followed.
    pub fn of_staff(workspace: &Workspace, path: &Path) -> Result<Snapshot> {
        let name = path.file_name().filter(|_| !path.is_dir());
        Snapshot::of_staff_under(workspace, path, name.unwrap_or_default().as_ref())
    }

    /// The same, where the copy of `path` is called `name`.
    pub fn of_staff_under(workspace: &Workspace, path: &Path, name: &Path) -> Result<Snapshot> {
        let unreadable = format!("cannot read {}", path.display());
        let source = path.canonicalize().blame_input(unreadable)?;
        let own = workspace.supervisor()?.folder();
        let mut listing = Listing::new(Bounds::WIDE);
        let listed = listing.add_tree(&source, name, Links::Followed, &|path| path == own);
        match listed.and_then(|()| Snapshot::copy(workspace, listing)) {
            Ok(snapshot) => Ok(snapshot.copied_from(workspace, source)),
            Err(Error::Input(why)) => Err(Error::input(format!("{}: {why}", path.display()))),
            Err(other) => Err(other),
        }
    }

    /// Unpacks an archive of many people's work. A bad file in it is [`Snapshot::damaged`], as is
    /// each file of an `owner` who has more than a hand-in may, and costs nobody else.
    pub fn take_tolerantly(
        workspace: &Workspace,
        path: &Path,
        bounds: Bounds,
        owner: Owner,
    ) -> Result<Snapshot> {
        Snapshot::write(workspace, Some(owner), |writer| {
            archive::unpack(path, bounds, writer)
        })
    }

    /// Copies files of the user's own, each given as the name that it is to have and where it is.
    pub fn gather(workspace: &Workspace, files: &[(PathBuf, PathBuf)]) -> Result<Snapshot> {
        let mut listing = Listing::new(Bounds::WIDE);
        for (name, file) in files {
            listing.add_file(file, name)?;
            workspace.keep_secret(file);
        }
        Snapshot::copy(workspace, listing)
    }

    /// Writes out files that are in memory, each given by its path and its bytes.
    pub fn of_bytes(workspace: &Workspace, files: &[(&Path, &[u8])]) -> Result<Snapshot> {
        let mut listing = Listing::new(Bounds::WIDE);
        for &(path, bytes) in files {
            let attributes = Attributes {
                bytes: bytes.len() as u64,
                ..Attributes::default()
            };
            listing.add(path.to_owned(), Shape::File(bytes, attributes))?;
        }
        Snapshot::write(workspace, None, |mut writer| {
            for (path, bytes, attributes) in writer.lay_out(listing)? {
                writer.file(&path, bytes, attributes)?;
            }
            writer.finish()
        })
    }

    pub(super) fn unpack(workspace: &Workspace, path: &Path, bounds: Bounds) -> Result<Snapshot> {
        let mut snapshot = Snapshot::write(workspace, None, |writer| {
            archive::unpack(path, bounds, writer)
        })?;
        snapshot.name_top(path);
        Ok(snapshot)
    }

    pub(super) fn copy(workspace: &Workspace, listing: Listing<PathBuf>) -> Result<Snapshot> {
        Snapshot::write(workspace, None, |writer| writer.copy(listing))
    }

    /// Notes what this is a copy of. From now on no child may read that where it lies.
    pub(super) fn copied_from(mut self, workspace: &Workspace, source: PathBuf) -> Snapshot {
        workspace.keep_secret(&source);
        self.facts.source = Some(source);
        self
    }

    /// Notes that its top was this folder or archive.
    pub(super) fn name_top(&mut self, top: &Path) {
        let name = top.file_name().unwrap_or_default().to_string_lossy();
        self.facts.top_name = archive_stem(&name).unwrap_or(&name).to_owned();
    }

    fn write(
        workspace: &Workspace,
        owner: Option<Owner>,
        fill: impl FnOnce(Writer) -> Result<CopyFacts>,
    ) -> Result<Snapshot> {
        let holder = PrivateFolder::new(workspace.supervisor()?)?;
        let folder = holder.path().join("files");
        let facts = fill(Writer::new(&folder, owner)?)?;
        Ok(Snapshot {
            holder,
            folder,
            facts,
        })
    }

    /// Returns the folder that holds its files. Nothing may be written there.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the folder above [`Snapshot::folder`], which was its build's `HOME`.
    pub fn home(&self) -> &Path {
        self.holder.path()
    }

    /// Returns its identity: a SHA-256 of the names and bytes of its files, before any build.
    pub fn hash(&self) -> String {
        let hash = self.facts.manifest.hash();
        // A package may import itself by its name.
        if self.facts.manifest.files.contains_key(Path::new(INIT_FILE)) {
            return hash_of([&hash, &self.facts.top_name]);
        }
        hash
    }

    /// Returns the path within it and the SHA-256 of each file, before any build.
    pub fn files(&self) -> impl Iterator<Item = (&Path, String)> {
        let files = self.facts.manifest.files.iter();
        files.map(|(path, digest)| (path.as_path(), hex::encode(digest)))
    }

    /// Returns the absolute path of what it is a copy of.
    pub fn source(&self) -> Option<&Path> {
        self.facts.source.as_deref()
    }

    /// Returns where its files may lie outside the copy, for a hint.
    pub fn originals(&self) -> Vec<PathBuf> {
        let Some(source) = self.source() else {
            return Vec::new();
        };
        let folder = source.parent().filter(|_| self.is_lone()).unwrap_or(source);
        if !folder.is_dir() {
            return vec![source.to_owned()];
        }
        self.facts
            .manifest
            .paths()
            .map(|path| folder.join(path))
            .collect()
    }

    /// Returns the name of the folder that became its top.
    pub fn top_name(&self) -> &str {
        &self.facts.top_name
    }

    /// Returns the virtual environments and the `node_modules` to which it has links.
    pub fn installations(&self) -> &[PathBuf] {
        &self.facts.installations
    }

    /// Whether it is of a lone file and the neighbours that it names.
    pub fn is_lone(&self) -> bool {
        self.facts.is_lone
    }

    /// Whether it is of a lone file that names no neighbour.
    pub fn is_one_file(&self) -> bool {
        self.is_lone() && self.facts.manifest.paths().nth(1).is_none()
    }

    /// Returns the one folder that held all of an export, and was passed over.
    pub fn wrapper(&self) -> Option<&Path> {
        self.facts.wrapper.as_deref()
    }

    /// Returns the files that an export lacks, each with the reason.
    pub fn damaged(&self) -> &[(PathBuf, String)] {
        &self.facts.damaged
    }

    /// Returns a sentence for each of the first few things that were not copied, litter aside.
    pub fn omissions(&self) -> Vec<String> {
        let links = self.facts.outside_links.iter().take(3).map(|link| {
            let link = link.display();
            format!("{link} is a link that leads outside, and was left out")
        });
        let folders = self.facts.generated.iter().take(3).map(|folder| {
            let folder = folder.display();
            format!("{folder} was left out, to keep within the limits of size")
        });
        links.chain(folders).collect()
    }

    /// Returns the absolute path of a file within it, whose name may be in another case.
    pub fn file(&self, written: &str) -> Result<PathBuf> {
        let found = find_in(&self.folder, &unix_path(written));
        found.filter(|path| path.is_file()).ok_or_else(|| {
            let written = text::clip(written, 200);
            Error::input(format!("it has no file {written:?}; {}", self.contents()))
        })
    }

    /// Says what is at its top, for a message.
    pub fn contents(&self) -> String {
        let paths = paths_in(&self.folder);
        let name = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_folder = path.is_dir() && !path.is_symlink();
            name.into_owned() + if is_folder { "/" } else { "" }
        };
        let names: Vec<String> = paths.iter().map(name).collect();
        let mut parts = vec![if names.is_empty() {
            "it is empty".to_owned()
        } else {
            format!("it holds {}", text::clip(&names.join(", "), 500))
        }];
        parts.extend(self.omissions());
        if paths.iter().any(|path| is_other_archive(path)) {
            parts.push("only a zip, a tar or a tar.gz is unpacked".to_owned());
        }
        parts.join("; ")
    }

    /// Returns `text` with the paths of its files as their author would write them.
    pub fn shorten(&self, text: &str) -> String {
        self.holder
            .shorten(&private_folder::shorten(text, &self.folder))
    }
}
