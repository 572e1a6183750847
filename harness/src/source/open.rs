//! The one way to open somebody's work: copy it, unpack it, find its top, and lay the overlay on
//! it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::archive::is_archive;
use super::listing::{Listing, stays_inside};
use super::outline::Outliner;
use super::recipe::{Recipe, Source};
use super::snapshot::Snapshot;
use super::top::{TopSearch, common_folder, work_in};
use super::walk::Links;
use super::workspace::Workspace;
use super::writer::{blame, leads_inside, make_folder};
use crate::error::{Blame, Error, Result};
use crate::process::{os, remove_scratch};

/// How many archives deep the work may lie.
const MAX_NESTING: usize = 4;

/// A copy whose archives have been opened.
struct Unwrapped {
    copy: Snapshot,
    top: Option<PathBuf>,
    /// The copies that held those archives, the outermost first.
    wrappings: Vec<Wrapping>,
}

/// A copy that held the work in an archive.
struct Wrapping {
    copy: Snapshot,
    archive: PathBuf,
    /// Whether it held nothing else but documents.
    is_alone: bool,
}

impl Snapshot {
    /// Returns a copy that is ready for its build. An input error is the source's own.
    pub fn open(
        workspace: &Workspace,
        source: &Source,
        recipe: &Recipe,
        outliner: &dyn Outliner,
    ) -> Result<Snapshot> {
        let search = TopSearch::new(recipe, outliner);
        let Unwrapped {
            mut copy,
            top,
            wrappings,
        } = take(workspace, source, recipe)?.unwrapped(workspace, recipe, &search)?;
        copy.facts.former_hash = copy.hash_without_wrapper();
        let work = work_in(&copy);
        let Some(common) = common_folder(&work) else {
            let omissions = copy.omissions().into_iter();
            let omissions: String = omissions.map(|omission| format!("; {omission}")).collect();
            return Err(Error::input(format!("it is empty{omissions}")));
        };
        let top = top.as_deref().unwrap_or(common);
        let name = match &work[..] {
            [only] if only.parent() == Some(top) && !only.is_symlink() => search.name_for(only)?,
            _ => None,
        };
        copy.descend(top)?;
        if let Some(name) = name.filter(|name| stays_inside(name)) {
            copy.rename(work[0].file_name().unwrap_or_default().as_ref(), &name)?;
        }
        for wrapping in wrappings.iter().rev() {
            copy.add_files_beside(wrapping)?;
        }
        if let Some(overlay) = &recipe.overlay {
            copy.lay_over(overlay)?;
        }
        if let Source::Path(path) = source {
            let path = path.canonicalize().blame_input("it cannot be read")?;
            if copy.top_name().is_empty() {
                copy.name_top(&path);
            }
            copy = copy.copied_from(workspace, path);
        }
        Ok(copy)
    }

    /// Unpacks the archive that holds the work, if there is one, and returns the top if it is
    /// found.
    fn unwrapped(
        mut self,
        workspace: &Workspace,
        recipe: &Recipe,
        search: &TopSearch,
    ) -> Result<Unwrapped> {
        let mut wrappings = Vec::new();
        for _ in 0..MAX_NESTING {
            if let Some(top) = search.top(&self)? {
                return Ok(Unwrapped {
                    copy: self,
                    top: Some(top),
                    wrappings,
                });
            }
            let work = work_in(&self);
            let archives: Vec<&PathBuf> = work.iter().filter(|file| is_archive(file)).collect();
            let [archive] = archives[..] else {
                break;
            };
            let is_alone = work.len() == 1;
            let inner = match Snapshot::unpack(workspace, archive, recipe.bounds) {
                Err(Error::Input(_)) if !is_alone => break,
                unpacked => unpacked?,
            };
            wrappings.push(Wrapping {
                archive: archive.clone(),
                copy: std::mem::replace(&mut self, inner),
                is_alone,
            });
        }
        // An archive beside other files may be data, so it counts only if the work is found in it.
        if let Some(outer) = wrappings.iter().position(|wrapping| !wrapping.is_alone) {
            wrappings.truncate(outer + 1);
            self = wrappings.remove(outer).copy;
        }
        Ok(Unwrapped {
            copy: self,
            top: None,
            wrappings,
        })
    }

    /// Adds to the top the files that lay beside an archive, unless it has its own of those names.
    /// A student may upload a zip, and then the one file that it lacked.
    fn add_files_beside(&mut self, wrapping: &Wrapping) -> Result<()> {
        for (path, &digest) in &wrapping.copy.facts.manifest.files {
            let file = wrapping.copy.folder.join(path);
            let name = Path::new(path.file_name().unwrap_or_default());
            let is_beside = file != wrapping.archive && file.parent() == wrapping.archive.parent();
            if is_beside && self.folder.join(name).symlink_metadata().is_err() {
                share(&file, &self.folder.join(name)).map_err(|cause| blame(name, cause))?;
                self.facts.manifest.files.insert(name.to_owned(), digest);
            }
        }
        Ok(())
    }

    fn hash_without_wrapper(&self) -> String {
        let manifest = &self.facts.manifest;
        let first = manifest.paths().next().and_then(|path| path.iter().next());
        let holds_all = |wrapper: &&Path| {
            let mut paths = manifest.paths();
            paths.all(|path| path.starts_with(wrapper) && path != *wrapper)
        };
        let wrapper = first.map(Path::new).filter(holds_all);
        manifest.within(wrapper.unwrap_or(Path::new(""))).hash()
    }

