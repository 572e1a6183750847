//! Reads a zip.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use zip::{CompressionMethod, ZipArchive};

use super::member::{DAMAGED, path_of};
use crate::error::{Blame, Error, Result};
use crate::source::listing::{Attributes, Bounds, Listing, Shape};
use crate::source::writer::{CopyFacts, Writer};
use crate::text;

const MAX_LINK_BYTES: u64 = 4096;

type Archive = ZipArchive<BufReader<File>>;

pub fn unpack(file: File, bounds: Bounds, mut writer: Writer) -> Result<CopyFacts> {
    let mut archive = ZipArchive::new(BufReader::new(file)).blame_input(DAMAGED)?;
    bounds.check_loosely(archive.len(), 0)?;
    let mut listing = Listing::new(bounds);
    for index in 0..archive.len() {
        let member = archive.by_index_data(index).blame_input(DAMAGED)?;
        // macOS writes UTF-8 without saying so.
        let name = match (str::from_utf8(member.name_raw()), member.name()) {
            (Ok(name), _) => name.to_owned(),
            (_, Ok(name)) => name.into(),
            _ => String::from_utf8_lossy(member.name_raw()).into_owned(),
        };
        let path = path_of(&name);
        let shape = shape(&mut archive, index, &name);
        let added = shape.and_then(|shape| listing.add(path.clone(), shape));
        writer.tolerate(&path, added)?;
    }
    listing.compose_accents();
    for (path, index, attributes) in writer.lay_out(listing)? {
        let bytes = archive.by_index(index).blame_input(DAMAGED);
        let written = bytes.and_then(|bytes| writer.file(&path, bytes, attributes));
        writer.tolerate(&path, written)?;
    }
    writer.finish()
}

/// Whether the path of each file fits.
pub fn holds_only(file: File, fits: impl Fn(&Path) -> bool) -> bool {
    ZipArchive::new(BufReader::new(file)).is_ok_and(|archive| {
        let mut names = archive.file_names_raw().map(text::name_of);
        names.all(|name| name.ends_with(['/', '\\']) || fits(&path_of(&name)))
    })
}

fn shape(archive: &mut Archive, index: usize, name: &str) -> Result<Shape<usize>> {
    let member = archive.by_index_data(index).blame_input(DAMAGED)?;
    if name.ends_with(['/', '\\']) || member.is_dir() {
        return Ok(Shape::Folder);
    }
    if member.encrypted() {
        return Err(Error::input("it has a password; zip it again without one"));
    }
    if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&member.compression()) {
        return Err(Error::input(format!(
            "{name} is compressed in an unusual way; zip it again with Deflate"
        )));
    }
    if member.is_symlink() {
        let link = archive.by_index(index).blame_input(DAMAGED)?;
        let mut target = String::new();
        let read = link.take(MAX_LINK_BYTES).read_to_string(&mut target);
        read.blame_input(DAMAGED)?;
        return Ok(Shape::Link(target.into()));
    }
    let attributes = Attributes {
        bytes: member.size(),
        is_executable: member.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
        modified: member.last_modified().and_then(moment),
    };
    Ok(Shape::File(index, attributes))
}

/// Returns a member's time, read as UTC. A zip does not say in which zone its times are, and only
/// their order matters.
fn moment(time: zip::DateTime) -> Option<SystemTime> {
    let parts = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ];
    let [month, day, hour, minute, second] = parts.map(|part| part as i8);
    let civil = DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()?;
    Offset::UTC.to_timestamp(civil).ok()?.try_into().ok()
}
