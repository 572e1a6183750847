//! A Python player's own processes.

use super::*;
use crate::support::Folder;

#[test]
fn it_runs_a_planner_of_its_own() {
    let folder = Folder::new();
    folder.write_executable("ash/planner", "#!/bin/sh\necho 3");
    let top = "import os, subprocess\nos.system('./planner > plan.txt')";
    let level = "int(open('plan.txt').read()) + int(subprocess.check_output(['./planner']))";
    folder.write("ash/bot.py", script(top, level));
    plays(&folder, named("ash"), &[], 6.0);
}

#[test]
fn its_pools_find_its_functions_however_they_start() {
    for way in ["fork", "spawn"] {
        let folder = Folder::new();
        let top = format!(
            "import multiprocessing, xadmin\ndef double(n): return 2 * n\ndef total():\n    \
             with multiprocessing.get_context('{way}').Pool(2) as pool:\n        \
             return sum(pool.map(double, [1, 2]))\n\
             LEVEL = xadmin.setup['game'] and total()"
        );
        let source = script(&top, "LEVEL");
        folder.write("ash.py", source);
        let mut league = league(named("ash.py"), "constant", 1);
        league["limits"] = json!({"load_seconds": 60});
        let ran = record(&folder, &league, &[]);
        assert_eq!(levels_after(&folder, &ran), [Some(6.0)], "{}", ran.stderr);
    }
}

#[test]
fn its_processes_share_its_memory_cap_and_its_clock() {
    for (child, limits, told) in [
        (
            "kept = b'x' * (40 << 20); time.sleep(20)",
            json!({"memory_mb": 100, "call_seconds": 30}),
            "memory cap of 100 MB",
        ),
        (
            "while True: pass",
            json!({"call_seconds": 0.3}),
            "limit of 0.3 s",
        ),
    ] {
        let folder = Folder::new();
        let top = format!(
            "import os, time\ndef work():\n    for _ in range(3):\n        if not os.fork():\n            \
             {child}\n            os._exit(0)\n    return os.wait()[1]"
        );
        folder.write("ash.py", script(&top, "work()"));
        let mut league = league(named("ash.py"), "constant", 1);
        league["limits"] = limits;
        let ran = record(&folder, &league, &[]);
        assert_eq!(levels_after(&folder, ran.says(told)), [None]);
    }
}
