//! Writes a snapshot's files, and hashes them. Links are made last, so nothing goes through one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use super::identity::{Manifest, digest_of};
use super::kind::{Kind, starts_as_a_program};
use super::listing::{Attributes, Bounds, Item, Listing, Shape, stays_inside};
use crate::error::{Blame, Error, Result};
use crate::process::{self, os};

const CHUNK_BYTES: u64 = 64 << 10;

/// What came to light in making a copy.
#[derive(Clone, Debug, Default)]
pub(super) struct CopyFacts {
    /// The absolute path of what was copied. Loose files and bytes have none.
    pub source: Option<PathBuf>,
    pub manifest: Manifest,
    /// What records of versions 1 and 2 have as its hash.
    pub former_hash: String,
    pub is_lone: bool,
    /// The name that its top had.
    pub top_name: String,
    /// The folders of installed packages to which it has links.
    pub installations: Vec<PathBuf>,
    /// The one folder that held all of an export.
    pub wrapper: Option<PathBuf>,
    /// The links that lead outside.
    pub outside_links: Vec<PathBuf>,
    /// The folders that took it over its limits, and that a tool can make again.
    pub generated: Vec<PathBuf>,
    pub damaged: Vec<(PathBuf, String)>,
    /// The files that are executable only because we made them so.
    pub made_executable: BTreeSet<PathBuf>,
}

/// Says whose work a file of an export is, given its path.
pub type Owner<'a> = &'a dyn Fn(&Path) -> String;

/// The writer of one snapshot's folder.
pub(super) struct Writer<'a> {
    root: &'a Path,
    /// Each with its target.
    links: Vec<(PathBuf, PathBuf)>,
    facts: CopyFacts,
    /// Only an export has one. There a bad file is noted, and costs nobody but its owner.
    owner: Option<Owner<'a>>,
}

