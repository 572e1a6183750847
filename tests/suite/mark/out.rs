//! The folder that a marking writes: what is in it, who can read it, and that nothing is lost.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::has_facts;

#[test]
fn no_edited_file_and_no_other_assignments_is_lost() {
    let folder = course_of(&["sums"]);
    hand_in(&folder, "class/ash", "right");
    mark(&folder, "class").succeeds();
    hand_in(&folder, "class/ash", "wrong");
    mark(&folder, "class").succeeds();
    assert!(!folder.join("marks/earlier").exists());

    let edited = ["marks.csv", "tests.csv", "report.html", "feedback/ash.html"];
    for name in edited.iter().chain(&["adjustments.csv"]) {
        folder.write(&format!("marks/{name}"), "typed");
    }
    mark(&folder, "class").succeeds().says("marks/earlier/1");
    for name in edited {
        assert_eq!(folder.read(&format!("marks/earlier/1/{name}")), "typed");
    }
    assert_eq!(folder.read("marks/adjustments.csv"), "typed");

    let first = ["marks.csv", "feedback/ash.html"]
        .map(|name| (name, folder.read(&format!("marks/{name}"))));
    folder.write(
        "second.json",
        folder.read("assignment.json").replace(": 5", ": 8"),
    );
    folder.run("mark second.json class").succeeds();
    assert_eq!(figures(&folder), ["ash,4,4"]);
    for (name, text) in first {
        assert_eq!(folder.read(&format!("marks/earlier/2/{name}")), text);
    }
}

#[test]
fn a_secret_seed_is_drawn_kept_and_private() {
    let folder = course_of(&["house"]);
    let house = folder.read("house.json");
    folder.write("house.json", house.replace(r#""seed":1,"#, ""));
    let tell = "import xadmin; raise Exception(xadmin.setup['seed'])";
    folder.write("class/ash.py", player(tell));
    std::fs::create_dir_all(folder.join("one/cache")).unwrap();
    let told = |flags: &str| mark(&folder, &format!("class {flags}")).json();
    let first = told("--out one");
    assert_ne!(told("--out two"), first);
    assert_ne!(told("--out three --seed 0"), first);
    let seed = folder.read("one/assignment.seed");
    assert_eq!(told(&format!("--out four --seed {}", seed.trim())), first);
    assert!(!folder.read("one/feedback/ash.html").contains(seed.trim()));
    for private in ["one/cache", "one/assignment.seed", "two"] {
        let mode = folder
            .join(private)
            .metadata()
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o077, 0, "{private}");
    }
    std::fs::remove_dir_all(folder.join("one/cache")).unwrap();
    assert_eq!(told("--out one"), first);
}

#[test]
fn staff_get_each_verdict_and_those_that_did_not_run_by_cause() {
    let folder = course_of(&["sums"]);
    folder.write("class/ash.py", SUMS);
    folder.write("class/<b>#elm.py", COUNTS);
    folder.write("class/fir.py", "import absent_module\n");
    folder.write("class/oak.py", "\nimport absent_module\n");
    mark(&folder, "class").succeeds();
    snapshot("tests", &folder.read("marks/tests.csv"));
    let report = folder.read("marks/report.html");
    let cause = "<b>2</b> … crashed … ModuleNotFoundError";
    assert!(has_facts(&report, cause), "{report}");
    assert!(report.contains("feedback/%3Cb%3E%23elm.html") && !report.contains("<b>#"));
}
