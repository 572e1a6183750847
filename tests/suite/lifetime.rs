//! No process or file outlives the harness, and it has enough descriptors for its players.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::json;

use crate::support::{Folder, Ran, Running, XADMIN, eventually, players, run};

/// The names of the processes that have `marker` in their environment.
fn marked(marker: &str) -> Vec<String> {
    let processes = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let ours = processes.filter(|process| {
        fs::read(process.join("environ"))
            .is_ok_and(|environment| String::from_utf8_lossy(&environment).contains(marker))
    });
    ours.filter_map(|process| fs::read_to_string(process.join("comm")).ok())
        .collect()
}

/// Runs spinning strategies, signals the harness, and waits for all that it started to go.
fn end_with(signal: Signal, flags: &[&str]) -> Option<i32> {
    let folder = Folder::new();
    folder.write("spins.py", "while True: pass");
    folder.write_executable(
        "forks",
        "#!/bin/sh\n(setsid sleep 999 || sleep 999) &\nwait",
    );
    let tables = [
        "spins.py", "first-s", "first-s", "./forks", "first-s", "first-s",
    ];
    folder.write(
        "config.json",
        json!({"limits": {"load_seconds": 900}, "players": players(&tables)}).to_string(),
    );
    fs::create_dir(folder.join("tmp")).unwrap();
    // TZ is one of the few variables that pass into the sandbox.
    let marker = format!("{}/marker", folder.path().display());
    let mut command = folder.command(&[&["run", "config.json", "--jobs", "2"], flags].concat());
    command.env("TZ", &marker).env("TMPDIR", folder.join("tmp"));
    let mut harness = Running::start(command);
    eventually("the strategies run", || {
        marked(&marker).contains(&"sleep\n".to_owned())
    });

    let status = harness.stop(signal);
    eventually("every descendant has gone", || marked(&marker).is_empty());
    assert_eq!(fs::read_dir(folder.join("tmp")).unwrap().count(), 0);
    status
}

#[test]
fn ctrl_c_ends_everything() {
    assert_eq!(end_with(Signal::SIGINT, &[]), Some(130));
    assert_eq!(end_with(Signal::SIGTERM, &["--no-sandbox"]), Some(130));
}

#[test]
fn sigkill_ends_everything() {
    assert_eq!(end_with(Signal::SIGKILL, &[]), None);
    assert_eq!(end_with(Signal::SIGKILL, &["--no-sandbox"]), None);
}

#[test]
fn a_normal_end_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.write_executable("forks", "#!/bin/sh\n(setsid sleep 999 || sleep 999) &\nmkdir -p \"$TMPDIR/a/b\"; mkdir -m 300 \"$TMPDIR/c\"");
    fs::create_dir(folder.join("tmp")).unwrap();
    let marker = format!("{}/marker", folder.path().display());
    for flags in [&[][..], &["--no-sandbox"]] {
        let mut command = folder.command(flags);
        command.env("TZ", &marker).env("TMPDIR", folder.join("tmp"));
        run(
            command,
            players(&["./forks", "third-py", "second-s"]).to_string(),
        )
        .succeeds();
        assert_eq!(marked(&marker), [""; 0]);
        assert!(!flags.is_empty() || fs::read_dir(folder.join("tmp")).unwrap().count() == 0);
    }
}

fn thousand_players_under(ulimit: &str) -> Ran {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("ulimit {ulimit} && exec \"$0\" --jobs 2"),
        XADMIN,
    ]);
    run(
        command,
        players(&["second-s", "third-s"].repeat(500)).to_string(),
    )
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_thousand_players_run_under_a_soft_limit_of_1024_files() {
    assert_ne!(
        thousand_players_under("-Sn 1024").json()["winners"],
        json!([])
    );
}

#[test]
fn a_low_hard_limit_is_reported_before_the_first_game() {
    let ran = thousand_players_under("-n 1024");
    ran.exits(3).says("hard limit is 1024");
    assert_eq!(ran.stderr.lines().count(), 1);
}

#[test]
fn a_hang_up_ends_everything_unless_it_is_ignored() {
    assert_eq!(end_with(Signal::SIGHUP, &[]), Some(130));

    let folder = Folder::new();
    folder.write("t/1-in.json", "1");
    folder.write("t/1-out.json", "1");
    folder.write_executable("hangs-up", "#!/bin/sh\nkill -HUP $HARNESS && cat");
    let mut nohup = Command::new("sh");
    let script = "trap '' HUP; exec \"$0\" grade t --no-sandbox --env HARNESS=$$ -- ./hangs-up";
    nohup
        .args(["-c", script, XADMIN])
        .current_dir(folder.path());
    run(nohup, "").succeeds();
}

#[test]
fn nothing_that_an_interruption_ends_is_reported() {
    let folder = Folder::new();
    for number in 0..40 {
        folder.write(&format!("t/{number}-in.json"), "1");
        folder.write(&format!("t/{number}-out.json"), "1");
    }
    folder.write_executable("slow", "#!/bin/sh\nsleep 999");
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        let marker = format!("{}/{signal}", folder.path().display());
        let words = "grade t -j8 --timeout 900 --junit report.xml -- ./slow";
        let mut command = folder.command(&words.split(' ').collect::<Vec<_>>());
        command.env("TZ", &marker).process_group(0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let harness = command.spawn().unwrap();
        eventually("a test runs", || {
            marked(&marker).contains(&"sleep\n".to_owned())
        });
        killpg(Pid::from_raw(harness.id() as i32), signal).unwrap();
        let ended = harness.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(130));
        assert_eq!(ended.stdout, b"");
        assert!(!String::from_utf8_lossy(&ended.stderr).contains("t/"));
        assert!(!folder.join("report.xml").exists());
        assert_eq!(marked(&marker), [""; 0]);
    }
}
