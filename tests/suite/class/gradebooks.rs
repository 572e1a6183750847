//! Marks go into the right rows of each system's gradebook, and no other byte changes.

use std::fs;

use super::*;
use crate::support::{Folder, Ran};

/// Marks the class into `sheet`, where `‹4›` is a blank cell that must come to hold 4.
#[track_caller]
fn fills(folder: &Folder, sheet: &str, encode: fn(&str) -> Vec<u8>, flags: &[&str]) -> Ran {
    let pieces = || sheet.split(['‹', '›']);
    let blank: String = pieces().step_by(2).collect();
    let ran = mark_into(folder, encode(&blank), flags);
    ran.succeeds();
    let filled = fs::read(folder.join("marks/gradebook.csv")).unwrap();
    let expected = encode(&pieces().collect::<String>());
    assert_eq!(
        filled.escape_ascii().to_string(),
        expected.escape_ascii().to_string()
    );
    ran
}

fn utf_8(text: &str) -> Vec<u8> {
    text.into()
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn a_sheet_from_excel_keeps_its_code_page_and_decimal_commas() {
    let folder = course();
    let assignment = folder.read("assignment.json").replace(":4", ":9");
    folder.write("assignment.json", assignment);
    add(&folder, &[("101.py", &program(2)), ("102.py", &program(4))]);
    let semicolons = "sep=;\r\nStudent;ID;Quiz;HW (1)\r\nMüller, Zoë;101;7,5;‹4,5›\r\n;;;\r\n\u{81}Peña;102;2;‹9›\r\n";
    fills(&folder, semicolons, latin_1, &[]);
    let commas = "ID,Quiz,HW (1)\n101,\"7,5\",‹\"4,5\"›\n";
    fills(&folder, commas, utf_8, &[]);
}

#[test]
fn blackboards_sheet_takes_the_marks_under_the_exports_title() {
    let folder = course();
    add(
        &folder,
        &[
            (
                "HW 2_aoak_attempt_2031-03-04-14-22-05.txt",
                "Name: Ash Oak (aoak)",
            ),
            ("HW 2_aoak_attempt_2031-03-04-14-22-05_main.py", &program(3)),
        ],
    );
    let sheet = "\"Last Name\"\t\"Username\"\t\"Student ID\"\t\"Total [Total Pts: up to 9 Score] |1\"\t\
        \"HW 1 [Total Pts: 4 Score] |2\"\t\"HW 2 [Total Pts: 5 Score] |3\"\r\n\
        \"Oak\"\t\"aoak\"\t\"7\"\t\"1.00\"\t\"1.00\"\t‹3›\r\n";
    fills(&folder, sheet, utf_16, &[]).says("out of 5");
}

#[test]
fn brightspaces_rows_are_matched_only_by_a_name_that_is_the_only_one() {
    let folder = course();
    for (label, points) in [
        ("1-9 - Ash O'Oak", 4),
        ("2-9 - Bo Elm", 3),
        ("3-9 - Cy Fir", 2),
        ("4-9 - Cy Fir", 1),
    ] {
        folder.write(
            &format!("class/{label} - Mar 4, 2031 905 AM/main.py"),
            program(points),
        );
    }
    let headings = "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:4>,Mine\n";
    let by_name = "#2,O'Oak,Ash,‹4›,\n#1,Elm,Bo,,2\n#7,Elm,Bo,,\n#3,Fir,Cy,,4\n";
    fills(&folder, &[headings, by_name].concat(), utf_8, &[]).says("by name … Ash O'Oak … 2");
    let by_number = "#2,O'Oak,Ash,‹4›,\n#1,Elm,Bo,‹3›,2\n#7,Elm,Bo,,\n#3,Fir,Cy,‹1›,4\n";
    fills(
        &folder,
        &[headings, by_number].concat(),
        utf_8,
        &["--id-column", "Mine"],
    );
}

#[test]
fn a_gradescope_class_goes_into_canvass_sheet_by_the_universitys_ids() {
    let folder = course();
    let metadata = "submission_1:\n  :submitters:\n  - :sid: '7'\n  - :sid: '8'\n";
    add(
        &folder,
        &[
            ("submission_metadata.yml", metadata),
            ("submission_1/main.py", &program(3)),
        ],
    );
    fills(
        &folder,
        "ID,SIS User ID,HW (1)\n1,7,‹3›\n2,8,‹3›\n7,9,\n",
        utf_8,
        &[],
    );
}

fn moodle_groups() -> Folder {
    let folder = course();
    add(
        &folder,
        &[
            ("Herons_7_assignsubmission_file/main.py", &program(4)),
            ("Otters_8_assignsubmission_file/main.py", &program(1)),
            ("Gone_10_assignsubmission_file/main.py", &program(2)),
        ],
    );
    folder
}

#[test]
fn a_moodle_groups_number_is_never_taken_for_a_participants() {
    let folder = moodle_groups();
    let sheet = "Identifier,Full name,Group,Grade\nParticipant 7,Ash Oak,Otters,‹1›\n\
        Participant 8,Bo Elm,Herons,‹4›\nParticipant 9,Cy Fir,Herons,‹4›\nParticipant 10,Di Yew,Owls,\n";
    fills(&folder, sheet, utf_8, &[]);

    let without_groups =
        "Identifier,Full name,Grade\nParticipant 7,Ash Oak,\nParticipant 8,Bo Elm,\n";
    mark_into(&moodle_groups(), without_groups, &[])
        .exits(2)
        .says("\"Group\"");
}

#[test]
fn a_number_in_another_column_is_no_moodle_participant() {
    let folder = course();
    add(
        &folder,
        &[
            ("Ash Oak_1_assignsubmission_file/main.py", &program(4)),
            ("Bo Elm_2_assignsubmission_file/main.py", &program(1)),
        ],
    );
    for [ash, bo] in [
        ["ash2@example.org", "bo1@example.org"],
        ["s2", "s1"],
        ["2", "1"],
    ] {
        let sheet = format!("Login,Full name,Grade\n{ash},Ash Oak,‹4›\n{bo},Bo Elm,‹1›\n");
        fills(&folder, &sheet, utf_8, &["--id-column", "Login"]);
    }
}

#[test]
fn a_row_that_moodle_would_skip_is_left_and_told_of() {
    let folder = course();
    for student in ["Ash_1", "Bo_2"] {
        folder.write(
            &format!("class/{student}_assignsubmission_file/main.py"),
            program(4),
        );
    }
    let locked = "Identifier,Grade,Maximum Grade,Grade can be changed\nParticipant 1,,3,No\nParticipant 2,‹4›,3,Yes\n";
    fills(&folder, locked, utf_8, &[])
        .says("left … : 1\n")
        .says("will skip them: 2\n");
    let scaled = "Identifier,Grade,Scale\nParticipant 1,,\"Fail\nPass\"\n";
    fills(&folder, scaled, utf_8, &[]).says("on a scale");
}
