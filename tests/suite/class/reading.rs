//! How each system's export is read.

use super::*;
use crate::support::{Folder, has_facts, tarred, zipped};

#[test]
fn canvas_names_are_given_back_and_no_file_is_lost() {
    let folder = Folder::new();
    add(
        &folder,
        &[
            ("ash_101_900_part-1.py", "1"),
            ("ash_101_901_part-2.py", "2"),
            ("elm_LATE_102_902_sums-1.c", "3"),
            (
                "elm_LATE_102_903_sums-3f0c1a52-9b7e-4d21-8a66-0c5e7d91b234.h",
                "4",
            ),
            (
                "fir_103_904_main-7.js",
                "require('./util-2'); read(`level-${n}.txt`)",
            ),
            ("fir_103_905_util-2.js", "5"),
            ("fir_103_906_level-2.txt", "6"),
            ("red_1_104_907_main.py", "7"),
            ("red_1_104_908_main-1.py", "8"),
            ("blue_1_105_909_Oak_77_assignsubmission_file_main.py", "9"),
            ("106.py", "10"),
        ],
    );
    assert_eq!(
        read(&folder, &["class"]),
        [
            "canvas",
            "101|||false|part-1.py part-2.py",
            "102|||true|sums.c sums.h",
            "103|||false|level-2.txt level.txt main.js util-2.js",
            "104|||false|main-1.py main.py",
            "105|||false|Oak_77_assignsubmission_file_main.py",
            "106||||106.py",
        ]
    );
}

#[test]
fn a_canvas_file_keeps_a_numbered_name_that_the_assignment_asks_for() {
    let folder = course();
    let assignment = folder
        .read("assignment.json")
        .replace("main.py", "part-1.py");
    folder.write("assignment.json", assignment);
    let code = "import helper\n";
    add(
        &folder,
        &[
            ("ash_101_900_part-1.py", code),
            ("ash_101_901_helper-2.py", &program(4)),
            ("elm_102_902_part-1-1.py", code),
            ("elm_102_903_helper.py", &program(3)),
        ],
    );
    mark_into(&folder, "ID,Grade\n101,\n102,\n", &[]).succeeds();
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "ID,Grade\n101,4\n102,3\n"
    );
}

const WORKSHEET: &str = "\
Identifier,Full name,Status,Group,Grade,Last modified (submission)
Participant 7,Ash Oak,Submitted for grading - 2 days 3 hours late,R&D_1,,\"Tuesday, 4 March 2031, 2:22 PM\"
Participant 8,Bo Elm-Yew,Submitted for grading,Herons,,-
Participant 9,Cy Fir,Submitted for grading,Herons,,-
";

#[test]
fn both_kinds_of_moodle_group_are_one_hand_in() {
    let newer = [
        "Herons_7_assignsubmission_file",
        "Ramp;D 1_8_assignsubmission_file",
    ];
    let older = [
        "Herons-Bo Elm-Yew_8_assignsubmission_file_",
        "Herons-Cy Fir_9_assignsubmission_file_",
        "RD 1-Ash Oak_7_assignsubmission_file_",
    ];
    for names in [&newer[..], &older] {
        let folder = Folder::new();
        for name in names {
            folder.write(&format!("class/{name}/main.py"), "the same");
        }
        folder.write("sheet.csv", WORKSHEET);
        assert_eq!(
            read(&folder, &["class", "--gradebook", "sheet.csv"]),
            [
                "moodle",
                "7|R&D_1|2031-03-04T14:22:00|true|main.py",
                "8 9|Herons||false|main.py",
            ]
        );
        if names == older {
            let without_worksheet = ["moodle", "7||||main.py", "8 9|Herons|||main.py"];
            assert_eq!(read(&folder, &["class"]), without_worksheet);
        }
    }
}

