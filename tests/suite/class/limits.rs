//! What is too large costs only its own hand-in, or is refused.

use super::*;
use crate::support::Folder;

#[test]
fn gradescopes_aliases_are_not_expanded_and_its_depth_is_limited() {
    let folder = Folder::new();
    folder.write("class/submission_1/main.py", "1");
    let start = "submission_1:\n  :submitters:\n  - :sid: '1'\n";
    let mut aliases = format!("{start}  a0: &a0 [x, x]\n");
    for level in 1..60 {
        aliases += &format!("  a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    folder.write("class/submission_metadata.yml", aliases);
    assert_eq!(read(&folder, &["class"]), ["gradescope", "1||||main.py"]);

    let deep = format!("{start}  :results:\n    {}x\n", "- ".repeat(200_000));
    folder.write("class/submission_metadata.yml", deep);
    let ran = folder.run("class class");
    ran.exits(2).says("submission_metadata.yml:5: … 200 deep");
}

#[test]
fn a_gradebook_past_its_limits_is_refused() {
    let folder = course();
    add(&folder, &[("7.py", "")]);
    let long = format!("ID,Grade\n{}", "7,\n".repeat(1_000_000));
    mark_into(&folder, long, &[])
        .exits(2)
        .says("sheet.csv:50002: … 50,000 rows");
    let wide = format!("ID,Grade{}\n7,\n", ",".repeat(1_000_000));
    mark_into(&folder, wide, &[])
        .exits(2)
        .says("sheet.csv:1: … 5,000 columns");
}
