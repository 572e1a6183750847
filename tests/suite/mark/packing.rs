//! How a hand-in is packed, and which site exports it, never changes its mark or its row.

use xadmin_game::Rng;

use super::*;
use crate::support::{tarred, with, zipped};

type Files = Vec<(String, Vec<u8>)>;

const STUDENTS: [(&str, &str, u32); 4] = [
    ("Ash", "right", 8),
    ("Elm", "wrong", 3),
    ("Fir", "crashing", 0),
    ("Oak", "right", 8),
];
const LITTER: [&str; 6] = [
    "README.md",
    "report.pdf",
    ".git/HEAD",
    ".DS_Store",
    "__MACOSX/._main.py",
    "venv/pyvenv.cfg",
];

/// Returns the files that a student uploads.
fn packed(kind: &str, rng: &mut Rng, is_flat: bool) -> Files {
    let mut files: Files = work(kind)
        .map(|(name, source)| (name.to_owned(), source.into()))
        .into();
    if rng.below(3) == 0 {
        files[1].0 = "Player.py".to_owned();
    }
    for wrapper in ["src", "Project 2"] {
        if rng.below(2) == 0 {
            for (name, _) in &mut files {
                *name = format!("{wrapper}/{name}");
            }
        }
        for litter in LITTER {
            if rng.below(4) == 0 && files.iter().all(|(name, _)| name != litter) {
                files.push((litter.to_owned(), "litter".into()));
            }
        }
    }
    let has_folders = files.iter().any(|(name, _)| name.contains('/'));
    match rng.below(3) {
        0 => vec![("work.tar.gz".to_owned(), tarred(&files))],
        1 if !(is_flat && has_folders) => files,
        _ => vec![("work.zip".to_owned(), zipped(files))],
    }
}

