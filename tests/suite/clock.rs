//! What the time limits charge for. The margins are wide, so a busy machine changes no outcome.

use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::misbehaviour::{against_two, assert_ejected, assert_survives, python_that};
use crate::support::{Folder, Running, XADMIN, eventually, players, run};

/// Returns Python that computes for this long.
fn burn(seconds: f64) -> String {
    format!("end = time.thread_time() + {seconds}\nwhile time.thread_time() < end: pass")
}

/// Returns a command that keeps `program` to the first core that we may use.
fn on_one_core(program: &str) -> Command {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .unwrap();
    let mut command = Command::new("taskset");
    command.args([
        "-c",
        cores.trim().split([',', '-']).next().unwrap(),
        program,
    ]);
    command
}

#[test]
fn sleeping_is_charged_against_three_seconds() {
    let folder = Folder::new();
    let sleeper = |seconds| {
        against_two(
            &folder,
            python_that(&folder, "others", &format!("time.sleep({seconds})")),
            json!({}),
        )
    };
    assert_survives(&sleeper(2.5));
    let ran = sleeper(3.5);
    assert_ejected(&ran, "limit of 3 s … wall 3.");
    ran.says("CPU 0.0").says("waiting for a core");
}

#[test]
#[ignore = "needs a core to itself; tests/checks/sandbox.sh runs it"]
fn waiting_for_a_core_is_not_charged() {
    // The kernel may share a core by session, and each player has one apart from ours.
    let spin = || {
        let mut command = on_one_core("setsid");
        command.args(["sh", "-c", "while :; do :; done"]);
        Running::start(command)
    };
    let _loops = [spin(), spin(), spin(), spin()];
    let folder = Folder::new();
    let in_threads = "def work():\n    while time.process_time() < 1.5: pass\n\
                      threads = [threading.Thread(target=work) for _ in range(4)]\n\
                      [it.start() for it in threads]; [it.join() for it in threads]";
    let timed = format!(
        "start = time.time()\n{}\nassert time.time() - start > 3, 'the core was not busy'",
        burn(1.0)
    );
    for work in [&timed, in_threads] {
        let mut command = on_one_core(XADMIN);
        command.current_dir(folder.path());
        let strategy = python_that(&folder, "others", work);
        assert_survives(&run(
            command,
            players(&[strategy, "second-s", "third-s"]).to_string(),
        ));
    }
}

#[test]
fn waiting_behind_its_own_threads_is_charged() {
    let folder = Folder::new();
    let crowd = "import hashlib\n\
                 work = lambda: [hashlib.sha256(bytes(1 << 20)) for _ in iter(int, 1)]\n\
                 for _ in range(3): threading.Thread(target=work).start()\n";
    let ran = against_two(
        &folder,
        python_that(&folder, "others", &(crowd.to_owned() + &burn(0.4))),
        json!({"call_seconds": 0.6}),
    );
    assert_ejected(&ran, "ran out of time");
}

#[test]
fn a_player_that_spins_between_calls_is_frozen_during_a_slow_one() {
    let folder = Folder::new();
    let ticker = "self.ticks = []\n\
                  tick = lambda: [self.ticks.append(time.time()) or time.sleep(0.001) for _ in iter(int, 1)]\n\
                  threading.Thread(target=tick).start()\n\
                  self.initial = lambda *_: time.sleep(0.2) or max(b - a for a, b in zip(self.ticks, self.ticks[1:])) > 1";
    std::fs::rename(
        folder.join(python_that(&folder, "others", ticker)),
        folder.join("ticker.py"),
    )
    .unwrap();
    let slow = python_that(&folder, "others", "time.sleep(2)");
    // Its reply, refused and so shown, says whether its thread stood still for a second.
    assert_ejected(
        &folder.play(&players(&["ticker.py", slow, "second-s"]), &[]),
        "true",
    );
}

#[test]
fn loading_has_its_own_limit() {
    let folder = Folder::new();
    folder.write(
        "slow.py",
        "import time\ntime.sleep(1.5)\nclass Player: pass",
    );
    folder.write_executable("slow", "#!/bin/sh\nsleep 1.5; read call; echo '\"void\"'");
    for strategy in ["slow.py", "./slow"] {
        let play = |limits| {
            folder.play(
                &json!({"limits": limits, "players": players(&[strategy])}),
                &[],
            )
        };
        assert_survives(&play(json!({"call_seconds": 0.5})));
        assert_ejected(&play(json!({"load_seconds": 0.5})), "loading … 0.5 s");
    }
}

#[test]
fn a_program_that_spins_before_its_first_call_is_frozen_during_a_slow_one() {
    let folder = Folder::new();
    // It replies with whether it stood still for a second, and that is refused and so shown.
    let ticker = "#!/usr/bin/env python3\nimport os, select, time\n\
                  born = int(open('/proc/self/stat').read().split()[21]) / 100\n\
                  ticks = [born, time.clock_gettime(time.CLOCK_BOOTTIME)]\n\
                  while not select.select([0], [], [], 0.001)[0]:\n\
                  \x20   ticks.append(time.clock_gettime(time.CLOCK_BOOTTIME))\n\
                  ticks.append(time.clock_gettime(time.CLOCK_BOOTTIME))\n\
                  print(str(max(b - a for a, b in zip(ticks, ticks[1:])) > 2).lower(), flush=True)\n\
                  time.sleep(99)";
    folder.write_executable("ticker", ticker);
    let slow = python_that(&folder, "playing-as", "time.sleep(2.5)");
    let ran = folder.play(&players(&[slow, "./ticker", "second-s"]), &[]);
    ran.says("ejected: \"b\"").says("true");
}

#[test]
fn a_pause_is_not_charged() {
    let folder = Folder::new();
    // It needs 1.2 s of its 2 s after the pause of 1.8 s.
    let patient =
        "open('began', 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)\ntime.sleep(1.2)";
    let strategy = python_that(&folder, "others", patient);
    let config = json!({"limits": {"call_seconds": 2}, "players": players(&[strategy, "second-s", "third-s"])});
    folder.write("config.json", config.to_string());
    let mut command = folder.command(&["run", "config.json", "--no-sandbox"]);
    let mut harness = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    eventually("the call begins", || folder.join("began").exists());
    harness.signal(Signal::SIGSTOP);
    sleep(Duration::from_millis(1800));
    folder.write("go", "");
    harness.signal(Signal::SIGCONT);
    let result = std::io::read_to_string(harness.0.stdout.take().unwrap()).unwrap();
    assert!(
        result.contains("winners") && !result.contains("cheaters"),
        "{result}"
    );
}
