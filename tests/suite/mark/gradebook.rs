//! `--gradebook`: which cells are filled, and which sheets are refused.

use super::*;
use crate::support::Folder;

const CANVAS: &str = "\u{feff}Student,ID,SIS User ID,Quiz (5),\"Sums, part 1 (77)\",Final Score\r\n\
    ,,,,Manual Posting,\r\n    Points Possible,,,10.00,6.00,(read only)\r\n\
    \"Oak, \"\"Ash\"\"\",7,007,\"9.50\",<A>,=1+1\r\n\r\n\
    \"Two\nLines\",8.0,008,,<B>,\r\n\
    Absent,9,009,,EX,";

fn class(names: [&str; 3]) -> Folder {
    let folder = course_of(&["sums"]);
    for (name, source) in names.into_iter().zip([SUMS, COUNTS, ""]) {
        folder.write(&format!("class/{name}"), source);
    }
    folder
}

fn canvas() -> Folder {
    class(["ash_7_1_main.py", "two_8_2_main.py", "stray_10_3_main.py"])
}

#[test]
fn a_sheet_from_canvas_changes_only_in_its_marks() {
    let folder = canvas();
    let sheet = |first, second| CANVAS.replace("<A>", first).replace("<B>", second);
    folder.write("book.csv", sheet("", "\"1.00\""));
    let words = [
        "mark",
        "assignment.json",
        "class",
        "--gradebook",
        "book.csv",
        "--mark-column",
        "sums, PART 1",
    ];
    folder
        .xadmin(&words)
        .succeeds()
        .says("no row … : 10\n")
        .says("no hand-in … : 9\n")
        .says("replaced: 8\n")
        .says("out of 6 … out of 5");
    assert_eq!(folder.read("marks/gradebook.csv"), sheet("5", "2.5"));
    assert_eq!(folder.read("book.csv"), sheet("", "\"1.00\""));
}

#[test]
fn an_excused_student_stays_excused() {
    let folder = canvas();
    folder.write("book.csv", "ID,Grade\n7,5.00\n8,EX\n");
    let ran = mark(&folder, "class --gradebook book.csv");
    ran.succeeds().says("excused … : 8\n");
    assert!(!ran.stderr.contains("replaced"), "{}", ran.stderr);
    assert_eq!(folder.read("marks/gradebook.csv"), "ID,Grade\n7,5\n8,EX\n");
}

#[test]
fn a_sheet_from_moodle_is_filled_in_any_language() {
    let folder = class([
        "A_7_assignsubmission_file/main.py",
        "B_8_assignsubmission_file/main.py",
        "C_9_assignsubmission_file/main.py",
    ]);
    for (sheet, flags) in [
        (
            "Identifier,Grade,Maximum grade\n\"Participant 8\",<B>,5\nParticipant 7,<A>,5\n",
            "",
        ),
        (
            "Kurs 1\nID;Name;Bewertung\nTeilnehmer/in7;Ö, A;<A>\nTeilnehmer/in8;B;<B>",
            " --mark-column bewertung",
        ),
    ] {
        folder.write("book.csv", sheet.replace("<A>", "").replace("<B>", ""));
        mark(&folder, &format!("class --gradebook book.csv{flags}")).succeeds();
        assert_eq!(
            folder.read("marks/gradebook.csv"),
            sheet.replace("<A>", "5").replace("<B>", "2.5")
        );
    }
}

#[test]
fn a_sheet_that_cannot_be_filled_is_refused_before_anything_runs() {
    let folder = canvas();
    for (sheet, complaint) in [
        (CANVAS, r#"book.csv:1: … --mark-column … "Quiz (5)", "Sums"#),
        ("Name,Grade\nAsh,\n", "--id-column"),
        ("ID,Grade\n70,\n", r#""7" … column "ID""#),
        (
            "Name,ID,Grade\nAsh,7,\nTwo,8\n",
            "book.csv:3: … 2 cells … 3",
        ),
        ("PK\x03\x04", "workbook … CSV"),
    ] {
        folder.write("book.csv", sheet);
        mark(&folder, "class --gradebook book.csv")
            .exits(2)
            .says(complaint);
        assert!(!folder.join("marks").exists());
    }
    folder.write("marks/gradebook.csv", "ID,Grade\n7,\n");
    mark(&folder, "class --gradebook marks/gradebook.csv")
        .exits(2)
        .says("would be replaced");
}

#[test]
fn what_an_earlier_marking_left_does_not_pass_for_current() {
    let folder = canvas();
    folder.write("book.csv", "ID,Grade\n7,\n");
    mark(&folder, "class --gradebook book.csv").succeeds();
    mark(&folder, "class").succeeds();
    assert_eq!(folder.read("marks/gradebook.csv"), "ID,Grade\n7,5\n");

    std::fs::remove_file(folder.join("class/two_8_2_main.py")).unwrap();
    mark(&folder, "class").succeeds();
    assert_eq!(
        folder.read("marks/earlier/1/gradebook.csv"),
        "ID,Grade\n7,5\n"
    );
    assert!(folder.join("marks/earlier/1/feedback/8.html").exists());
    assert!(!folder.join("marks/feedback/8.html").exists());
    assert!(!folder.join("marks/gradebook.csv").exists());
}