#[test]
fn gradescope_gives_groups_and_times() {
    let folder = Folder::new();
    let metadata = "\
submission_1:
  :submitters:
  - :name: Ash
    :sid: 007
    :email: a@example.org
  - :name: Bo
    :sid: ~
    :email: b@example.org
  :created_at: &1 2031-03-04 14:22:05.120000000 -08:00
  :history:
  - :submitters:
    - :name: Former
    :created_at: 2031-01-01 00:00:00 Z
submission_2:
  :submitters:
  - :name: Cy
    :sid: '8'
  :created_at: *1
";
    add(
        &folder,
        &[
            ("export/submission_metadata.yml", metadata),
            ("export/submission_1/a.py", "1"),
            ("export/submission_2/b.py", "2"),
        ],
    );
    assert_eq!(
        read(&folder, &["class"]),
        [
            "gradescope",
            "007 b@example.org||2031-03-04T22:22:05Z||a.py",
            "8||2031-03-04T22:22:05Z||b.py",
        ]
    );
}

#[test]
fn blackboards_latest_attempt_with_code_counts() {
    let folder = Folder::new();
    let attempt = |who: &str, day: u8, receipt: &str, file: &str| {
        let stem = format!("class/HW_1_{who}_attempt_2031-03-0{day}-14-22-05");
        if !receipt.is_empty() {
            let rest = "Assignment: HW_1 (a)\r\n\r\nComments:\r\nName: Someone Else (other)\r\n";
            folder.write(&format!("{stem}.txt"), format!("{receipt}\r\n{rest}"));
        }
        folder.write(&format!("{stem}_{file}"), "1");
    };
    attempt("a_oak", 1, "Name: Ash Oak (a_oak)", "old.py");
    attempt("a_oak", 2, "Name: Ash Oak (a_oak)", "my_bot.py");
    attempt("a_oak", 3, "Name: Ash Oak (a_oak)", "report.pdf");
    attempt("5002", 1, "Name: Bo (Robert) Elm (5002)", "receipt.txt");
    attempt(
        "Owls",
        1,
        "Group: Owls\r\nName: Cy Fir (cfir)\r\nName: Di Yew (dyew)",
        "a.py",
    );
    attempt("e_ash", 1, "", "b.py");
    assert_eq!(
        read(&folder, &["class"]),
        [
            "blackboard",
            "5002||2031-03-01T14:22:05||receipt.txt",
            "a_oak||2031-03-02T14:22:05||my_bot.py",
            "cfir dyew|Owls|2031-03-01T14:22:05||a.py",
            "e_ash||2031-03-01T14:22:05||b.py",
        ]
    );
}

#[test]
fn brightspaces_latest_upload_counts() {
    for joint in ["/", " - "] {
        let folder = Folder::new();
        folder.write("class/index.html", "<html>");
        for (label, file) in [
            ("11-77 - Ash Oak - Mar 4, 2031 905 AM", "old.py"),
            ("11-77 - Ash Oak - Mar 4, 2031 1205 AM", "older.py"),
            ("11-77 - Ash Oak - Mar 4, 2031 1015 PM", "a - b.py"),
            ("11-77 - Ash Oak - Mar 4, 2031 1015 PM", "c.py"),
            ("12-77 - Owls - Bo Elm - Apr 1, 2031 100 PM", "d.py"),
        ] {
            folder.write(&format!("class/{label}{joint}{file}"), file);
        }
        assert_eq!(
            read(&folder, &["class"]),
            [
                "brightspace",
                "11||2031-03-04T22:15:00||a - b.py c.py",
                "12|Owls|2031-04-01T13:00:00||d.py",
            ]
        );
    }
}

#[test]
fn unpacking_gives_a_clean_folder_for_each_and_writes_over_nothing() {
    let folder = Folder::new();
    let code = zipped([
        ("project/src/a.py", "1"),
        ("project/b.py", "2"),
        ("project/.git/HEAD", "3"),
    ]);
    let files = [
        ("ash_101_900_code-1.zip", code),
        ("elm_102_901_main-2.py", b"4".into()),
        ("fir_103_902_code.zip", b"damaged".into()),
    ];
    folder.write("class.zip", zipped(files));
    let unpack = ["class", "class.zip", "--unpack", "work"];
    let shown = folder.xadmin(&unpack).json();
    assert_eq!(shown["hand_ins"][2]["notes"].as_array().unwrap().len(), 1);
    assert_eq!(
        read(&folder, &["work"]),
        ["plain", "101||||b.py src/a.py", "102||||main.py"]
    );
    assert!(!folder.join("work/101/.git").exists());

    folder.write("work/102/main.py", "with my notes");
    folder.xadmin(&unpack).exits(2);
    assert_eq!(folder.read("work/102/main.py"), "with my notes");
}

