//! Installed packages are imported once in a run, and helpers are compiled once.

use super::*;
use crate::support::Folder;

/// A level that is 1 if the package was imported before the player's process began, and else 0.
const IS_SHARED: &str = "int(big.PID != os.getpid())";

/// Installs a package called `big`, and gives the flag that puts it on the module path.
fn install(folder: &Folder, source: &str) -> String {
    let source = format!("import os\nPID = os.getpid()\n{source}");
    folder.write("site-packages/big/__init__.py", source);
    format!(
        "--env=PYTHONPATH={}",
        folder.join("site-packages").display()
    )
}

#[test]
fn a_package_is_shared_but_each_game_starts_fresh() {
    let folder = Folder::new();
    let flag = install(&folder, "games = []");
    folder.write("site-packages/big/part.py", "import os\nPID = os.getpid()");
    folder.write("ash/tools/__init__.py", "from . import model");
    folder.write("ash/tools/model.py", "from big import (\n    part,\n)");
    let top = "import os, tools\nbig = __import__('big')\nbig.games.append(0)";
    let level = format!("{IS_SHARED} + (big.part.PID != os.getpid()) + 10 * len(big.games)");
    folder.write("ash/bot.py", script(top, &level));
    plays(&folder, named("ash/bot.py"), &[&flag, "--jobs=1"], 12.0);
    plays(&folder, named("ash"), &[&flag], 12.0);
    plays(&folder, named("ash"), &[&flag, "--no-sandbox"], 12.0);
}

#[test]
fn a_player_gets_nothing_that_only_its_rival_imports() {
    let folder = Folder::new();
    let flag = install(&folder, "");
    folder.write("site-packages/big/part.py", "");
    folder.write("elm.py", script("import big.part", "0"));
    let level = format!("{IS_SHARED} + 10 * hasattr(big, 'part')");
    folder.write("ash.py", script("import os, big", &level));
    let ran = record(&folder, &league(named("ash.py"), "elm.py", 2), &[&flag]);
    assert_eq!(levels_after(&folder, &ran), [Some(1.0); 2]);
}

#[test]
fn a_package_that_cannot_be_shared_is_left_to_the_player() {
    let thread = "import threading, time\n\
        threading.Thread(target=time.sleep, args=[99], daemon=True).start()";
    for (source, top) in [
        (thread, ""),
        ("import random; random.seed(0)", ""),
        ("import random; random.random()", ""),
        (
            "import builtins, importlib as i; builtins.__import__ = i.__import__",
            "",
        ),
        ("import xadmin; 1 / len(xadmin.setup['game'])", ""),
        ("", "os.environ['BACKEND'] = 'small'"),
        ("", "from os import environ as e; e.update(BACKEND='small')"),
    ] {
        let folder = Folder::new();
        let flag = install(&folder, source);
        let top = format!("import os\n{top}\nimport big");
        folder.write("ash.py", script(&top, IS_SHARED));
        plays(&folder, named("ash.py"), &[&flag], 0.0);
    }
}

#[test]
fn a_comment_a_string_or_a_look_at_the_environment_leaves_a_package_shared() {
    for top in [
        "import big  # we never touch os.environ",
        "'os.environ, putenv and scipy'\nimport big",
        "DEBUG = os.environ.get('DEBUG') or 'V' in os.environ\nimport big",
        "import importlib\nbig = importlib.import_module('big')",
        "name = 'big'\nbig = __import__(name)",
    ] {
        let folder = Folder::new();
        let flag = install(&folder, "");
        folder.write("ash.py", script(&format!("import os\n{top}"), IS_SHARED));
        plays(&folder, named("ash.py"), &[&flag], 1.0);
    }
}

#[test]
fn a_package_counts_against_no_limit_whether_or_not_it_is_shared() {
    let large = "import time\nDATA = b'x' * (120 << 20)\ntime.sleep(0.6)";
    let spin =
        "import time\nend = time.process_time() + 0.1\nwhile time.process_time() < end: pass";
    for (top, forfeits) in [
        ("import big", 0),
        ("os.environ['BACKEND'] = 'small'\nimport big", 0),
        (
            "os.putenv('A', 'b')\nimport big\nOWN = b'y' * (90 << 20)",
            1,
        ),
    ] {
        let folder = Folder::new();
        let flag = install(&folder, large);
        folder.write("ash.py", script(&format!("import os\n{top}\n{spin}"), "1"));
        let mut league = league(named("ash.py"), "constant", 1);
        league["limits"] = json!({"memory_mb": 60, "load_seconds": 0.55});
        let result = folder.play(&league, &[&flag]).json();
        let standings = result["standings"].as_array().unwrap();
        let own = standings.iter().find(|row| row["name"] == "a").unwrap();
        assert_eq!(own["forfeits"], forfeits, "{top}");
    }
}

