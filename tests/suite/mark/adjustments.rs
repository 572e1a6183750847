//! What staff add: groups, manual parts, overrides and late penalties.

use super::*;
use crate::support::Folder;

/// Worth 10 in all. 101 is right, 103 is late and right, and 104 is half right.
fn class(late: Value) -> Folder {
    let style = json!({"name": "style", "manual": true, "points": 5});
    let folder = course(json!({"late": late, "parts": [part("sums"), style]}));
    folder.write("class/ash_101_1_main.py", SUMS);
    folder.write("class/oak_LATE_103_2_main.py", format!("{SUMS}#"));
    folder.write("class/yew_104_3_main.py", COUNTS);
    folder
}

#[test]
fn the_sheet_reaches_totals_pages_and_gradebook_and_runs_nothing() {
    let folder = class(json!({"per_day": 0.1}));
    mark(&folder, "class").exits(1);
    assert_eq!(figures(&folder), ["101,5,,0,", "103,5,,,", "104,2.5,,0,"]);
    assert_eq!(
        folder.read("marks/adjustments.csv"),
        "id,name,group,days_late,extension_days,sums,style,comment\n\
         101,ash,,,,,,\n103,oak,,,,,,\n104,yew,,,,,,\n"
    );

    let sheet = "id,group,days_late,extension_days,style,sums,comment\n\
                 101,owls,,,3.5,,Clear <names>\n102,owls,,,,,\n105,Owls,,,3.5,4,\n\
                 103,,3.5,1,2,,\n104,,30,,1,5,Our mistake\n";
    folder.write("sheet.csv", sheet);
    folder.write(
        "book.csv",
        "Student,ID,Sums (1)\nAsh,101,\nElm,102,\nOak,103,\n",
    );
    let ran = mark(
        &folder,
        "class --adjustments sheet.csv --gradebook book.csv",
    );
    ran.succeeds().says("; 0 had tests");
    let expected = [
        "101,4,3.5,0,7.5",
        "102,4,3.5,0,7.5",
        "103,5,2,3,4",
        "104,5,1,10,0",
        "105,4,3.5,0,7.5",
    ];
    assert_eq!(figures(&folder), expected);
    assert!(
        folder
            .read("marks/marks.csv")
            .starts_with("id,name,late,sums,style,penalty,total,note\n")
    );
    assert!(
        folder
            .read("marks/gradebook.csv")
            .ends_with("101,7.5\nElm,102,7.5\nOak,103,4\n")
    );
    assert_eq!(folder.read("sheet.csv"), sheet);
    let page = |id: u32| folder.read(&format!("marks/feedback/{id}.html"));
    assert!(page(101).contains("Clear &lt;names&gt;") && !page(102).contains("Clear"));
    assert!(page(103).contains("Late by 3 days") && page(103).contains("4 of 10"));
    assert!(page(104).contains("in place of 2.5"));
}

#[test]
fn a_member_with_no_cell_is_held_if_the_others_differ() {
    let folder = class(Value::Null);
    let sheet = "id,group,style\n101,a,1\n102,a,2\n105,a,\n103,,3\n104,,4\n";
    folder.write("sheet.csv", sheet);
    mark(&folder, "class --adjustments sheet.csv").exits(1);
    let expected = [
        "101,5,1,6",
        "102,5,2,7",
        "103,5,3,8",
        "104,2.5,4,6.5",
        "105,5,,",
    ];
    assert_eq!(figures(&folder), expected);
}

#[test]
fn a_deadline_counts_each_day_begun_from_the_exports_times() {
    let late = json!({"per_day": 0.2, "deadline": "2031-05-01T09:00[Australia/Melbourne]"});
    let folder = course(json!({"late": late, "parts": [part("sums")]}));
    let mut metadata = String::new();
    let times = [
        "04-30 23:00:00",
        "04-30 23:00:01",
        "05-01 23:00:01",
        "05-01 23:00:01",
    ];
    for (id, time) in times.iter().enumerate() {
        folder.write(&format!("class/submission_{id}/main.py"), SUMS);
        metadata += &format!(
            "submission_{id}:\n  :submitters:\n  - :name: S\n    :sid: '{id}'\n  :created_at: 2031-{time}.000000000 Z\n"
        );
    }
    folder.write("class/submission_metadata.yml", metadata);
    folder.write("sheet.csv", "id,extension_days\n3,1\n");
    mark(&folder, "class --adjustments sheet.csv").succeeds();
    assert_eq!(
        figures(&folder),
        ["0,5,0,5", "1,5,1,4", "2,5,2,3", "3,5,1,4"]
    );
}

