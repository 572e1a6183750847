//! Zips and tars. Their crates only read: every file is written by the [`Writer`].

mod member;
mod tar;
mod zip;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::listing::Bounds;
use super::writer::{CopyFacts, Writer};
use crate::error::{Blame, Error, Result};

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// The extensions of archives that are not unpacked.
const OTHER_EXTENSIONS: [&str; 6] = ["7z", "rar", "bz2", "xz", "zst", "gz"];
const GZIP_START: &[u8] = b"\x1f\x8b";
/// A tar has these bytes at this place.
const TAR_MARK: (usize, &[u8]) = (257, b"ustar");

/// Returns `ash` for `ash.zip` or `ash.tar.gz`, and `None` for a name that is no archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// Whether `path` is named as an archive that can be unpacked, and is no folder.
pub fn is_archive(path: &Path) -> bool {
    archive_stem(&path.to_string_lossy()).is_some() && !path.is_dir()
}

pub fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || is_archive(path)
}

pub(super) fn is_other_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_other = |other: &&str| extension.eq_ignore_ascii_case(other);
    !is_archive(path) && OTHER_EXTENSIONS.iter().any(is_other)
}

/// Unpacks an archive through `writer`.
pub(super) fn unpack(path: &Path, bounds: Bounds, writer: Writer) -> Result<CopyFacts> {
    match open(path, bounds)? {
        (file, Format::Zip) => zip::unpack(file, bounds, writer),
        (file, Format::Tar { is_compressed }) => tar::unpack(&file, is_compressed, bounds, writer),
    }
}

/// Whether an archive can be read, and the path of each of its files fits. Nothing is unpacked.
pub fn archive_holds_only(path: &Path, fits: impl Fn(&Path) -> bool) -> bool {
    let bounds = Bounds::default();
    match open(path, bounds) {
        Ok((file, Format::Zip)) => zip::holds_only(file, fits),
        Ok((file, Format::Tar { is_compressed })) => {
            tar::holds_only(&file, is_compressed, bounds, fits)
        }
        Err(_) => false,
    }
}

enum Format {
    Zip,
    Tar { is_compressed: bool },
}

/// Opens an archive. The first bytes tell the format, since browsers and people rename archives.
fn open(path: &Path, bounds: Bounds) -> Result<(File, Format)> {
    let unreadable = "it cannot be read";
    let found = path.metadata().blame_input(unreadable)?;
    if !found.is_file() {
        return Err(Error::input("it is not a file"));
    }
    bounds.check_loosely(0, found.len())?;
    let mut file = File::open(path).blame_input(unreadable)?;
    let mut start = Vec::new();
    let read = (&file).take(512).read_to_end(&mut start);
    read.and_then(|_| file.rewind()).blame_input(unreadable)?;

    let (place, mark) = TAR_MARK;
    let is_compressed = start.starts_with(GZIP_START);
    let is_tar = !start.starts_with(b"PK") && start.get(place..place + mark.len()) == Some(mark);
    if is_compressed || is_tar {
        Ok((file, Format::Tar { is_compressed }))
    } else {
        Ok((file, Format::Zip))
    }
}