#[test]
fn a_helper_that_is_too_much_for_the_parser_costs_nobody_else() {
    let folder = Folder::new();
    let deep = format!("x = {}1{}", "-(".repeat(100_000), ")".repeat(100_000));
    folder.write("ash/deep.py", deep);
    folder.write("ash/long.py", format!("x = 1{}", "+1".repeat(200_000)));
    folder.write("ash/zero.py", "x = 1\0");
    let top = "def never(): import deep, long, zero";
    folder.write("ash/bot.py", script(top, "7"));
    plays(&folder, named("ash"), &[], 7.0);
}

/// As much of `numpy.random` as SciPy uses when it is imported.
const NUMPY_RANDOM: &str = "from random import Random
from types import SimpleNamespace
own, bit_generator = Random(), SimpleNamespace()
seed, random = own.seed, own.random
def default_rng(): return bit_generator.randbits(128)";

#[test]
fn sharing_a_package_does_not_change_the_random_numbers() {
    let folder = Folder::new();
    let flag = install(&folder, "import numpy.random; numpy.random.default_rng()");
    folder.write("site-packages/numpy/__init__.py", "");
    folder.write("site-packages/numpy/random/__init__.py", NUMPY_RANDOM);
    folder.write("site-packages/bigger.py", "import big");
    let uses = [
        "IMPORT big\nIMPORT bigger",
        "IMPORT bigger\ndef never(): IMPORT big",
        "random.seed(random.random())\nIMPORT big",
        "def never(): IMPORT big",
    ];
    // The second way to import is hidden from the harness, and so is not shared.
    let ways = [("import big", true), ("exec('import big')", false)];
    for use_of_it in uses {
        let [shared, own] = ways.map(|(how, is_shared)| {
            let imports = use_of_it
                .replace("IMPORT bigger", &how.replace("big", "bigger"))
                .replace("IMPORT big", how);
            let is_shared = u8::from(is_shared);
            let top = format!(
                "import random, sys\nfrom numpy.random import default_rng as own\n\
                 assert ('big' in sys.modules) == {is_shared}"
            );
            let level = "random.random() + own() % 1000";
            let source = script(&format!("{top}\n{imports}"), level);
            folder.write("ash.py", source);
            let ran = record(&folder, &league(named("ash.py"), "constant", 2), &[&flag]);
            levels_after(&folder, &ran)
        });
        assert!(shared[0].is_some() && shared[0] != shared[1]);
        assert_eq!(shared, own, "{use_of_it}");
    }
}

#[test]
fn a_shared_package_cannot_write_outside_the_sandbox() {
    let folder = Folder::new();
    let outside = folder.join("outside");
    let source = format!(
        "import contextlib, tempfile\ntempfile.TemporaryFile()\n\
         with contextlib.suppress(OSError): open({outside:?}, 'w')"
    );
    let flag = install(&folder, &source);
    let top = "import os, tempfile, big\ntempfile.TemporaryFile()";
    folder.write("ash.py", script(top, IS_SHARED));
    plays(&folder, named("ash.py"), &[&flag], 1.0);
    assert!(!outside.exists());
}

#[test]
fn nothing_is_shared_from_a_folder_that_holds_an_entrant() {
    let folder = Folder::new();
    let flag = install(&folder, "");
    folder.write("site-packages/class/elm.py", script("", "0"));
    folder.write("ash.py", script("import os, big", IS_SHARED));
    let league = league(named("ash.py"), "site-packages/class/elm.py", 1);
    let ran = record(&folder, &league, &[&flag]);
    assert_eq!(levels_after(&folder, &ran), [Some(0.0)]);
}

#[test]
fn a_helper_is_compiled_again_only_if_it_has_changed() {
    let folder = Folder::new();
    folder.write("ash/kept.py", "def own(): pass");
    folder.write("ash/changed.py", "LEVEL = 10");
    let top = "import os, sys
compiled = []
sys.addaudithook(lambda event, about: event == 'compile' and compiled.append(about[1]))
open('changed.py', 'w').write('LEVEL = 20')
import kept, changed
assert kept.own.__code__.co_filename == os.path.abspath('kept.py')";
    folder.write("ash/bot.py", script(top, "changed.LEVEL + len(compiled)"));
    plays(&folder, named("ash"), &["--jobs=1"], 21.0);
}
