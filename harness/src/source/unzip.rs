//! Lists a zip's contents. The crate only reads: every file is written by [`Writer`].

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use zip::{CompressionMethod, ZipArchive};

use super::contents::{Bounds, Contents, Shape, Traits};
use super::snapshot::Facts;
use super::writer::Writer;
use crate::error::{Blame, Error, Result};

const DAMAGED: &str = "it is damaged, or is not a zip";
const MAX_LINK_BYTES: u64 = 4096;
/// A zip may hold this many times the limit, as long as the rest is passed over.
const SLACK: usize = 4;

type Archive = ZipArchive<BufReader<File>>;

pub(super) fn unpack(path: &Path, bounds: Bounds, mut writer: Writer) -> Result<Facts> {
    let found = path.metadata().blame_input("it cannot be read")?;
    if !found.is_file() {
        return Err(Error::input("it is not a file"));
    } else if found.len() >> 20 > bounds.megabytes {
        let most = bounds.megabytes;
        return Err(Error::input(format!("it is over the limit of {most} MB")));
    }
    let file = File::open(path).blame_input("it cannot be read")?;
    let mut archive = ZipArchive::new(BufReader::new(file)).blame_input(DAMAGED)?;
    bounds.check_count(archive.len() / SLACK)?;
    let mut contents = Contents::new(bounds);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).blame_input(DAMAGED)?;
        let name = (entry.name().map(String::from))
            .unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()).into_owned());
        // Windows' own tools have written `\` between folders.
        let name = name.replace('\\', "/");
        let path = PathBuf::from_iter(Path::new(&name).iter().filter(|&it| it != "."));
        let shape = shape(&mut archive, index, &name);
        let added = shape.and_then(|shape| contents.add(path.clone(), shape));
        writer.tolerate(&path, added)?;
    }
    for (path, index, traits) in writer.lay_out(contents)? {
        let bytes = archive.by_index(index).blame_input(DAMAGED);
        let written = bytes.and_then(|bytes| writer.file(&path, bytes, traits));
        writer.tolerate(&path, written)?;
    }
    writer.finish()
}

fn shape(archive: &mut Archive, index: usize, name: &str) -> Result<Shape<usize>> {
    let entry = archive.by_index_data(index).blame_input(DAMAGED)?;
    let usual = [CompressionMethod::STORE, CompressionMethod::DEFLATE];
    let most = Bounds::default().megabytes;
    let problem = if name.ends_with('/') || entry.is_dir() {
        return Ok(Shape::Folder);
    } else if entry.encrypted() {
        "it has a password; zip it again without one".to_owned()
    } else if !usual.contains(&entry.compression()) {
        format!("{name} is compressed in an unusual way; zip it again with Deflate")
    } else if entry.size() > most << 20 {
        format!("it is over the limit of {most} MB")
    } else if entry.is_symlink() {
        let (link, mut target) = (archive.by_index(index).blame_input(DAMAGED)?, String::new());
        (link.take(MAX_LINK_BYTES).read_to_string(&mut target)).blame_input(DAMAGED)?;
        return Ok(Shape::Link(target.into()));
    } else {
        let traits = Traits {
            bytes: entry.size(),
            is_executable: entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
            modified: entry.last_modified().and_then(moment),
        };
        return Ok(Shape::File(index, traits));
    };
    Err(Error::Input(problem))
}

/// A zip does not say in which zone its times are, and only their order matters.
fn moment(time: zip::DateTime) -> Option<SystemTime> {
    let parts = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ];
    let [month, day, hour, minute, second] = parts.map(|it| it as i8);
    let civil = DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()?;
    Offset::UTC.to_timestamp(civil).ok()?.try_into().ok()
}
