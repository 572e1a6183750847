//! Finds the files beside a lone strategy that are part of it: those that it names, and those that
//! they name. The rest of its folder, which may be anyone's home, is never read.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::game::OTHER_FOLDERS;
use super::watch::{Group, Watch};
use crate::process::{Secrets, is_executable, is_personal};

/// Files that may name others.
const CODE: [&str; 10] = [
    "py", "so", "js", "mjs", "cjs", "class", "jar", "sh", "rb", "rkt",
];
/// A line with one of these may name a module without its extension.
const IMPORTING: [&str; 3] = ["import", "require", "java"];
/// A library with none of these cannot tell where it lies.
const SELF_LOCATING: [&str; 4] = ["ORIGIN", "dladdr", "dladdr1", "dlinfo"];
/// The one folder beside a strategy that it may read just because it names it.
pub const LIBRARIES: &str = "lib";
const MAX_READ_BYTES: u64 = 16 << 20;
const MAX_FILES_IN_FOLDER: usize = 2000;

/// What goes with one file.
#[derive(Debug, Default)]
pub struct Companions {
    /// Those that it names in full, and so may open in its working directory.
    pub opened: BTreeSet<PathBuf>,
    /// Those that it imports.
    pub imported: BTreeSet<PathBuf>,
    pub watch: Watch,
    pub finds_itself: bool,
}

/// Lists each folder once, and reads each file once, however many strategies share them.
pub struct Survey<'a> {
    secrets: &'a Secrets,
    /// With no sandbox, a strategy may itself write to the data beside it.
    watches_data: bool,
    opens_folders: bool,
    listings: HashMap<PathBuf, Listing>,
    parts: HashMap<PathBuf, Arc<Part>>,
}

#[derive(Default)]
struct Listing {
    by_name: HashMap<String, PathBuf>,
    by_module: HashMap<String, Vec<PathBuf>>,
}

/// A file or folder, and what it names.
#[derive(Default)]
struct Part {
    names: Companions,
    group: Option<Arc<Group>>,
}

impl<'a> Survey<'a> {
    pub fn new(secrets: &'a Secrets, watches_data: bool) -> Survey<'a> {
        Survey {
            secrets,
            watches_data,
            opens_folders: false,
            listings: HashMap::new(),
            parts: HashMap::new(),
        }
    }

    /// For a game, which can read any folder that it names.
    pub fn opening_folders(self) -> Survey<'a> {
        Survey {
            opens_folders: true,
            ..self
        }
    }

    pub fn companions(&mut self, file: &Path) -> Companions {
        let folder = file.parent().unwrap_or(file);
        let listing = (self.listings.entry(folder.to_owned()))
            .or_insert_with(|| Listing::of(folder, self.secrets, self.opens_folders));
        let mut all = Companions::default();
        listing.read(file, &mut all);
        let mut unread = Vec::from_iter(all.opened.union(&all.imported).cloned());
        let mut groups = BTreeMap::new();
        while let Some(path) = unread.pop() {
            if path == file || groups.contains_key(&path) {
                continue;
            }
            let part = (self.parts.entry(path.clone())).or_insert_with(|| {
                Arc::new(Part::of(
                    files_under(&path, self.secrets),
                    listing,
                    self.watches_data,
                ))
            });
            let Companions {
                opened, imported, ..
            } = &part.names;
            unread.extend(opened.union(imported).cloned());
            all.opened.extend(opened.iter().cloned());
            all.imported.extend(imported.iter().cloned());
            groups.insert(path, part.group.clone());
        }
        all.opened.remove(file);
        all.imported.remove(file);
        all.watch = Watch(groups.into_values().flatten().collect());
        all
    }
}

impl Listing {
    /// Only what the sandbox lets a strategy read.
    fn of(folder: &Path, secrets: &Secrets, opens_folders: bool) -> Listing {
        let mut listing = Listing::default();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let (path, Ok(name), Ok(found)) = (
                entry.path(),
                entry.file_name().into_string(),
                entry.metadata(),
            ) else {
                continue;
            };
            if name.starts_with('.') || is_copy_for_tests(&path) || secrets.cover(&path, &found) {
                continue;
            }
            let is_open = found.is_dir() && !secrets.lie_under(&path);
            if found.is_file() && is_code(&path) || is_open && path.join("__init__.py").exists() {
                let module = name.split('.').next().unwrap_or_default().to_owned();
                listing
                    .by_module
                    .entry(module)
                    .or_default()
                    .push(path.clone());
            }
            let is_readable = match opens_folders {
                true => !OTHER_FOLDERS.contains(&&*name),
                false => name == LIBRARIES,
            };
            if found.is_file() || is_open && is_readable && !is_personal(folder) {
                listing.by_name.insert(name, path);
            }
        }
        listing
    }

    fn read(&self, file: &Path, names: &mut Companions) {
        let mut bytes = Vec::new();
        let _ = File::open(file).map(|it| it.take(MAX_READ_BYTES).read_to_end(&mut bytes));
        names.finds_itself |= bytes.len() as u64 == MAX_READ_BYTES;
        let is_in_name = |it: &u8| it.is_ascii_alphanumeric() || b"._-+".contains(it) || *it > 127;
        for line in bytes
            .split(|&it| it == b'\n' || it == 0)
            .filter(|it| it.len() > 2)
        {
            let words = line.split(|it| !is_in_name(it)).filter(|it| !it.is_empty());
            let words = Vec::from_iter(words.filter_map(|it| str::from_utf8(it).ok()));
            let imports = |word: &&str| IMPORTING.iter().any(|it| word.contains(it));
            let is_import = !self.by_module.is_empty() && words.iter().any(imports);
            for word in words {
                names.finds_itself |= SELF_LOCATING.contains(&word);
                names.opened.extend(self.by_name.get(word).cloned());
                let module = word.split('.').next().filter(|_| is_import);
                let files = module.and_then(|it| self.by_module.get(it));
                names.imported.extend(files.into_iter().flatten().cloned());
            }
        }
    }
}

impl Part {
    fn of(mut files: Vec<PathBuf>, listing: &Listing, watches_data: bool) -> Part {
        files.retain(|file| watches_data || is_code(file));
        let mut part = Part::default();
        // An installed package can be large, and names nothing of the strategy's.
        if files.len() < MAX_FILES_IN_FOLDER {
            let code = files.iter().filter(|file| is_code(file));
            code.for_each(|file| listing.read(file, &mut part.names));
        }
        part.group = (!files.is_empty()).then(|| Group::new(files));
        part
    }
}

/// The first files under a folder, in order; or a file itself.
pub fn files_under(path: &Path, secrets: &Secrets) -> Vec<PathBuf> {
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "__pycache__"
    });
    let files = entries.flatten().filter(|entry| {
        (entry.path().symlink_metadata())
            .is_ok_and(|it| it.is_file() && !secrets.cover(entry.path(), &it))
    });
    (files.take(MAX_FILES_IN_FOLDER).map(|it| it.into_path())).collect()
}

/// Whether this is the copy of our package that `xadmin new` puts in a project. The host has its
/// own, so the copy is no part of what plays.
pub fn is_copy_for_tests(path: &Path) -> bool {
    path.ends_with("xadmin") && path.join("project.json").exists()
}

pub fn is_code(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut extensions = name.split('.').skip(1);
    extensions.any(|it| CODE.contains(&it)) || !name.contains('.') && is_executable(file)
}
