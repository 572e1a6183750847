//! Reads a tar, which may be compressed with gzip. It has no index, so it is read twice.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::iter;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use flate2::read::MultiGzDecoder;
use tar::{Archive, Entry, EntryType};

use super::member::{DAMAGED, path_of};
use crate::error::{Blame, Error, Result};
use crate::source::listing::{Attributes, Bounds, Listing, Shape};
use crate::source::writer::{CopyFacts, Writer};
use crate::text;

/// The most that may lie between two members. The crate reads a long name whole into memory.
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub fn unpack(
    file: &File,
    is_compressed: bool,
    bounds: Bounds,
    mut writer: Writer,
) -> Result<CopyFacts> {
    let mut listing = Listing::new(bounds);
    each_member(file, is_compressed, bounds, |index, member| {
        let path = path_of(&text::name_of(&member.path_bytes()));
        let Some(shape) = shape(member, index, &path) else {
            return Ok(());
        };
        let added = listing.add(path.clone(), shape);
        writer.tolerate(&path, added)
    })?;
    listing.compose_accents();
    let files = writer.lay_out(listing)?.into_iter();
    let mut files: HashMap<usize, _> = files
        .map(|(path, index, attributes)| (index, (path, attributes)))
        .collect();
    each_member(file, is_compressed, bounds, |index, member| {
        let Some((path, attributes)) = files.remove(&index) else {
            return Ok(());
        };
        let written = writer.file(&path, member, attributes);
        writer.tolerate(&path, written)
    })?;
    writer.finish()
}

/// Whether the path of each file fits. Reading stops at the first that does not.
pub fn holds_only(
    file: &File,
    is_compressed: bool,
    bounds: Bounds,
    fits: impl Fn(&Path) -> bool,
) -> bool {
    let all_fit = each_member(file, is_compressed, bounds, |index, member| {
        let path = path_of(&text::name_of(&member.path_bytes()));
        match shape(member, index, &path) {
            Some(Shape::File(..)) if !fits(&path) => Err(Error::input("a file does not fit")),
            _ => Ok(()),
        }
    });
    all_fit.is_ok()
}

/// A reader that ends once it has given as many bytes as it is allowed.
struct Rationed<'a> {
    bytes: Box<dyn Read + 'a>,
    allowed: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let allowed = self.allowed.get();
        let count = self.bytes.by_ref().take(allowed).read(buffer)?;
        self.allowed.set(allowed - count as u64);
        Ok(count)
    }
}

/// Visits the members in order. One that is too large is refused before it is decompressed.
fn each_member(
    mut file: &File,
    is_compressed: bool,
    bounds: Bounds,
    mut visit: impl FnMut(usize, &mut Entry<Rationed>) -> Result<()>,
) -> Result<()> {
    file.rewind().blame_input(DAMAGED)?;
    let bytes: Box<dyn Read> = if is_compressed {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(BufReader::new(file))
    };
    let allowed = &Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(Rationed { bytes, allowed });
    let mut total = 0u64;
    for (index, member) in archive.entries().blame_input(DAMAGED)?.enumerate() {
        let mut member = member.blame_input(DAMAGED)?;
        let header_bytes = MAX_HEADER_BYTES.saturating_sub(allowed.get());
        total = total
            .saturating_add(member.size())
            .saturating_add(header_bytes);
        bounds.check_loosely(index, total)?;
        allowed.set(member.size() + MAX_HEADER_BYTES);
        visit(index, &mut member)?;
    }
    // The checksum of gzip comes last, and is looked at only when it is read.
    allowed.set(MAX_HEADER_BYTES);
    let rest = io::copy(&mut archive.into_inner(), &mut io::sink());
    rest.map(drop).blame_input(DAMAGED)
}

/// Returns `None` for a device, a pipe or a header.
fn shape(member: &Entry<Rationed>, index: usize, path: &Path) -> Option<Shape<usize>> {
    let header = member.header();
    let target = || Some(text::name_of(&member.link_name_bytes()?));
    match header.entry_type() {
        EntryType::Directory => Some(Shape::Folder),
        EntryType::Symlink => Some(Shape::Link(target()?.into())),
        EntryType::Link => Some(Shape::Link(way_between(path, &path_of(&target()?)))),
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            let since_epoch = header.mtime().ok().map(Duration::from_secs);
            let attributes = Attributes {
                bytes: member.size(),
                is_executable: header.mode().is_ok_and(|mode| mode & 0o111 != 0),
                modified: since_epoch.and_then(|time| UNIX_EPOCH.checked_add(time)),
            };
            Some(Shape::File(index, attributes))
        }
        _ => None,
    }
}

/// Returns the target for a link at `link` to `original`, both of which start from the archive's
/// top. It climbs no higher than it must, since the folders above may be removed as wrappers.
fn way_between(link: &Path, original: &Path) -> PathBuf {
    let folder = link.parent().unwrap_or(link);
    let shared = iter::zip(folder, original)
        .take_while(|(one, other)| one == other)
        .count();
    let up: PathBuf = folder.iter().skip(shared).map(|_| "..").collect();
    up.iter().chain(original.iter().skip(shared)).collect()
}
