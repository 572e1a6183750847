//! A class's hand-ins, from a plain folder or as Canvas, Moodle and Gradescope export them.

mod gradescope;
mod hand_in;
mod layout;
mod sorting;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

pub use hand_in::{HandIn, Student, own_trouble};

use crate::error::{Blame, Error, Result};
use crate::loader::{Bounds, Loader, Snapshot};
use crate::{report, text};

/// The folder of hand-ins within a contest's export, and the sheet beside it.
pub const CLASS: &str = "class";
pub const STANDINGS: &str = "standings.csv";
/// Wide enough that one large hand-in meets its own limit, and not the class's.
const BOUNDS: Bounds = Bounds {
    megabytes: 32_768,
    files: 2_000_000,
};
/// What desktops and tools leave in a folder, besides hidden files.
const LITTER: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Canvas,
    Moodle,
    Gradescope,
}

pub struct Class {
    pub layout: Layout,
    /// In the natural order of their ids, no two of which are the same.
    pub hand_ins: Vec<HandIn>,
    /// Holds the hand-ins, if the class came as a zip.
    _unpacked: Option<Snapshot>,
}

impl Class {
    /// `path` is a folder or a zip. What is at the paths in `except` is nobody's hand-in.
    pub fn read(loader: &Loader, path: &Path, except: &[PathBuf]) -> Result<Class> {
        let shown = path.display();
        let is_folder = (path
            .metadata()
            .blame_input(format_args!("cannot read {shown}"))?)
        .is_dir();
        if !is_folder && !is_zip(path) {
            return Err(Error::input(format!(
                "{shown} is neither a folder of hand-ins nor a zip of them"
            )));
        }
        let unpacked =
            (!is_folder).then(|| Snapshot::take_tolerantly(loader.workspace(), path, BOUNDS));
        let unpacked = own_trouble(unpacked.transpose())?;
        let unpacked = unpacked.blame_input(format_args!("cannot read {shown}"))?;
        let root = unpacked.as_ref().map_or(path, Snapshot::folder);
        if root.join(CLASS).is_dir() && root.join(STANDINGS).is_file() {
            let class = match is_folder {
                true => format!("give {}", path.join(CLASS).display()),
                false => format!("unpack it, and give its folder {CLASS}"),
            };
            return Err(Error::input(format!(
                "{shown} is a contest's whole export; for its hand-ins, {class}"
            )));
        }
        let damaged = unpacked.as_ref().map_or(&[][..], Snapshot::damaged);
        let damaged = Vec::from_iter(damaged.iter().map(|(file, why)| (root.join(file), why)));
        let top = match &entries(root)?[..] {
            [(_, only)] if only.join(gradescope::METADATA).is_file() => only.clone(),
            _ => root.to_owned(),
        };
        // Unpacking passes over a folder that stands alone, even the only student's.
        let wrapper = unpacked.as_ref().and_then(|it| it.wrapper()?.to_str());
        let mut found = match wrapper.filter(|it| layout::moodle(it).is_some()) {
            Some(name) => vec![(name.to_owned(), root.to_owned())],
            None => entries_with(&top, damaged.iter().map(|(file, _)| &**file))?,
        };
        let except = Vec::from_iter(except.iter().flat_map(|it| it.canonicalize()));
        found.retain(|(_, path)| !path.canonicalize().is_ok_and(|it| except.contains(&it)));

        let (layout, mut hand_ins) = sorting::into_hand_ins(found)?;
        for (file, why) in damaged {
            let name = text::clip(&file.file_name().unwrap_or_default().to_string_lossy(), 200);
            let note = format!("{name} could not be unpacked from the class's zip ({why})");
            let owns = |it: &&mut HandIn| it.sources.iter().any(|own| file.starts_with(own));
            match hand_ins.iter_mut().find(owns) {
                Some(owner) => owner.lose(&file, note),
                None => report::note(&note),
            }
        }
        if hand_ins.is_empty() {
            return Err(Error::input(format!("there are no hand-ins in {shown}")));
        }
        Ok(Class {
            layout,
            hand_ins,
            _unpacked: unpacked,
        })
    }

    /// Whether a plain class has a file at this path, as it would if it were itself a hand-in.
    pub fn has_file(&self, written: &str) -> bool {
        let top = self.hand_ins.iter().find_map(|it| it.path()?.parent());
        self.layout == Layout::Plain && top.is_some_and(|it| it.join(written).is_file())
    }

    /// The one hand-in that is this file, folder or zip.
    pub fn of_one(path: &Path) -> Result<Class> {
        let real = path.canonicalize();
        let real = real.blame_input(format_args!("cannot read {}", path.display()))?;
        let name = path
            .file_name()
            .or(real.file_name())
            .unwrap_or("hand-in".as_ref());
        Ok(Class {
            layout: Layout::Plain,
            hand_ins: vec![HandIn::plain(&name.to_string_lossy(), path.to_owned())],
            _unpacked: None,
        })
    }

    /// Each with the index of their hand-in, in the natural order of their ids.
    pub fn students(&self) -> impl Iterator<Item = (usize, &Student)> {
        let all = (self.hand_ins.iter().enumerate())
            .flat_map(|(index, it)| it.students.iter().map(move |student| (index, student)));
        let mut all = Vec::from_iter(all);
        all.sort_by(|(_, one), (_, other)| one.order(other));
        all.into_iter()
    }

    /// What to call each hand-in in a table. No two are alike, and none is among those `taken`.
    pub fn names<'a>(&self, taken: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut taken: HashSet<String> = taken.into_iter().map(str::to_owned).collect();
        let name = |it: &HandIn| match self.layout {
            Layout::Plain => it.id().to_owned(),
            _ => it.name(),
        };
        let plain = Vec::from_iter(self.hand_ins.iter().map(name));
        let distinct = |(hand_in, name): (&HandIn, &String)| {
            let mut chosen = name.clone();
            let mut is_shared = plain.iter().filter(|&it| it == name).count() > 1;
            while is_shared || !taken.insert(chosen.clone()) {
                chosen = format!("{chosen} ({})", hand_in.id());
                is_shared = false;
            }
            chosen
        };
        self.hand_ins.iter().zip(&plain).map(distinct).collect()
    }
}

/// The name and path of each thing in a folder, in order, without litter.
pub fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    entries_with(folder, std::iter::empty())
}

/// The same, as if the `lost` files were there.
fn entries_with<'a>(
    folder: &Path,
    lost: impl Iterator<Item = &'a Path>,
) -> Result<Vec<(String, PathBuf)>> {
    let doing = format!("cannot read {}", folder.display());
    let lost = lost.filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
    let mut names = Vec::from_iter(lost.map(ToOwned::to_owned));
    for entry in fs::read_dir(folder).blame_input(&doing)? {
        names.push(entry.blame_input(&doing)?.file_name());
    }
    let named = names
        .iter()
        .map(|it| (text::name_of(it.as_encoded_bytes()), folder.join(it)));
    let mut found = Vec::from_iter(named);
    found.retain(|(name, _)| !is_litter(name));
    found.sort();
    found.dedup();
    Ok(found)
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.contains(&name)
}

fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip") && path.is_file()
}

/// `extensions` are separated by spaces.
pub fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.split(' ').any(|it| own.eq_ignore_ascii_case(it))
}
