//! A class as each course site exports it, with students' usual mistakes.

use super::*;
use crate::support::{Folder, zipped};

/// Each student's name, number and kind. The last hands in the same files as the first.
const STUDENTS: [(&str, u32, &str); 5] = [
    ("Zoë O'Right", 9, "right"),
    ("Wrong, Jr.", 10, "wrong"),
    ("Crash Ing", 11, "crashing"),
    ("Hang Ing", 12, "hanging"),
    ("=Copy", 13, "right"),
];
const NOTEBOOK: &str = r#"{"cells": []}"#;

#[track_caller]
fn marks_as_before(folder: &Folder, class: &str, name: &str) {
    mark(folder, &format!("{class} -j4")).succeeds();
    let pages = folder.join("marks/feedback").read_dir().unwrap();
    let mut pages: Vec<_> = pages
        .map(|page| page.unwrap().file_name().into_string().unwrap())
        .collect();
    pages.sort();
    snapshot(
        name,
        &format!("{}\n{}", folder.read("marks/marks.csv"), pages.join(" ")),
    );
}

#[test]
fn a_plain_folder() {
    let folder = course_of(&["sums", "house", "rank"]);
    for (name, _, kind) in STUDENTS {
        hand_in(&folder, &format!("class/{name}"), kind);
    }
    std::fs::create_dir(folder.join("class/empty")).unwrap();
    folder.write("class/.DS_Store", "");
    folder.write("class/damaged.zip", "PK");
    folder.write("class/lone.py", player("return 5"));
    folder.write("class/notebook.ipynb", NOTEBOOK);
    marks_as_before(&folder, "class", "plain");
}

#[test]
fn a_zip_from_canvas() {
    let folder = course_of(&["sums", "house"]);
    let mut files = Vec::new();
    for (name, id, kind) in STUDENTS {
        let name = name
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphabetic(), "");
        let late = if kind == "wrong" { "_LATE" } else { "" };
        let named =
            |(file, text): (_, String)| (format!("{name}{late}_{id}_70_{file}"), text.into_bytes());
        files.extend(work(kind).map(named));
    }
    let inner = zipped(work("wrong").map(|(file, text)| (format!("project/{file}"), text + "#")));
    for (name, bytes) in [
        ("again_14_80_main-1.py", SUMS.into()),
        ("again_14_100_player-1.py", winner().into_bytes()),
        ("again_14_101_notes.txt", Vec::new()),
        ("nested_15_90_hand in-2.zip", zipped([("code.zip", inner)])),
        ("nested_15_91_report.pdf", b"%PDF".into()),
        ("missing_16_92_answer.pdf", b"%PDF".into()),
    ] {
        files.push((name.to_owned(), bytes));
    }
    folder.write("submissions.zip", zipped(files));
    marks_as_before(&folder, "submissions.zip", "canvas");
}

#[test]
fn a_zip_from_moodle() {
    let folder = course_of(&["sums", "house"]);
    let mut files = Vec::new();
    for (name, id, kind) in STUDENTS {
        let joint = ["_/", "/", "_"][id as usize % 3];
        let named = |(file, text)| {
            (
                format!("{name}_{id}_assignsubmission_file{joint}{file}"),
                text,
            )
        };
        files.extend(work(kind).map(named));
    }
    for name in [
        "Zoë O'Right_9_assignsubmission_onlinetext_/onlinetext.html",
        "Miss Ing_14_assignsubmission_file_/a.ipynb",
    ] {
        files.push((name.to_owned(), NOTEBOOK.to_owned()));
    }
    folder.write("moodle.zip", zipped(files));
    marks_as_before(&folder, "moodle.zip", "moodle");
}

#[test]
fn an_export_from_gradescope() {
    let folder = course_of(&["sums", "house"]);
    let mut metadata = "---\n".to_owned();
    for (name, id, kind) in STUDENTS {
        hand_in(
            &folder,
            &format!("export/assignment_1_export/submission_{id}"),
            kind,
        );
        metadata += &format!(
            "submission_{id}:\n  :submitters:\n  - :name: \"{name}\"\n    :sid: '00{id}'\n    :email: a@example.org\n"
        );
        if kind == "wrong" {
            metadata += "  - :name: Part Ner\n    :sid:\n    :email: p/n@example.org\n";
        }
        metadata += "  :created_at: 2024-01-02 03:04:05.000000000 Z\n  :results: !ruby/hash:Hash\n    score: 0.0\n";
    }
    metadata += "submission_14:\n  :submitters:\n  - :name: Miss Ing\n    :sid: 14\n";
    folder.write(
        "export/assignment_1_export/submission_metadata.yml",
        metadata,
    );
    marks_as_before(&folder, "export", "gradescope");
}

#[test]
fn the_only_student_of_a_zip_from_moodle_keeps_their_id() {
    let folder = course_of(&["sums"]);
    folder.write(
        "one.zip",
        zipped([("Ash_7_assignsubmission_file_/main.py", SUMS)]),
    );
    assert_eq!(rows(&folder, "one.zip"), ["7,Ash,,5,5,"]);
}

#[test]
fn two_hand_ins_with_one_id_get_a_row_each() {
    let folder = course_of(&["sums"]);
    folder.write("class/ash/main.py", SUMS);
    folder.write("class/ash.py", COUNTS);
    let rows = rows(&folder, "class");
    assert!(
        rows[0].starts_with("ash,ash,,5,5,\"ash has more than one hand-in"),
        "{rows:?}"
    );
    assert_eq!(rows[1], "ash (2),ash,,2.5,2.5,another hand-in of ash");
}

#[test]
fn a_lone_file_stands_in_only_for_what_it_can_be() {
    let folder = course_of(&["sums", "house"]);
    for (path, source) in [
        ("a/player.py", &*winner()),
        ("b/bot.py", &winner()),
        ("b/report.pdf", ""),
        ("c/Main.PY", SUMS),
        ("d.py", SUMS),
    ] {
        folder.write(&format!("class/{path}"), source);
    }
    let player = r#"0,3,3,"sums: it has no file ""main.py"""#;
    let program = r#"5,0,5,"house: it has no file ""player.py"""#;
    let rows = rows(&folder, "class");
    assert_eq!(rows.len(), 4);
    for (row, wanted) in rows.iter().zip([player, player, program, program]) {
        assert!(row.contains(wanted), "{row}");
    }
}

#[test]
fn a_corrupt_file_in_the_zip_of_a_class_costs_only_itself() {
    let folder = course_of(&["sums"]);
    let lost = "could not be unpacked";
    for joint in ["/", "_9_", "_assignsubmission_file/"] {
        let name = |id: u32, file: &str| format!("s_{id}{joint}{file}");
        let mut zip = zipped([
            (name(1, "main.py"), SUMS),
            (name(2, "main.py"), COUNTS),
            (name(3, "main.py"), &format!("{SUMS}#")),
            (name(3, "report.pdf"), "%PDF"),
        ]);
        for file in [name(2, "main.py"), name(3, "report.pdf")] {
            let mut archive = zip::ZipArchive::new(Cursor::new(&zip)).unwrap();
            let start = archive.by_name(&file).unwrap().data_start().unwrap();
            zip[start as usize + 1] ^= 0xff;
        }
        folder.write("class.zip", zip);
        let rows = rows(&folder, "class.zip");
        assert!(rows[0].ends_with(",5,5,"), "{rows:?}");
        assert!(rows[1].contains(&format!("main.py {lost}")), "{rows:?}");
        assert!(
            rows[2].contains(",5,5,") && rows[2].contains(&format!("report.pdf {lost}")),
            "{rows:?}"
        );
    }
}
