//! A contest of a course that has its own interface.

use std::process::Command;

use serde_json::json;

use super::Server;
use crate::games::course::{PERFECT, repository, with_course};
use crate::support::run;

#[test]
fn a_team_enters_its_repository_and_repeats_a_fault_with_python_alone() {
    let folder = with_course();
    folder.write("contest.json", json!({"game": "./course"}).to_string());
    let server = Server::launch(&folder, &["serve", "contest.json", "--http-port", "0"]);
    repository(&folder, "ash", PERFECT);
    server
        .submit(&folder, "ash --team ash --name first")
        .succeeds();

    // It passes its trial, and fails once this file is there.
    let fails = "return Take(1) if not __import__('os').path.exists('@ARMED@') else 1 / 0";
    let armed = folder.join("shared/armed");
    let fails = fails.replace("@ARMED@", armed.to_str().unwrap());
    repository(&folder, "elm", &fails);
    server
        .submit(&folder, "elm --team elm --name first")
        .succeeds();
    server.finished();
    folder.write("shared/armed", "");
    let practice = server
        .api("POST /api/practice?team=elm&name=first", "")
        .json();
    let download = format!("GET /replay.pyz?team=elm&id={}", practice["replay"]);
    folder.write("fault.pyz", server.http(&download, "").bytes);

    let repeat = || {
        let mut python = Command::new("python3");
        python
            .args(["-I", "fault.pyz", "elm"])
            .current_dir(folder.path());
        run(python, "")
    };
    repeat().exits(1).says("ZeroDivisionError");
    repository(&folder, "elm", "return Take(1)");
    repeat().succeeds();

    let rivals = server.http(&download.replace("team=elm", "team=ash"), "");
    assert_eq!(rivals.status, 404);
}