    /// Makes a folder within the copy its top, and removes all else.
    fn descend(&mut self, top: &Path) -> Result<()> {
        let within = top.strip_prefix(&self.folder).unwrap_or(top);
        if within == Path::new("") {
            return Ok(());
        }
        self.name_top(top);
        let outer = self.holder.path().join("outer");
        fs::rename(&self.folder, &outer)
            .and_then(|()| fs::rename(outer.join(within), &self.folder))
            .map_err(|cause| blame(within, cause))?;
        remove_scratch(&outer);

        let facts = &mut self.facts;
        let inside = |path: &PathBuf| Some(path.strip_prefix(within).ok()?.to_owned());
        facts.manifest = facts.manifest.within(within);
        facts.made_executable = facts.made_executable.iter().filter_map(inside).collect();
        facts.outside_links = facts.outside_links.iter().filter_map(inside).collect();
        facts.generated = facts.generated.iter().filter_map(inside).collect();
        for link in facts.manifest.links.clone().into_keys() {
            let path = self.folder.join(&link);
            if !fs::read_link(&path).is_ok_and(|target| leads_inside(&link, &target)) {
                fs::remove_file(&path).map_err(|cause| blame(&link, cause))?;
                facts.manifest.links.remove(&link);
                facts.outside_links.push(link);
            }
        }
        Ok(())
    }

    fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        let to: PathBuf = to.iter().filter(|&step| step != ".").collect();
        // Making room for `sums/sums` would remove a file called `sums`.
        if to.starts_with(from) {
            return Ok(());
        }
        self.make_room(&to)
            .and_then(|()| fs::rename(self.folder.join(from), self.folder.join(&to)))
            .map_err(|cause| blame(&to, cause))?;
        let files = &mut self.facts.manifest.files;
        if let Some(digest) = files.remove(from) {
            files.insert(to, digest);
        }
        Ok(())
    }

    /// Puts the overlay's files in place of any others.
    fn lay_over(&mut self, overlay: &Snapshot) -> Result<()> {
        for (path, &digest) in &overlay.facts.manifest.files {
            let from = overlay.folder.join(path);
            let to = self.folder.join(path);
            self.make_room(path)
                .and_then(|()| share(&from, &to))
                .map_err(|cause| blame(path, cause))?;
            self.facts.manifest.files.insert(path.clone(), digest);
        }
        for (path, &digest) in &overlay.facts.manifest.links {
            self.make_room(path)
                .and_then(|()| fs::read_link(overlay.folder.join(path)))
                .and_then(|target| os::symlink(target, self.folder.join(path)))
                .map_err(|cause| blame(path, cause))?;
            self.facts.manifest.links.insert(path.clone(), digest);
        }
        Ok(())
    }

    /// Makes real folders above `path`, and removes whatever is at it.
    fn make_room(&mut self, path: &Path) -> io::Result<()> {
        let mut within = PathBuf::new();
        for step in path {
            within.push(step);
            let place = self.folder.join(&within);
            let is_last = within == path;
            match place.symlink_metadata() {
                Ok(found) if found.is_dir() && !is_last => continue,
                Ok(found) if found.is_dir() => {
                    fs::remove_dir_all(&place)?;
                    self.facts.manifest.remove(&within);
                }
                Ok(_) => {
                    fs::remove_file(&place)?;
                    self.facts.manifest.files.remove(&within);
                    self.facts.manifest.links.remove(&within);
                }
                Err(_) => {}
            }
            if !is_last {
                make_folder(&place)?;
            }
        }
        Ok(())
    }
}

/// Gives one snapshot a file of another. Nothing writes to a snapshot, so the two share the file
/// where the file system allows.
fn share(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// Copies a source as it is, but that an archive is unpacked.
fn take(workspace: &Workspace, source: &Source, recipe: &Recipe) -> Result<Snapshot> {
    let mut listing = Listing::new(recipe.bounds);
    match source {
        Source::Bytes { name, bytes } => {
            let copy = Snapshot::of_bytes(workspace, &[(name.as_ref(), bytes)])?;
            let file = copy.folder.join(name);
            if is_archive(&file) {
                return Snapshot::unpack(workspace, &file, recipe.bounds);
            }
            return Ok(copy);
        }
        Source::Path(path) if is_archive(path) => {
            return Snapshot::unpack(workspace, path, recipe.bounds);
        }
        Source::Path(path) if path.is_dir() => {
            let folder = path.canonicalize().blame_input("it cannot be read")?;
            let mut left_out = workspace.uncopied()?;
            left_out.extend(recipe.left_out.iter().cloned());
            listing.add_tree(&folder, Path::new(""), Links::Kept, &|path| {
                left_out.contains(path)
            })?;
        }
        Source::Path(path) => {
            listing.add_file(path, path.file_name().unwrap_or_default().as_ref())?;
        }
        Source::Loose(files) => {
            for (name, file) in files {
                listing.add_file(file, name)?;
            }
        }
    }
    listing.compose_accents();
    Snapshot::copy(workspace, listing)
}
