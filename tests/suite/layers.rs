//! Holds the imports to the order in `docs/architecture.md`.

use std::fs;

use walkdir::WalkDir;

use crate::support::in_checkout;

/// Each may import those after it, and none of its own rank.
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

/// The modules that `source` names after `crate::`, alone or in braces.
fn imports(source: &str) -> impl Iterator<Item = &str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| {
        let group = rest
            .strip_prefix('{')
            .and_then(|rest| rest.split('}').next());
        group.map_or(vec![rest], |group| group.split(',').collect())
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_ascii_lowercase()).next())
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
        for import in imports(&fs::read_to_string(&path).unwrap()) {
            seen += 1;
            if !allowed.split(' ').any(|module| module == import) {
                wrong.push(format!("{file} imports {import}"));
            }
        }
    }
    assert!(seen > 100, "only {seen} imports were found");
    assert_eq!(wrong, [""; 0]);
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
    let games = Vec::from_iter(xadmin::bundled::games().map(plain));
    let engine = ["harness/src", "harness/python/xadmin_host"];
    let files = engine
        .iter()
        .flat_map(|folder| WalkDir::new(in_checkout(folder)));
    let mut seen = 0;
    let mut wrong = Vec::new();
    for path in files.map(|entry| entry.unwrap().into_path()) {
        let may_name = ["harness/src/courses", "harness/src/game/compiled.rs"];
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
