//! Holds the imports to the order in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::in_checkout;

/// The modules by rank. Each may import those after it, and none of its own rank.
const LAYERS: [&str; 13] = [
    "cli",
    "courses",
    "args",
    "mark fest server",
    "grade author cluster replay remote",
    "run observer class",
    "report config tournament",
    "referee",
    "loader",
    "source",
    "process record",
    "game",
    "bundled http",
];
const LEAVES: &str = "error json save sync text";

fn may_import(module: &str) -> String {
    let rank = LAYERS
        .iter()
        .position(|rank| rank.split(' ').any(|name| name == module));
    let below = rank.map_or(&[][..], |rank| &LAYERS[rank + 1..]);
    format!("{module} {} {LEAVES}", below.join(" "))
}

/// The modules that `source` names after `prefix`, alone or in braces.
fn imports<'a>(source: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = source.split(prefix).skip(1).flat_map(|rest| {
        let group = rest
            .strip_prefix('{')
            .and_then(|rest| rest.split('}').next());
        group.map_or(vec![rest], |group| group.split(',').collect())
    });
    paths.filter_map(|path| {
        path.trim()
            .split(|c: char| !c.is_ascii_lowercase() && c != '_')
            .next()
    })
}

#[test]
fn imports_run_one_way() {
    let root = in_checkout("harness/src");
    let mut seen = 0;
    let mut wrong = Vec::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let allowed = may_import(file.split(['/', '.']).next().unwrap());
        for import in imports(&fs::read_to_string(&path).unwrap(), "crate::") {
            seen += 1;
            if !allowed.split(' ').any(|module| module == import) {
                wrong.push(format!("{file} imports {import}"));
            }
        }
    }
    assert!(seen > 100, "only {seen} imports were found");
    assert_eq!(wrong, [""; 0]);
}

/// The files of one module, each with those of them that it names after `super::`.
type Siblings = BTreeMap<String, BTreeSet<String>>;

fn siblings_in(folder: &Path) -> Siblings {
    let mut siblings = Siblings::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let file = if path.is_dir() {
            path.join("mod.rs")
        } else {
            path
        };
        let source = fs::read_to_string(file).unwrap_or_default();
        let source = source.split("#[cfg(test)]").next().unwrap();
        // A function of the parent's may have the file's own name.
        let others = imports(source, "super::").filter(|other| *other != name);
        let others = others.map(str::to_owned).collect();
        siblings.insert(name, others);
    }
    siblings
}

#[test]
fn the_files_of_a_module_import_one_way() {
    let mut seen = 0;
    for entry in WalkDir::new(in_checkout("harness/src")) {
        let folder = entry.unwrap().into_path();
        if !folder.is_dir() {
            continue;
        }
        let mut left = siblings_in(&folder);
        seen += left.values().map(BTreeSet::len).sum::<usize>();
        // Files that import none of those left are taken away, until only circles remain.
        loop {
            let before = left.clone();
            left.retain(|_, named| named.iter().any(|name| before.contains_key(name)));
            if left.len() == before.len() {
                break;
            }
        }
        assert_eq!(left, Siblings::new(), "{}", folder.display());
    }
    assert!(seen > 100, "only {seen} imports were found");
}

#[test]
fn only_the_courses_name_a_game() {
    // Such as `connect-four`, `connect_four` or `Connect Four`.
    let plain = |text: &str| {
        let words = text
            .to_lowercase()
            .replace(|c: char| !c.is_alphabetic(), " ");
        format!(" {words} ")
    };
    let games: Vec<_> = xadmin::bundled::games().map(plain).collect();
    let engine = ["harness/src", "harness/python/xadmin_host"];
    let files = engine
        .iter()
        .flat_map(|folder| WalkDir::new(in_checkout(folder)));
    let mut seen = 0;
    let mut wrong = Vec::new();
    for path in files.map(|entry| entry.unwrap().into_path()) {
        let may_name = ["harness/src/courses", "harness/src/game/rulebooks.rs"];
        let is_course = may_name
            .iter()
            .any(|own| path.starts_with(in_checkout(own)));
        let Some(text) = fs::read_to_string(&path).ok().filter(|_| !is_course) else {
            continue;
        };
        seen += 1;
        let named = games.iter().filter(|game| plain(&text).contains(*game));
        wrong.extend(named.map(|game| format!("{} names {game}", path.display())));
    }
    assert!(seen > 100 && games.len() > 2, "{seen} files and {games:?}");
    assert_eq!(wrong, [""; 0]);
}
