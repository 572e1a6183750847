//! Which folders are a graded program's own, going by the files that its command names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::source::is_installation;

/// A folder that has one of these is the top of a project.
const TOP_FILES: &str = ".git Makefile CMakeLists.txt Cargo.toml go.mod package.json \
    pyproject.toml setup.py pom.xml build.gradle build.gradle.kts info.rkt";
/// A folder that has one of these names is only a part of a project.
const PARTS: &str = "src lib bin build dist out target debug release";

/// Returns, for each word of a command, the file or folder that it names from `start`, if any.
/// Links are resolved, unless the file itself is one. A first word with no slash gives `None`,
/// since `PATH` finds it.
pub fn named_paths(command: &[OsString], start: &Path) -> Vec<Option<PathBuf>> {
    let resolve = |(at, word): (usize, &OsString)| {
        let path = start.join(word);
        if word.is_empty() || at == 0 && !word.as_encoded_bytes().contains(&b'/') {
            None
        } else if path.is_dir() {
            path.canonicalize().ok()
        } else if path.is_file() {
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        } else {
            None
        }
    };
    command.iter().enumerate().map(resolve).collect()
}

/// Returns the folders of the paths that a command names, each with its project within `start`.
/// If it names only an interpreter, the program must lie in `start`.
pub fn own_folders(command: &[OsString], start: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (at, path) in named_paths(command, start).iter().enumerate() {
        let Some(path) = path else { continue };
        let folder = folder_of(path);
        let is_installed = folder.ends_with("bin") && Path::new(&command[0]).is_absolute();
        if at == 0
            && (is_installed && !folder.starts_with(start) || lies_in_installation(folder, start))
        {
            continue;
        }
        folders.push(folder.to_owned());
        folders.extend(top_of(folder, start).map(Path::to_owned));
    }
    if folders.is_empty() {
        folders.push(start.to_owned());
    }
    folders
}

/// Whether a command reaches `folder` from `start`, and not only by an absolute path.
pub fn is_neighbour(folder: &Path, command: &[OsString], start: &Path) -> bool {
    let named = command.iter().zip(named_paths(command, start));
    let mut relative =
        named.filter_map(|(word, path)| path.filter(|_| Path::new(word).is_relative()));
    folder.starts_with(start) || relative.any(|path| folder_of(&path) == folder)
}

/// Returns where a hand-in's program starts: in its own folder, unless the command is written for
/// `top`.
pub fn start_within(top: &Path, command: &[OsString]) -> PathBuf {
    let Some(Some(program)) = named_paths(command, top).into_iter().next() else {
        return top.to_owned();
    };
    let own = folder_of(&program);
    let is_from_top = |word: &OsString| top.join(word).exists() && !own.join(word).exists();
    let is_own = own.starts_with(top) && !lies_in_installation(own, top);
    if is_own && !command[1..].iter().any(is_from_top) {
        own.to_owned()
    } else {
        top.to_owned()
    }
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !path.is_dir() => parent,
        _ => path,
    }
}

fn lies_in_installation(folder: &Path, start: &Path) -> bool {
    let mut own = folder
        .ancestors()
        .take_while(|above| !start.starts_with(above));
    own.any(is_installation)
}

/// Returns the top of the project that holds `folder`, within `start`. It is the nearest folder
/// with one of `TOP_FILES`, or else the nearest that is not one of `PARTS`.
fn top_of<'a>(folder: &'a Path, start: &Path) -> Option<&'a Path> {
    let is_part = |above: &&Path| {
        *above != start && PARTS.split_whitespace().any(|name| above.ends_with(name))
    };
    let is_top = |above: &&Path| {
        TOP_FILES
            .split_whitespace()
            .any(|name| above.join(name).exists())
    };
    let within = folder
        .ancestors()
        .take_while(|above| above.starts_with(start));
    let wholes: Vec<_> = within.skip_while(is_part).collect();
    wholes
        .iter()
        .copied()
        .find(is_top)
        .or(wholes.first().copied())
}
