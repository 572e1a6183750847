//! Writes a snapshot's files, and hashes them. Links are made last, so nothing goes through one.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use super::contents::{Contents, Shape, Traits, stays_inside};
use super::entry::starts_as_a_program;
use super::snapshot::Facts;
use crate::error::{Blame, Error, Result};

const CHUNK_BYTES: u64 = 64 << 10;

pub(super) struct Writer<'a> {
    root: &'a Path,
    hasher: Sha256,
    /// Each with its target.
    links: Vec<(PathBuf, PathBuf)>,
    facts: Facts,
    is_tolerant: bool,
}

impl<'a> Writer<'a> {
    pub fn new(root: &'a Path) -> Result<Writer<'a>> {
        make_folder(root).map_err(|cause| blame(Path::new("."), cause))?;
        Ok(Writer {
            root,
            hasher: Sha256::new(),
            links: Vec::new(),
            facts: Facts::default(),
            is_tolerant: false,
        })
    }

    pub fn tolerant(self) -> Writer<'a> {
        Writer {
            is_tolerant: true,
            ..self
        }
    }

    /// A tolerant writer notes what is wrong with one file, and goes on.
    pub fn tolerate(&mut self, path: &Path, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(Error::Input(why)) if self.is_tolerant => {
                self.facts.damaged.push((path.to_owned(), why));
                Ok(())
            }
            other => other,
        }
    }

    pub fn copy(mut self, contents: Contents<PathBuf>) -> Result<Facts> {
        for (path, source, traits) in self.lay_out(contents)? {
            let file = File::open(source);
            let file = file.blame_input(format_args!("{} cannot be read", path.display()))?;
            self.file(&path, file, traits)?;
        }
        self.finish()
    }

    /// Makes the folders, and returns the files in the order in which they must be written.
    pub fn lay_out<S>(&mut self, mut contents: Contents<S>) -> Result<Vec<(PathBuf, S, Traits)>> {
        self.facts.wrapper = contents.remove_wrapper();
        for (path, _) in &mut self.facts.damaged {
            let inner = self
                .facts
                .wrapper
                .as_ref()
                .and_then(|it| path.strip_prefix(it).ok());
            *path = inner.unwrap_or(path).to_owned();
        }
        contents.items.sort_by(|a, b| a.path.cmp(&b.path));
        let (mut folders, mut files) = (BTreeSet::new(), Vec::new());
        for item in contents.items {
            let skipped = usize::from(!matches!(item.shape, Shape::Folder));
            let above = item.path.ancestors().skip(skipped);
            folders.extend(above.filter(|it| *it != "").map(Path::to_owned));
            match item.shape {
                Shape::Folder => {}
                Shape::Link(target) => self.links.push((item.path, target)),
                Shape::File(source, traits) => files.push((item.path, source, traits)),
            }
            // A zip need not list its folders.
            (contents.bounds).check_count(folders.len() + files.len() + self.links.len())?;
        }
        for folder in folders {
            let made = make_folder(&self.root.join(&folder));
            self.tolerate(&folder, made.map_err(|cause| blame(&folder, cause)))?;
        }
        Ok(files)
    }

    /// Leaves no part of a file that is damaged.
    pub fn file(&mut self, path: &Path, bytes: impl Read, traits: Traits) -> Result<()> {
        let file = File::create_new(self.root.join(path)).map_err(|cause| blame(path, cause))?;
        let filled = self.fill(file, path, bytes, traits);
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
        traits: Traits,
    ) -> Result<()> {
        let (shown, unwritten) = (path.display(), |cause| blame(path, cause));
        // A zip may lie about a size, and a file may grow.
        let mut bytes = bytes.take(traits.bytes + 1);
        let (mut contents, mut chunk, mut is_program) = (Sha256::new(), Vec::new(), None);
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
        if bytes.limit() != 1 {
            return Err(Error::input(format!(
                "{shown} is damaged, or changed while it was being read"
            )));
        }
        let is_made_executable = is_program == Some(true) && !traits.is_executable;
        if is_made_executable && path.iter().count() == 1 {
            self.facts.made_executable.push(path.to_owned());
        }
        let mode = match traits.is_executable || is_made_executable {
            true => 0o755,
            false => 0o644,
        };
        (file.set_permissions(Permissions::from_mode(mode))).map_err(unwritten)?;
        (traits.modified.map_or(Ok(()), |it| file.set_modified(it))).map_err(unwritten)?;
        self.note(b'f', path, &contents.finalize());
        Ok(())
    }

    pub fn finish(mut self) -> Result<Facts> {
        for (path, target) in std::mem::take(&mut self.links) {
            // Where each name at the top is someone else's, a link must keep to its own.
            let own = PathBuf::from_iter(path.iter().skip(self.is_tolerant.into()));
            if !leads_inside(&own, &target) {
                self.facts.left_out.push(path);
                continue;
            }
            let made = symlink(&target, self.root.join(&path));
            self.tolerate(&path, made.map_err(|cause| blame(&path, cause)))?;
            self.note(b'l', &path, &digest_of(&target));
        }
        self.facts.hash = hex::encode(self.hasher.finalize());
        Ok(self.facts)
    }

    fn note(&mut self, kind: u8, path: &Path, digest: &[u8]) {
        self.hasher
            .update([&[kind], &digest_of(path)[..], digest].concat());
    }
}

fn digest_of(path: &Path) -> Vec<u8> {
    Sha256::digest(path.as_os_str().as_encoded_bytes()).to_vec()
}

/// It is open to all, whatever the umask, because a player may run as another user.
fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// `..` is allowed only at the start, where it climbs real folders and so can be counted.
fn leads_inside(link: &Path, target: &Path) -> bool {
    let steps = || target.components().filter(|&it| it != Component::CurDir);
    let up = steps().take_while(|&it| it == Component::ParentDir).count();
    target != "" && up < link.iter().count() && stays_inside(&PathBuf::from_iter(steps().skip(up)))
}

/// A name can be at fault. Any other failure to write is the machine's.
fn blame(path: &Path, cause: io::Error) -> Error {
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