/// Returns the student's id, and the path that a site gives one of their files.
fn exported(site: &str, number: usize, student: &str, file: &str) -> (String, String) {
    let id = (101 + number).to_string();
    let login = student.to_lowercase();
    match site {
        "canvas" => (id.clone(), format!("{login}_{id}_{}_{file}", 5000 + number)),
        "moodle" => (
            id.clone(),
            format!("{student} Tree_{id}_assignsubmission_file/{file}"),
        ),
        "blackboard" => (
            login.clone(),
            format!("Lab 2_{login}_attempt_2031-05-01-08-00-00_{file}"),
        ),
        "brightspace" => (
            id.clone(),
            format!("{id}-77 - {student} Tree - Mar 4, 2031 905 AM/{file}"),
        ),
        "gradescope" => (id, format!("export/submission_{number}/{file}")),
        _ => (id.clone(), format!("{id}/{file}")),
    }
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn every_packing_from_every_site_gets_the_same_marks() {
    let mut sums = part("sums");
    sums["points"] = json!(4);
    let mut house = part("house");
    house["marks"] = json!([[0.5, 1], [0.7, 4]]);
    let folder = course(json!({"parts": [sums, house]}));
    let mut rng = Rng::new(25);
    for site in [
        "plain",
        "canvas",
        "moodle",
        "blackboard",
        "brightspace",
        "gradescope",
    ]
    .repeat(2)
    {
        let mut export = Files::new();
        let mut expected = Vec::new();
        let mut metadata = String::new();
        for (number, (student, kind, total)) in STUDENTS.into_iter().enumerate() {
            for (name, bytes) in packed(kind, &mut rng, ["canvas", "blackboard"].contains(&site)) {
                export.push((exported(site, number, student, &name).1, bytes));
            }
            let id = exported(site, number, student, "").0;
            metadata += &format!(
                "submission_{number}:\n  :submitters:\n  - :name: {student}\n    :sid: '{id}'\n"
            );
            expected.push(json!([id, f64::from(total)]));
        }
        if site == "gradescope" {
            export.push(("export/submission_metadata.yml".to_owned(), metadata.into()));
        }
        let names: Vec<String> = export.iter().map(|(name, _)| name.clone()).collect();
        folder.write("export.zip", zipped(export));
        let result = mark(&folder, "export.zip").json();
        let students = result["students"].as_array().unwrap().iter();
        let totals: Vec<Value> = students
            .map(|row| json!([row["id"], row["total"]]))
            .collect();
        assert_eq!(totals, expected, "{site}: {names:#?} {result}");
    }
}

#[test]
fn an_overlay_wins_and_a_checker_judges_tests_in_plain_text() {
    let part =
        json!({"name": "t", "tests": "t", "run": ["./made"], "points": 2, "checker": "even.py"});
    let folder = course(json!({"overlay": "staff", "build": "sh build.sh", "parts": [part]}));
    folder.write(
        "staff/build.sh",
        "(echo '#!/bin/sh'; cat answer.sh) >made; chmod +x made",
    );
    folder.write("t/1.in", "any even number\n");
    folder.write("t/1.ans", "2\n");
    folder.write(
        "even.py",
        "import sys\nif int(input()) % 2 == 0: sys.exit(42)\n\
         open(sys.argv[3] + 'teammessage.txt', 'w').write('it is odd')\n\
         open(sys.argv[3] + 'judgemessage.txt', 'w').write('for-staff')\nsys.exit(43)",
    );
    for (name, answer) in [("ash", "4"), ("elm", "5"), ("oak", "word")] {
        folder.write(&format!("class/{name}/answer.sh"), format!("echo {answer}"));
        folder.write(&format!("class/{name}/build.sh"), "exit 1");
    }
    mark(&folder, "class").exits(1).says("held for oak");
    assert_eq!(figures(&folder), ["ash,2,2", "elm,0,0", "oak,,"]);
    let page = folder.read("marks/feedback/elm.html");
    assert!(page.contains("it is odd") && !page.contains("for-staff"));
    assert!(folder.read("marks/tests.csv").contains("for-staff"));
}

#[test]
fn a_project_that_is_its_own_virtual_environment_is_kept() {
    let folder = course_of(&["sums"]);
    let project = [
        ("main.py", SUMS),
        ("pyvenv.cfg", ""),
        ("bin/activate", ""),
        ("lib/site.py", ""),
    ];
    folder.write(
        "class.zip",
        zipped(
            project
                .map(|(name, text)| (format!("all/ash/{name}"), text))
                .into_iter()
                .chain([("all/elm.py".to_owned(), COUNTS)]),
        ),
    );
    mark(&folder, "class.zip").succeeds();
    assert_eq!(figures(&folder), ["ash,5,5", "elm,2.5,2.5"]);

    for (name, text) in project {
        folder.write(&format!("class/oak/work/{name}"), text);
    }
    assert_eq!(rows(&folder, "class"), ["oak,oak,,5,5,"]);
}

#[test]
fn a_file_that_came_beside_a_zip_joins_the_work_and_replaces_none_of_it() {
    let folder = course_of(&["sums"]);
    let main = format!("assert open('words.txt').read() + open('own.txt').read() == 'ab'\n{SUMS}");
    folder.write(
        "class/ash_1_1_code.zip",
        zipped([("work/main.py", &*main), ("work/own.txt", "b")]),
    );
    folder.write("class/ash_1_2_words.txt", "a");
    folder.write("class/ash_1_3_own.txt", "stale");
    mark(&folder, "class").succeeds();
    assert_eq!(figures(&folder), ["1,5,5"]);
}

#[test]
fn a_report_beside_the_code_does_not_take_the_students_id() {
    let folder = course_of(&["sums"]);
    folder.write("class/ash.pdf", "%PDF");
    folder.write("class/ash.py", SUMS);
    mark(&folder, "class").succeeds();
    assert_eq!(figures(&folder), ["ash,5,5", "ash (2),0,0"]);
}

#[test]
fn the_top_follows_from_a_shells_script_and_not_from_an_overlays_tests() {
    let sums = with(
        part("sums"),
        json!({"run": ["sh", "-c", "python3 main.py"]}),
    );
    let folder = course(json!({"overlay": "staff", "parts": [sums]}));
    folder.write("staff/tests/ours.txt", "");
    folder.write("class/ash.py", SUMS);
    folder.write("class/elm/src/main.py", COUNTS);
    folder.write("class/elm/tests/theirs.py", "");
    mark(&folder, "class").succeeds();
    assert_eq!(figures(&folder), ["ash,5,5", "elm,2.5,2.5"]);
}
