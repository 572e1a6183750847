//! The other commands that take a class: `run --class` and `fest`.

use super::*;
use crate::support::{Folder, zipped};

#[test]
fn a_class_joins_a_league_whose_standings_are_a_sheet() {
    let folder = Folder::new();
    folder.write("league.json", r#"{"game": "connect-four"}"#);
    let files = [
        ("Ash_1_assignsubmission_file_/bot.py", winner()),
        (
            "Ash_2_assignsubmission_file_/bot.py",
            player("return legal[0]"),
        ),
        (
            "=Elm, Jr_3_assignsubmission_file_/report.pdf",
            String::new(),
        ),
    ];
    folder.write("class.zip", zipped(files));
    let ran = folder.run("run league.json --class class.zip --output csv");
    ran.succeeds().says("=Elm, Jr: … no entry");
    snapshot("standings", &ran.stdout);
    folder
        .run("run league.json")
        .exits(2)
        .says("has no \"players\"");
}

#[test]
fn a_class_is_built_and_joins_the_house_players() {
    let folder = course_of(&[]);
    folder.write("class/left/source", winner());
    let flags = [
        "--class",
        "class",
        "--build",
        "cp source made.py",
        "--entry",
        "made.py",
    ];
    let table = folder
        .xadmin(&[&["run", "house.json"], &flags[..]].concat())
        .json();
    assert_eq!(table["standings"][0]["name"], "left (left)");
    assert_eq!(table["standings"][0]["wins"], 2);
}

#[test]
fn a_fest_reads_a_zip_from_canvas() {
    let folder = Folder::new();
    let team = |program: &str| {
        zipped([
            ("6/xrules", program),
            ("6/1-in.json", "[7]"),
            ("6/1-out.json", "[7]"),
        ])
    };
    let files = [
        ("ash_1_5_team.zip", team("#!/bin/sh\ncat\n")),
        ("elm_2_6_team.zip", team("#!/bin/sh\necho 0\n")),
        ("oak_3_7_team.zip", b"PK".into()),
    ];
    folder.write("class.zip", zipped(files));
    let ran = folder.run("fest class.zip --program 6/xrules -- cat");
    let teams = ran.says("oak … no program … damaged").json()["teams"].clone();
    let passed = teams
        .as_array()
        .unwrap()
        .iter()
        .map(|team| format!("{} {}", team["name"], team["passed"]));
    assert_eq!(
        passed.collect::<Vec<_>>(),
        [r#""ash" 1"#, r#""elm" 0"#, r#""oak" 0"#]
    );
}

#[test]
fn a_tested_program_is_not_held_to_the_core_of_the_first_worker() {
    let folder = course_of(&["sums"]);
    let allowed = nix::sched::sched_getaffinity(nix::unistd::Pid::this()).unwrap();
    let cores = (0..nix::sched::CpuSet::count()).filter(|&core| allowed.is_set(core).unwrap());
    let check = format!(
        "import os; assert len(os.sched_getaffinity(0)) == {}",
        cores.count()
    );
    for id in ["ash", "elm"] {
        folder.write(
            &format!("class/{id}/main.py"),
            format!("{check} # {id}\n{SUMS}"),
        );
    }
    let rows = rows(&folder, "class");
    assert_eq!(rows.len(), 2);
    assert!(rows.iter().all(|row| row.contains(",5,5,")), "{rows:?}");
}
