//! Whoever goes over a cap fails, and is told which and how to lift it. Lifting it is the control.

use serde_json::json;

use super::{BOTH, Home, grade, python, xadmin};
use crate::support::{Folder, has_facts, players, run};

/// Both kinds of player, and a graded program, are stopped by `statements` under `tight`.
#[track_caller]
fn is_capped(statements: &str, tight: &str, message: &str, loose: &str) {
    let home = Home::new();
    let statements = format!("import tempfile, threading, time\n{statements}\ntime.sleep(0.5)");
    for kind in BOTH {
        let said = home.tries(kind, &statements, &tight.split(' ').collect::<Vec<_>>());
        assert!(has_facts(&said, message), "{kind:?}: {said}");
        assert!(home.permits(kind, &statements, &loose.split(' ').collect::<Vec<_>>()));
    }
    let graded = |flags| grade(&home.0, &python(&statements), &format!("--sandbox {flags}"));
    graded(tight).exits(1).says(message);
    graded(loose).succeeds();
}

#[test]
#[ignore = "long; tests/checks/sandbox.sh runs it"]
fn scratch_space_is_capped_in_all() {
    let message = "2 MB … --scratch-mb";
    for statements in [
        "os.chdir(os.environ['TMPDIR']); os.mkdir('shut', 0o300)\n\
         for n in range(9): open(f'shut/{n}', 'wb').write(bytes(1 << 19))",
        "for n in range(600): tempfile.mkdtemp()",
        "kept = [tempfile.TemporaryFile() for _ in range(9)]\nfor it in kept: it.write(bytes(1 << 19))",
        "open(os.environ['TMPDIR'] + '/one', 'wb').write(bytes(6 << 20))",
    ] {
        is_capped(statements, "--scratch-mb 2", message, "--scratch-mb 9");
    }
}

#[test]
fn threads_are_capped() {
    is_capped(
        "for _ in range(30): threading.Thread(target=time.sleep, args=[99], daemon=True).start()",
        "--max-threads 20",
        "20 threads … --max-threads",
        "--max-threads 40",
    );
}

#[test]
fn processes_are_capped_even_when_orphaned() {
    let folder = Folder::new();
    let script = "#!/bin/sh\nfor n in $(seq 30); do (sleep 99 &); done; cat";
    let ran = grade(&folder, script, "--sandbox --max-threads 20");
    ran.exits(1).says("cap of 20");
    grade(&folder, script, "--sandbox").succeeds();
}

#[test]
#[ignore = "long; tests/checks/sandbox.sh runs it"]
fn a_players_memory_is_capped_however_it_is_held() {
    let home = Home::new();
    home.allows(
        "kept = b'x' * (100 << 20)\nimport time; time.sleep(0.1)",
        &[],
    );
    for holding in [
        "kept = b'x' * (300 << 20)",
        "kept = mmap.mmap(-1, 300 << 20)\nfor at in range(0, 300 << 20, 4096): kept[at] = 1",
        "kept = os.memfd_create('x')\nfor _ in range(300): os.write(kept, bytes(1 << 20))",
    ] {
        let statements = format!("{holding}\nimport time; time.sleep(0.5)");
        for kind in BOTH {
            let said = home.tries(kind, &statements, &[]);
            assert!(has_facts(&said, "256 MB … limits.memory_mb"), "{said}");
        }
        assert!(home.permits(BOTH[0], &statements, &["--no-sandbox"]));
    }
}

#[test]
fn a_programs_processes_share_one_memory_cap() {
    let folder = Folder::new();
    let forks = "for _ in range(3):\n    if not os.fork(): OWN; time.sleep(1); os._exit(0)\n\
                 for _ in range(3): os.wait()";
    let apart = python(&forks.replace("OWN", "kept = b'x' * (40 << 20)"));
    let ran = grade(&folder, &apart, "--sandbox --memory 100");
    ran.exits(1).says("memory cap of 100 MB");
    grade(&folder, &apart, "--sandbox --memory 200").succeeds();
    let shared = format!("kept = b'x' * (40 << 20)\n{}", forks.replace("OWN", "pass"));
    grade(&folder, &python(&shared), "--sandbox --memory 100").succeeds();
}

#[test]
fn a_leak_over_many_quick_calls_is_capped_and_costs_only_the_leaker() {
    let folder = Folder::new();
    let leaker = "class Player:\n    kept = []\n    def take_turn(self, data, _):\n\
                  \x20       self.kept.append(b'x' * (12 << 20))\n        return dict.fromkeys(data, 0)";
    folder.write("leaker.py", leaker);
    let config = json!({"game": "melburnia", "format": "single", "limits": {"memory_mb": 32},
                        "players": players(&["constant", "leaker.py"])});
    let ran = run(xadmin(&folder, "run -"), config.to_string());
    assert_eq!(
        ran.says("memory cap of 32 MB").json()["cheaters"],
        json!(["b"])
    );
}
