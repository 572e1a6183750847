//! `xadmin melburnia marks`, which fills in that course's rubric.

use serde_json::json;

use super::restore_version_1;
use crate::support::{Folder, Ran, run};

/// Runs `xadmin melburnia marks`, with only the formatters that the test has put in `bin`.
fn marks(folder: &Folder, out: &str) -> Ran {
    let mut command = folder.command(&["melburnia", "marks", "--out", out]);
    command.env("PATH", folder.join("bin"));
    run(command, "")
}

#[test]
fn the_rubric_is_filled_in_from_a_version_1_database() {
    let folder = Folder::new();
    restore_version_1(&folder);
    let ran = marks(&folder, "out");
    ran.says("provisional: the server has").says("as submitted");
    let syndicates = &ran.json()["syndicates"];
    let computed = [0, 1, 2].map(|at| &syndicates[at]["computed_marks"]);
    assert_eq!(json!(computed), json!([8, 6, 0]));
    insta::assert_snapshot!(
        folder
            .read("out/marks.csv")
            .strip_prefix('\u{feff}')
            .unwrap()
    );
    assert!(
        folder
            .read("out/syndicate-1.py")
            .contains("{k:5 for k in data}")
    );

    marks(&folder, "out").exits(2).says("is not empty");
}

#[test]
fn a_formatter_is_used_and_its_failure_loses_nothing() {
    let folder = Folder::new();
    restore_version_1(&folder);
    folder.write_executable("bin/yapf", "#!/bin/sh\necho tidy > \"$2\"\n");
    marks(&folder, "a").succeeds();
    assert_eq!(folder.read("a/syndicate-2.py"), "tidy\n");
    assert!(folder.read("a/marks.csv").contains("formatted by yapf"));

    folder.write_executable("bin/black", "#!/bin/sh\necho half > \"$2\"; exit 1\n");
    marks(&folder, "b").succeeds().says("black failed");
    assert!(folder.read("b/syndicate-2.py").starts_with("class Player"));
}
