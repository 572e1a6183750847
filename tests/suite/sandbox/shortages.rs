//! A machine that is short of disk or of process slots. Each run has a 24 MB disk and a user of
//! its own, with 150 slots, so that nothing else on the machine is starved.

use std::process::Command;

use serde_json::json;

use super::binary;
use crate::support::{Folder, Ran, players, run};

/// Ways to take all there is. Each is bounded, swallows its errors and then behaves well.
const HOGS: [(&str, &str); 3] = [
    (
        "for n in range(99): tempfile.NamedTemporaryFile(delete=False, buffering=0).write(bytes(1 << 19))",
        "filled the disk",
    ),
    (
        "for n in range(200): threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "used up the machine's threads",
    ),
    (
        "for n in range(200): os.fork() or (time.sleep(60), os._exit(0))",
        "used up the machine's threads",
    ),
];
const HEAD: &str = "#!/usr/bin/env python3\nimport json, os, sys, tempfile, threading, time\n";
/// What an honest entrant needs of the machine.
const HONEST: &str = "tempfile.TemporaryFile(buffering=0).write(bytes(99999)); \
                      thread = threading.Thread(); thread.start(); thread.join()";

/// Runs a shell `script` as `user`, in which `$0` is xadmin.
fn cramped(folder: &Folder, user: u32, script: &str) -> Ran {
    folder.write("disk/.keep", "");
    let mut command = Command::new("unshare");
    let set_up = format!(
        "mount -t tmpfs -o size=24m,mode=1777 none disk && \
         exec prlimit --nproc=150 setpriv --reuid={user} --regid={user} --clear-groups sh -c \"$1\" \"$0\""
    );
    command.args(["--mount", "sh", "-c", &set_up]);
    command
        .arg(binary().get_program())
        .arg(script)
        .current_dir(folder.path());
    command
        .env("TMPDIR", folder.join("disk"))
        .env("PATH", "/usr/bin:/bin");
    run(command, "")
}

fn swallowing(statement: &str) -> String {
    format!("def act():\n    try:\n        {statement}\n    except (OSError, RuntimeError): pass\n")
}

/// A program that plays Melburnia, and calls `act` before each move.
fn program(act: &str) -> String {
    format!(
        "{HEAD}{act}\nfor line in sys.stdin:\n    act()\n\
         \x20   print(json.dumps(dict.fromkeys(json.loads(line)[1][0], 1)), flush=True)\n"
    )
}

fn script(act: &str) -> String {
    format!(
        "{HEAD}{act}\nclass Player:\n    def take_turn(self, data, _): act(); return dict.fromkeys(data, 2)\n"
    )
}

#[test]
#[ignore = "needs root; tests/checks/sandbox.sh runs it"]
fn a_league_with_a_hog_ends_as_one_with_a_crasher() {
    let folder = Folder::new();
    folder.write("honest.py", script(&format!("def act(): {HONEST}")));
    let league = |third: &str, source: String| {
        folder.write_executable(third, source);
        let players = players(&["honest.py", "honest.py", third]);
        let config = json!({"game": "melburnia", "max_games": 6, "players": players});
        folder.write("league.json", config.to_string());
        cramped(&folder, 61001, "\"$0\" run league.json --jobs 2")
    };
    let expected = league("./third", program("def act(): sys.exit(1)")).json();
    for (hog, why) in HOGS {
        assert_eq!(
            league("./third", program(&swallowing(hog)))
                .says(why)
                .json(),
            expected
        );
    }
    for (hog, why) in &HOGS[..2] {
        assert_eq!(
            league("third.py", script(&swallowing(hog)))
                .says(why)
                .json(),
            expected
        );
    }
    let spins = "for n in range(16):\n    if not os.fork():\n        while time.process_time() < 1: pass\n\
                 \x20       os._exit(0)\ndef act(): sys.exit(1)";
    assert_eq!(league("./third", program(spins)).json(), expected);
}

#[test]
#[ignore = "needs root; tests/checks/sandbox.sh runs it"]
fn a_fest_with_a_hog_ends_as_one_with_a_crasher() {
    let folder = Folder::new();
    let team = |name: &str, act: &str| {
        let source = format!("{HEAD}{act}\nact()\nprint(input())");
        folder.write_executable(&format!("class/{name}/xadmin"), source);
    };
    for (name, first) in [("ash", 0), ("cedar", 3)] {
        team(
            name,
            &format!("def act():\n    for _ in range(9): time.sleep(0.01); {HONEST}"),
        );
        for number in first..first + 3 {
            for end in ["in", "out"] {
                folder.write(
                    &format!("class/{name}/{number}-{end}.json"),
                    format!("{number}\n"),
                );
            }
        }
    }
    // Only the words for the hog's failures may differ.
    let fest = |act: &str, why: &str| {
        team("birch", act);
        let mut result = cramped(&folder, 61002, "\"$0\" fest class --jobs 3 -- cat").json();
        for failure in result["teams"][1]["failed"].as_array_mut().unwrap() {
            assert!(
                failure["message"].take().as_str().unwrap().contains(why),
                "{act}"
            );
        }
        result
    };
    let expected = fest("def act(): sys.exit(1)", "status 1");
    assert_eq!(expected["teams"][1]["failed"].as_array().unwrap().len(), 6);
    for (hog, why) in HOGS {
        let holds = swallowing(hog) + "    time.sleep(1)";
        assert_eq!(fest(&holds, why), expected, "{hog}");
        let fleeting = swallowing(hog) + "    os._exit(1)";
        assert_eq!(fest(&fleeting, ""), expected, "{hog}");
    }
}

#[test]
#[ignore = "needs root; tests/checks/sandbox.sh runs it"]
fn a_disk_that_is_filled_from_outside_costs_nobody_a_game() {
    let folder = Folder::new();
    let appends = "def act():\n    time.sleep(0.01)\n    with open('notes', 'ab') as notes: notes.write(bytes(5000))";
    folder.write("honest.py", script(appends));
    let league = json!({"game": "melburnia", "max_games": 20, "players": players(&["honest.py", "constant"])});
    folder.write("league.json", league.to_string());
    let filled = |then: &str| {
        let script = format!(
            "\"$0\" run league.json --jobs 1 & until ls disk/*/*/notes >/dev/null 2>&1; do sleep 0.01; done; \
             cat /dev/zero >disk/fill 2>/dev/null; {then}; wait $!"
        );
        cramped(&folder, 61003, &script)
    };
    let expected = cramped(&folder, 61003, "\"$0\" run league.json").json();
    let grows = "cat /dev/zero >>disk/fill 2>/dev/null; sleep 0.1";
    let for_a_while = format!("for n in $(seq 20); do {grows}; done; rm disk/fill");
    assert_eq!(filled(&for_a_while).json(), expected);
    filled("true").exits(3).says("is full");
}