impl<'a> Writer<'a> {
    pub fn new(root: &'a Path, owner: Option<Owner<'a>>) -> Result<Writer<'a>> {
        make_folder(root).map_err(|cause| blame(Path::new("."), cause))?;
        Ok(Writer {
            root,
            links: Vec::new(),
            facts: CopyFacts::default(),
            owner,
        })
    }

    /// Notes what is wrong with one file of an export, and goes on. For any other source that is an
    /// error.
    pub fn tolerate(&mut self, path: &Path, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(Error::Input(why)) if self.owner.is_some() => {
                self.facts.damaged.push((path.to_owned(), why));
                Ok(())
            }
            other => other,
        }
    }

    pub fn copy(mut self, listing: Listing<PathBuf>) -> Result<CopyFacts> {
        for (path, source, attributes) in self.lay_out(listing)? {
            let file = File::open(source);
            let file = file.blame_input(format_args!("{} cannot be read", path.display()))?;
            self.file(&path, file, attributes)?;
        }
        self.finish()
    }

    /// Holds a listing to its bounds, makes its folders, and returns the files to be written.
    pub fn lay_out<Place>(
        &mut self,
        mut listing: Listing<Place>,
    ) -> Result<Vec<(PathBuf, Place, Attributes)>> {
        if let Some(owner) = self.owner {
            self.remove_wrapper(&mut listing);
            listing.items = self.fit_each(listing.items, owner);
        }
        self.facts.generated = listing.fit()?;
        listing
            .items
            .sort_by(|one, other| one.path.cmp(&other.path));
        let mut folders = BTreeSet::new();
        let mut files = Vec::new();
        for item in listing.items {
            // An archive need not list its folders.
            let skipped = usize::from(!matches!(item.shape, Shape::Folder));
            let above = item.path.ancestors().skip(skipped);
            folders.extend(above.filter(|&path| path != "").map(Path::to_owned));
            match item.shape {
                Shape::Folder => {}
                Shape::Link(target) => self.links.push((item.path, target)),
                Shape::File(place, attributes) => files.push((item.path, place, attributes)),
            }
            let count = folders.len() + files.len() + self.links.len();
            listing.bounds.check(count, 0)?;
        }
        for folder in folders {
            let made = make_folder(&self.root.join(&folder));
            self.tolerate(&folder, made.map_err(|cause| blame(&folder, cause)))?;
        }
        Ok(files)
    }

    fn remove_wrapper<Place>(&mut self, listing: &mut Listing<Place>) {
        let Some(wrapper) = listing.remove_wrapper() else {
            return;
        };
        for (path, _) in &mut self.facts.damaged {
            *path = path.strip_prefix(&wrapper).unwrap_or(path).to_owned();
        }
        self.facts.wrapper = Some(wrapper);
    }

    /// Returns the items of those owners who keep to a hand-in's bounds. The others are never read.
    fn fit_each<Place>(&mut self, items: Vec<Item<Place>>, owner: Owner) -> Vec<Item<Place>> {
        let mut shares = BTreeMap::new();
        for item in items {
            let share = shares.entry(owner(&item.path));
            let share = share.or_insert_with(|| Listing::new(Bounds::default()));
            share.items.push(item);
        }
        let mut kept = Vec::new();
        for mut share in shares.into_values() {
            let Err(error) = share.fit() else {
                kept.append(&mut share.items);
                continue;
            };
            let files = share.items.into_iter();
            let files = files.filter(|item| matches!(item.shape, Shape::File(..)));
            let lost = files.map(|item| (item.path, error.to_string()));
            self.facts.damaged.extend(lost);
        }
        kept
    }

    /// Leaves no part of a file that is damaged.
    pub fn file(&mut self, path: &Path, bytes: impl Read, attributes: Attributes) -> Result<()> {
        let file = File::create_new(self.root.join(path)).map_err(|cause| blame(path, cause))?;
        let filled = self.fill(file, path, bytes, attributes);
        if filled.is_err() {
            let _ = fs::remove_file(self.root.join(path));
        }
        filled
    }

    fn fill(
        &mut self,
        mut file: File,
        path: &Path,
        bytes: impl Read,
        attributes: Attributes,
    ) -> Result<()> {
        let shown = path.display();
        let unwritten = |cause| blame(path, cause);
        // An archive may lie about a size, and a file may grow.
        let mut bytes = bytes.take(attributes.bytes + 1);
        let mut contents = Sha256::new();
        let mut chunk = Vec::new();
        let mut is_program = None;
        loop {
            chunk.clear();
            let read = bytes.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk);
            if read.blame_input(format_args!("{shown} is damaged"))? == 0 {
                break;
            }
            is_program.get_or_insert_with(|| starts_as_a_program(&chunk));
            contents.update(&chunk);
            file.write_all(&chunk).map_err(unwritten)?;
        }
        // The reader was allowed one byte more than the stated size, so exactly one must be left.
        let has_stated_size = bytes.limit() == 1;
        if !has_stated_size {
            return Err(Error::input(format!(
                "{shown} is damaged, or changed while it was being read"
            )));
        }
        let is_made_executable = is_program == Some(true) && !attributes.is_executable;
        if is_made_executable {
            self.facts.made_executable.insert(path.to_owned());
        }
        let is_executable = attributes.is_executable || is_made_executable;
        let mode = if is_executable { 0o755 } else { 0o644 };
        os::set_mode(&self.root.join(path), mode).map_err(unwritten)?;
        let must_run = is_program == Some(true) && Kind::by_extension(path) != Some(Kind::Python);
        if must_run && !process::is_executable(&self.root.join(path)) {
            return Err(Error::machine(format!(
                "cannot run a copy of {shown}, because {} is mounted noexec; set TMPDIR to another folder",
                std::env::temp_dir().display()
            )));
        }
        if let Some(time) = attributes.modified {
            file.set_modified(time).map_err(unwritten)?;
        }
        let digest = contents.finalize().into();
        self.facts.manifest.files.insert(path.to_owned(), digest);
        Ok(())
    }

    pub fn finish(mut self) -> Result<CopyFacts> {
        for (path, target) in std::mem::take(&mut self.links) {
            // In an export each folder at the top is one student's, and a link must stay inside it.
            let owners_folders = usize::from(self.owner.is_some());
            let own: PathBuf = path.iter().skip(owners_folders).collect();
            if !leads_inside(&own, &target) {
                self.facts.outside_links.push(path);
                continue;
            }
            let made = os::symlink(&target, self.root.join(&path));
            self.tolerate(&path, made.map_err(|cause| blame(&path, cause)))?;
            self.facts.manifest.links.insert(path, digest_of(&target));
        }
        Ok(self.facts)
    }
}

/// Makes a folder that is open to all, whatever the umask, because a player may run as another
/// user.
pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)?;
    os::set_mode(path, 0o755)
}

/// Whether a link stays inside the copy. `..` is allowed only at the start, where it climbs real
/// folders and so can be counted.
pub(super) fn leads_inside(link: &Path, target: &Path) -> bool {
    let steps = || {
        target
            .components()
            .filter(|&step| step != Component::CurDir)
    };
    let up = steps().take_while(|&step| step == Component::ParentDir);
    let up = up.count();
    let down: PathBuf = steps().skip(up).collect();
    target != "" && up < link.iter().count() && stays_inside(&down)
}

/// Returns the error for a failure to write. A bad name is the source's own, and any other cause is
/// the machine's.
pub(super) fn blame(path: &Path, cause: io::Error) -> Error {
    let shown = crate::text::clip(&path.to_string_lossy(), 200);
    match cause.kind() {
        ErrorKind::AlreadyExists => Error::input(format!("it holds {shown:?} twice")),
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            Error::input(format!("no file can be called {shown:?}: {cause}"))
        }
        _ => Error::machine(format!(
            "cannot copy {shown} into {} (set TMPDIR to another): {cause}",
            std::env::temp_dir().display()
        )),
    }
}
