//! The folders that `xadmin new` and `xadmin game new` write.

mod game;
mod league;
mod readme;
mod sdk;
mod strategy;
mod terms;
mod testing;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

pub use game::GameLanguage;
pub use league::FILE as LEAGUE_FILE;
pub use strategy::Language;
pub use terms::Terms;

use crate::error::{Blame, Error, Result};
use crate::{bundled, text};

const LONGEST_NAME: usize = 64;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/src/author/project/templates");

/// What each file holds, by its path within some folder.
type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The files of a new strategy or game, before they are written.
pub struct Project {
    name: String,
    files: Files,
    /// A link to make, and the file that it leads to.
    link: Option<(&'static str, String)>,
    /// What to do next. Each indented line is a command.
    pub next_steps: String,
}

/// How a project's source becomes what xadmin loads.
struct Build {
    /// Run from outside the folder. A script needs none.
    command: Option<String>,
    /// A path within the folder.
    product: String,
}

impl Project {
    /// Returns a project with no files. `noun` is what is being named.
    fn empty(name: &str, noun: &str) -> Result<Project> {
        check_name(name).map_err(|cause| bad_name(name, noun, &cause))?;
        Ok(Project {
            name: name.to_owned(),
            files: Files::new(),
            link: None,
            next_steps: String::new(),
        })
    }

    /// Adds a file, unless the template has one of its own.
    fn supply(&mut self, path: &str, text: &str) {
        self.files.entry(path.into()).or_insert_with(|| text.into());
    }

    /// Does as `supply`, and then fills in each blank.
    fn supply_filled(&mut self, path: &str, text: &str, blanks: &[(&str, &str)]) {
        let bytes = self.files.entry(path.into()).or_insert_with(|| text.into());
        let text = String::from_utf8_lossy(bytes).into_owned();
        let fill = |text: String, &(blank, value): &(&str, &str)| text.replace(blank, value);
        *bytes = blanks.iter().fold(text, fill).into();
    }

    /// Adds what builds `src/lib.rs`, with a copy of the SDK in `sdk_folder`.
    fn add_cargo(&mut self, noun: &str, sdk_folder: &str) -> Build {
        let name = self.name.clone();
        let library = name.to_lowercase().replace('-', "_");
        let blanks = [
            ("@PACKAGE@", &*format!("{noun}-{name}")),
            ("@CRATE@", &library),
            ("@SDK@", &format!("{sdk_folder}/harness/sdk")),
        ];
        let manifest = include_str!("templates/build/Cargo.toml.in");
        self.supply_filled("Cargo.toml", manifest, &blanks);
        self.supply("Cargo.lock", sdk::LOCK_FILE);
        self.supply(".gitignore", "/target\n");
        for (path, text) in sdk::sources() {
            self.supply(&format!("{sdk_folder}/{path}"), &text);
        }
        Build {
            // Other files name the library, so a target folder that the user has set must not move
            // it.
            command: Some(format!(
                "cargo build --release --manifest-path {name}/Cargo.toml --target-dir {name}/target"
            )),
            product: format!("target/release/lib{library}.so"),
        }
    }

    /// Returns what each file holds, by its path within the project.
    pub fn into_files(self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.files
    }

    /// Makes its folder in the working directory: all of it, or nothing.
    pub fn write(&self) -> Result<()> {
        let folder = Path::new(&self.name);
        match fs::create_dir(folder) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Error::input(format!(
                "{} exists already, and is left as it is; choose another name",
                self.name
            ))),
            made => made.blame_input(format_args!("cannot make the folder {}", self.name)),
        }?;
        let written = self.write_in(folder);
        if written.is_err() {
            let _ = fs::remove_dir_all(folder);
        }
        written.blame_machine(format_args!("cannot write in {}", self.name))
    }

    fn write_in(&self, folder: &Path) -> io::Result<()> {
        let files = self.files.iter().map(|(path, bytes)| (&**path, &**bytes));
        bundled::unpack(&files.collect::<Vec<_>>(), folder)?;
        self.link
            .iter()
            .try_for_each(|(link, file)| symlink(file, folder.join(link)))
    }
}

impl Build {
    /// Returns the command as a line of the next steps, or nothing.
    fn step(&self) -> String {
        self.command
            .iter()
            .map(|command| format!("  {command}\n"))
            .collect()
    }
}

/// Returns the files under a folder of `templates/`.
fn own_template(folder: &str) -> Files {
    owned(
        TEMPLATES
            .get_dir(folder)
            .map(bundled::files_of)
            .unwrap_or_default(),
    )
}

fn owned(files: Vec<bundled::File>) -> Files {
    files
        .into_iter()
        .map(|(path, bytes)| (path.into(), bytes.into()))
        .collect()
}

/// Returns every file under a folder of a game, but for what tools have left there.
fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(|found| !bundled::is_leftover(Some(found.file_name()))) {
        let entry = entry.blame_input(format_args!("cannot read {}", folder.display()))?;
        if entry.file_type().is_file() {
            let within = entry.path().iter().skip(folder.iter().count());
            files.insert(within.collect(), read_file(entry.path())?);
        }
    }
    Ok(files)
}

fn read_file(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).blame_input(format_args!("cannot read {}", file.display()))
}

/// Says why a name will not do. It becomes a folder, a file, a crate and a word in commands, all
/// without quoting.
fn check_name(name: &str) -> Result<(), String> {
    let is_allowed =
        |letter: char| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_';
    Err(if name.contains('/') {
        "it is a path; go to the folder that should hold it, and give only a name".to_owned()
    } else if let Some(other) = name.chars().find(|&letter| !is_allowed(letter)) {
        format!("it has {other:?}; use only A to Z, a to z, digits, - and _")
    } else if !name.starts_with(|letter: char| letter.is_ascii_alphanumeric()) {
        "it must start with a letter or a digit".to_owned()
    } else if name.len() > LONGEST_NAME {
        format!("it has more than {LONGEST_NAME} characters")
    } else {
        return Ok(());
    })
}

fn bad_name(name: &str, noun: &str, cause: &str) -> Error {
    let shown = text::clip(name, 80);
    Error::input(format!("{shown:?} cannot be a {noun}'s name: {cause}"))
}
