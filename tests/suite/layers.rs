//! Holds the imports to the order in `docs/architecture.md`.

use std::fs;

use walkdir::WalkDir;

use crate::support::in_checkout;

const LEAVES: &str = "error sync text";
const ENGINE: &str = "config tournament referee loader process record";

fn may_import(module: &str) -> String {
    let layers = match module {
        "cli" => &format!("server grade author cluster report {ENGINE}"),
        "server" | "grade" => &format!("report {ENGINE}"),
        "author" | "cluster" => ENGINE,
        "tournament" => "referee loader process record",
        "config" | "referee" => "loader record",
        "loader" => "process record",
        "report" => "record",
        _ => "",
    };
    format!("{module} {layers} {LEAVES}")
}

/// The modules that `source` names after `crate::`, alone or in braces.
fn imports(source: &str) -> impl Iterator<Item = &str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| {
        let group = rest.strip_prefix('{').and_then(|it| it.split('}').next());
        group.map_or(vec![rest], |group| group.split(',').collect())
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_ascii_lowercase()).next())
}

#[test]
fn imports_run_one_way() {
    let root = in_checkout("harness/src");
    let (mut seen, mut wrong) = (0, Vec::new());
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