#[test]
fn a_sheet_is_read_as_spreadsheets_save_it() {
    let folder = class(Value::Null);
    let plain = "id,style,comment\n101,3.5,Zoë\n103,2,\n104,1,\n";
    let utf16 = format!("\u{feff}{}", plain.replace(',', "\t"));
    let sheets: [Vec<u8>; 4] = [
        plain.into(),
        b"sep=;\r\nID;Style ;Comment;\r\n101.0;3,5;Zo\xeb;\r\n;;;\r\n103;2\r\n104;1".into(),
        format!("\u{feff}{}\n\n", plain.replace(',', " , ")).into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for sheet in sheets {
        folder.write("sheet.csv", sheet);
        mark(&folder, "class --adjustments sheet.csv").succeeds();
        assert_eq!(
            figures(&folder),
            ["101,5,3.5,8.5", "103,5,2,7", "104,2.5,1,3.5"]
        );
        assert!(folder.read("marks/feedback/101.html").contains("Zoë"));
    }
}

#[test]
fn a_mistake_in_the_sheet_is_named_with_its_line_before_anything_runs() {
    let folder = class(Value::Null);
    for (sheet, complaint) in [
        ("id,stlye\n", r#":1: … "stlye" … "style""#),
        ("id,style,Style\n", r#":1: … "Style" … twice"#),
        ("student,style\n", r#":1: no column … "id""#),
        ("id,style\n101,1\n\n110,1\n", r#":4: no hand-in … "110""#),
        ("id,style\n101,1\n101,2\n", r#":3: … "101" … twice"#),
        ("id,style\n,1\n", ":2: … no id"),
        ("id,style\n101,35\n", r#":2: "style" … 0 to 5"#),
        ("id,style\n101,NaN\n", r#":2: "style" … number"#),
        ("id,style\n101,3,5\n", r#":2: "5" … no heading"#),
        ("id,days_late\n101,-1\n", r#":2: "days_late" … number"#),
    ] {
        folder.write("sheet.csv", sheet);
        let ran = mark(&folder, "class --adjustments sheet.csv");
        ran.exits(2).says(&format!("sheet.csv{complaint}"));
    }
    mark(&folder, "class --adjustments new.csv").exits(2);
    assert_eq!(folder.read("new.csv").lines().count(), 4);
    assert!(!folder.join("marks").exists());
}

#[test]
fn a_penalty_is_held_until_something_says_whether_a_course_sites_hand_in_was_late() {
    for (hand_in, remedy) in [
        ("Ash Oak_7_assignsubmission_file/main.py", "--gradebook"),
        ("Lab_7_attempt_2031-05-01-08-00-00_main.py", "deadline"),
    ] {
        let folder = course(json!({"late": {"per_day": 0.1}, "parts": [part("sums")]}));
        folder.write(&format!("class/{hand_in}"), SUMS);
        mark(&folder, "class").exits(1).says(remedy);
        assert_eq!(figures(&folder), ["7,5,,"]);
        assert!(!folder.read("marks/feedback/7.html").contains("Late"));

        folder.write("sheet.csv", "id,days_late\n7,0\n");
        mark(&folder, "class --adjustments sheet.csv").succeeds();
        assert_eq!(figures(&folder), ["7,5,0,5"]);
    }
}

#[test]
fn in_a_folder_of_your_own_only_the_sheet_makes_a_hand_in_late() {
    let folder = course(json!({"late": {"per_day": 0.1}, "parts": [part("sums")]}));
    folder.write("class/ash.py", SUMS);
    mark(&folder, "class").succeeds();
    assert_eq!(figures(&folder), ["ash,5,0,5"]);
}

#[test]
fn members_of_a_group_may_repeat_an_override_but_not_differ_in_it() {
    for (second, status) in [(json!({"env": {"A": "1"}}), 0), (json!({"build": ""}), 2)] {
        let overrides = json!({"ash": {"env": {"A": "1"}}, "elm": second});
        let folder = course(json!({"parts": [part("sums")], "overrides": overrides}));
        folder.write("class/ash.py", SUMS);
        folder.write("sheet.csv", "id,group\nash,owls\nelm,owls\n");
        mark(&folder, "class --adjustments sheet.csv").exits(status);
    }
}

#[test]
fn each_way_of_being_late_in_a_group_is_told_as_it_is() {
    let folder = class(json!({"per_day": 0.1}));
    let sheet = "id,group,days_late,extension_days,style\n101,a,0,,1\n102,a,2,3,\n105,a,,,\n103,,0,,1\n104,,,,1\n";
    folder.write("sheet.csv", sheet);
    mark(&folder, "class --adjustments sheet.csv")
        .exits(1)
        .says("105 … different … days_late");
    assert_eq!(figures(&folder)[1], "102,5,1,0,6");
    assert!(!folder.read("marks/feedback/102.html").contains("Late by"));
}

#[test]
fn full_marks_are_the_most_points_and_a_thousand_is_never_taken_for_one() {
    let manual = |name: &str, points: f64| json!({"name": name, "manual": true, "points": points});
    let parts = [
        manual("a", 1000.667),
        manual("b", 6.667),
        manual("c", 6.666),
    ];
    let folder = course(json!({"parts": parts}));
    folder.write("class/ash.py", "");
    folder.write("sheet.csv", "id,a,b,c\nash,1000.6667,6.667,6.666\n");
    mark(&folder, "class --adjustments sheet.csv").succeeds();
    assert!(
        folder
            .read("marks/feedback/ash.html")
            .contains("1014.01 of 1014.01")
    );

    folder.write("sheet.csv", "id,a\nash,\"1,000\"\n");
    mark(&folder, "class --adjustments sheet.csv")
        .exits(2)
        .says("sheet.csv:2: … two ways");
}
