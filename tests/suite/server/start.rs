use super::{SERVE, Server, restore_version_1};
use crate::support::{Folder, Ran};

fn serve(folder: &Folder, flags: &[&str]) -> Ran {
    folder.xadmin(&[&SERVE[..], flags].concat())
}

#[test]
fn a_start_that_would_do_harm_is_refused() {
    let folder = Folder::new();
    let public = serve(&folder, &["--bind", "0.0.0.0"]);
    public.exits(2).says("--roster FILE").says("--no-roster");
    serve(&folder, &["--python", "absent"])
        .exits(3)
        .says("was not found");

    // Neither failure has fixed the rules.
    let server = Server::start(&folder, &["--rules", "2018"]);
    serve(&folder, &[])
        .exits(2)
        .says("another server is using it");
    drop(server);
    serve(&folder, &["--rules", "handout"])
        .exits(2)
        .says("under the 2018 rules");
}

#[test]
fn a_deadline_cannot_be_moved_to_before_a_submission() {
    let folder = Folder::new();
    restore_version_1(&folder);
    let early = serve(&folder, &["--deadline", "2019-01-01T00:00Z"]);
    early.exits(2).says("added or deleted later");
    let server = Server::start(&folder, &["--no-deadline", "--no-roster"]);
    assert_eq!(server.delete(1, "=up"), "SUCCESS");
}

#[test]
fn a_database_that_is_not_ours_to_read_is_left_alone() {
    let folder = Folder::new();
    folder
        .xadmin(&["melburnia", "marks"])
        .exits(2)
        .says("--data");
    let database = restore_version_1(&folder);
    database.pragma_update(None, "user_version", 999).unwrap();
    serve(&folder, &[]).exits(2).says("a later release");
    database.pragma_update(None, "application_id", 0).unwrap();
    serve(&folder, &[]).exits(2).says("another program");

    folder.write("other/melburnia.db", "notes");
    serve(&folder, &["--data", "other"])
        .exits(2)
        .says("not a database");
    assert_eq!(folder.read("other/melburnia.db"), "notes");
}

#[test]
fn after_a_clean_stop_the_one_file_holds_everything() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &["--data", "term"]);
    assert_eq!(server.add(4, "kept", &super::player("1")), "SUCCESS");
    let kill = format!("kill -TERM {}", server.process.id());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(server.process.wait().unwrap().code(), Some(130));

    folder.write(
        "copy/melburnia.db",
        std::fs::read(folder.join("term/melburnia.db")).unwrap(),
    );
    folder
        .xadmin(&["melburnia", "marks", "--data", "copy"])
        .succeeds();
    assert!(folder.read("marks/marks.csv").contains("kept"));
}
