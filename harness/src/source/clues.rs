//! The paths that a build needs, as its command and the staff's overlay name them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::listing::stays_inside;
use super::litter::is_document;
use super::mentions::read_start;
use super::recipe::Recipe;
use super::spelling::matches;
use super::walk::paths_in;

/// The files that each build tool reads without being told.
const TOOLS: [(&str, &str); 14] = [
    ("make", "Makefile GNUmakefile"),
    ("cmake", "CMakeLists.txt"),
    ("cargo", "Cargo.toml"),
    ("npm", "package.json"),
    ("yarn", "package.json"),
    ("pnpm", "package.json"),
    ("mvn", "pom.xml"),
    (
        "gradle",
        "build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
    ),
    ("ant", "build.xml"),
    ("sbt", "build.sbt"),
    ("go", "go.mod"),
    ("dotnet", "*.sln *.csproj"),
    ("pip", "pyproject.toml setup.py"),
    ("pip3", "pyproject.toml setup.py"),
];
/// The overlay's files that lay a project out with its code under `src`.
const PROJECTS: [&str; 5] = [
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
];
/// The folders that a project may have at any depth, so that the overlay's says nothing of the top.
const ANYWHERE: [&str; 4] = ["data", "docs", "test", "tests"];
/// The words of a command that a folder follows.
const ENTERING: [&str; 2] = ["cd", "-C"];
/// The longest file of the overlay that is read as a script. A longer one is data.
const MAX_SCRIPT_BYTES: usize = 64 << 10;

/// The files and folders that a hand-in's top is likely to have.
#[derive(Debug, Default)]
pub(super) struct Clues {
    /// Paths of files from the top. A step may have a `*` in it.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
}

impl Clues {
    pub fn of(recipe: &Recipe) -> Clues {
        let mut clues = Clues::default();
        for command in recipe.commands() {
            clues.read(command);
            for word in words(command) {
                let known = TOOLS
                    .iter()
                    .filter(|(tool, _)| Path::new(word).ends_with(tool));
                let files = known.flat_map(|(_, files)| files.split(' '));
                clues.files.extend(files.map(PathBuf::from));
            }
        }
        let overlay = recipe.overlay.iter();
        for path in overlay.flat_map(|overlay| paths_in(overlay.folder())) {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            if PROJECTS.iter().any(|project| name == Path::new(project)) {
                clues.folders.insert("src".into());
            }
            if path.is_dir() {
                if !ANYWHERE.iter().any(|usual| name == Path::new(usual)) {
                    clues.folders.insert(name);
                }
            } else if let Ok(script) = String::from_utf8(read_start(&path))
                && script.len() <= MAX_SCRIPT_BYTES
                && !is_document(&path)
            {
                clues.read(&script);
                clues.read_imports(&script);
            }
        }
        // The overlay replaces whatever a hand-in has of these, so it need not have them.
        clues.files.retain(|path| !recipe.supplies(path));
        clues
    }

    fn read(&mut self, script: &str) {
        let mut previous = "";
        for word in words(script) {
            let steps = Path::new(word).iter();
            let path: PathBuf = steps.filter(|&step| step != ".").collect();
            let says_something = word.contains(char::is_alphanumeric) && stays_inside(&path);
            if says_something && (ENTERING.contains(&previous) || word.ends_with('/')) {
                self.folders.insert(path);
            } else if says_something && !is_for_reading(&path) {
                self.files.insert(path);
            }
            previous = word;
        }
    }

    /// Adds the modules that a driver in Python imports.
    fn read_imports(&mut self, script: &str) {
        for line in script.lines() {
            let mut words = words(line);
            if let (Some("import" | "from"), Some(module)) = (words.next(), words.next()) {
                let path = PathBuf::from(module.trim_start_matches('.').replace('.', "/"));
                self.files.insert(path.with_extension("py"));
                self.files.insert(path.join("__init__.py"));
            }
        }
    }

    /// Returns how many of them `folder` has.
    pub fn count_in(&self, folder: &Path) -> usize {
        let files = self.files.iter();
        let files = files.filter(|path| matches(folder, path).iter().any(|found| found.is_file()));
        let folders = self.folders.iter();
        let folders =
            folders.filter(|path| matches(folder, path).iter().any(|found| found.is_dir()));
        files.count() + folders.count()
    }
}

/// Whether a file is only for people to read. A README is no clue, but `requirements.txt` is.
fn is_for_reading(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let is_text = path.extension() == Some("txt".as_ref()) && !stem.eq_ignore_ascii_case("readme");
    is_document(path) && !is_text
}

fn words(script: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "._-+/*".contains(letter);
    let words = script.split(move |letter| !is_in_path(letter));
    words.filter(|word| !word.is_empty())
}