#[test]
fn a_later_report_of_any_kind_does_not_replace_the_code() {
    for report in [
        "report.pdf",
        "report.xlsx",
        "report.tex",
        "demo.mp4",
        "plot.svg",
        "results.log",
        "LICENCE",
    ] {
        let folder = Folder::new();
        folder.write("class/HW_ash_attempt_2031-03-04-10-00-00_player.py", "1");
        folder.write(
            &format!("class/HW_ash_attempt_2031-03-04-11-00-00_{report}"),
            "2",
        );
        assert_eq!(
            read(&folder, &["class"])[1],
            "ash||2031-03-04T10:00:00||player.py"
        );
    }
}

#[test]
fn an_attempt_that_lacks_an_earlier_ones_code_gets_a_note() {
    let folder = Folder::new();
    folder.write("class/HW_ash_attempt_2031-03-04-10-00-00_player.py", "1");
    folder.write("class/HW_ash_attempt_2031-03-04-11-00-00_helper.py", "2");
    let notes = &folder.run("class class").json()["hand_ins"][0]["notes"];
    assert!(
        has_facts(&notes.to_string(), "2 attempts … player.py"),
        "{notes}"
    );
}

#[test]
fn a_moodle_extension_for_any_member_is_the_groups() {
    let late = "Participant 1,Ash Oak,Submitted for grading - 2 days late,Herons,\n";
    let extended =
        "Participant 2,Bo Elm,Submitted for grading - Extension granted until: Friday,Herons,\n";
    for rows in [[late, extended], [extended, late]] {
        let folder = Folder::new();
        folder.write("class/Herons_7_assignsubmission_file/main.py", "1");
        folder.write(
            "sheet.csv",
            format!("Identifier,Full name,Status,Group,Grade\n{}", rows.concat()),
        );
        let class = folder.run("class class --gradebook sheet.csv").json();
        assert_eq!(class["hand_ins"][0]["late"], false);
    }
}

#[test]
fn a_later_archive_replaces_the_code_unless_it_holds_only_a_report() {
    let report = [("ash/report.pdf", "2"), ("__MACOSX/._ash", "")];
    let work = [("ash/report.pdf", "2"), ("ash/mended.py", "3")];
    let earlier = "ash||2031-03-04T10:00:00||player.py";
    let later = "ash||2031-03-04T11:00:00||mended.py report.pdf";
    for (name, archive, counts) in [
        ("report.zip", zipped(report), earlier),
        ("report.tar.gz", tarred(&report), earlier),
        ("work.zip", zipped(work), later),
        ("work.tar.gz", tarred(&work), later),
        ("damaged.zip", b"PK".to_vec(), "ash||2031-03-04T11:00:00||"),
    ] {
        let folder = Folder::new();
        folder.write("class/HW_ash_attempt_2031-03-04-10-00-00_player.py", "1");
        folder.write(
            &format!("class/HW_ash_attempt_2031-03-04-11-00-00_{name}"),
            archive,
        );
        assert_eq!(read(&folder, &["class"])[1], counts, "{name}");
    }
}

#[test]
fn an_archive_of_tests_alone_is_work() {
    let tests = zipped([("1-in.json", "1"), ("1-out.json", "1")]);
    let folder = Folder::new();
    folder.write("class/HW_ash_attempt_2031-03-04-10-00-00_make.py", "1");
    folder.write("class/HW_ash_attempt_2031-03-04-11-00-00_tests.zip", &tests);
    assert_eq!(
        read(&folder, &["class"])[1],
        "ash||2031-03-04T11:00:00||1-in.json 1-out.json"
    );

    folder.write("plain/ash.pdf", "2");
    folder.write("plain/ash.zip", &tests);
    assert_eq!(read(&folder, &["plain"])[1], "ash||||1-in.json 1-out.json");
}
