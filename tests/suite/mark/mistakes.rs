//! A mistake of the staff stops a marking before anything runs.

use super::*;

#[test]
fn a_mistake_in_the_assignment_is_named_with_its_line() {
    let folder = course_of(&[]);
    hand_in(&folder, "class/ash", "right");
    folder.write("broken/1-in.json", "[1,");
    folder.write("broken/1-out.json", "1");
    folder.write("bad.py", "import nothing_of_the_kind\nclass Player: pass\n");
    let house = folder.read("house.json");
    folder.write("unloaded.json", house.replace("left.py", "bad.py"));
    folder.write("absent.json", house.replace("left.py", "nowhere.py"));
    folder.write("knockout.json", r#"{"game": "tsuro"}"#);
    let tests = |more: &str| {
        format!(r#""tests": "sums", "run": ["python3", "main.py"], "points": 1{more}"#)
    };
    let games = |file: &str, marks: &str| format!(r#""gauntlet": "{file}", "marks": {marks}"#);
    let mut complaints = String::new();
    for (part, rest) in [
        (tests(r#", "pionts": 1"#), ""),
        (tests(r#", "entry": "a.py""#), ""),
        (tests(r#", "league": "house.json""#), ""),
        (tests(r#", "hidden": ["hard"]"#), ""),
        (tests("").replace(": 1", r#": "six""#), ""),
        (tests("").replace("sums", "broken"), ""),
        (tests("").replace("sums", "class"), ""),
        (tests("").replace("python3", "xrules"), ""),
        (tests("").replace(r#"", "main"#, " main"), ""),
        (
            tests("").replace(r#"["python3", "main.py"]"#, r#""make test""#),
            "",
        ),
        (games("house.json", "[[70, 3]]"), ""),
        (games("house.json", "[0.5, 1]"), ""),
        (games("knockout.json", "[[1, 1]]"), ""),
        (games("absent.json", "[[1, 1]]"), ""),
        (games("unloaded.json", "[[1, 1]]"), ""),
        (tests(""), r#", "overrides": {"ahs": {"build": ""}}"#),
        (
            tests(""),
            r#", "overrides": {"ash": {"run": {"b": ["./x"]}}}"#,
        ),
    ] {
        folder.write(
            "assignment.json",
            format!("{{\"parts\": [\n{{\"name\": \"a\",\n{part}}}]\n{rest}}}"),
        );
        let ran = mark(&folder, "class");
        complaints += ran.exits(2).stderr.lines().next().unwrap();
        complaints += "\n";
        assert!(!folder.join("marks").exists());
    }
    snapshot(
        "mistakes",
        &complaints.replace(folder.path().to_str().unwrap(), "."),
    );
}

#[test]
fn a_class_that_cannot_be_read_is_named() {
    let folder = course_of(&["sums"]);
    folder.write("torn.zip", "PK");
    folder.write("nobody/.DS_Store", "");
    for (class, complaint) in [
        ("torn.zip", "torn.zip … damaged"),
        ("nobody", "no hand-ins … nobody"),
        ("left.py", "left.py … folder … zip"),
        ("sums --out sums", "--out … hand-ins"),
    ] {
        mark(&folder, class).exits(2).says(complaint);
    }
    let swapped = folder.run("mark torn.zip nobody");
    swapped.exits(2).says("first … hand-ins");
}
