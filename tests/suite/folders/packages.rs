//! Installed packages are imported once in a run, and helpers are compiled once.

use super::*;

/// 1 if the package was imported before the player's process began, and else 0.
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
        ("import random; random.seed(5)", ""),
        ("import xadmin; 1 / len(xadmin.setup['game'])", ""),
        ("", "os.environ['BACKEND'] = 'small'"),
    ] {
        let folder = Folder::new();
        let flag = install(&folder, source);
        let top = format!("import os\n{top}\nimport big");
        folder.write("ash.py", script(&top, IS_SHARED));
        plays(&folder, named("ash.py"), &[&flag], 0.0);
    }
}

#[test]
fn sharing_a_package_does_not_change_the_random_numbers() {
    let folder = Folder::new();
    let flag = install(&folder, "import random; random.getrandbits(128)");
    let [shared, own] = [("import big", 1), ("big = __import__('big')", 0)].map(|(how, shared)| {
        let top = format!("import os, random\n{how}\nassert {IS_SHARED} == {shared}");
        folder.write("ash.py", script(&top, "random.random()"));
        let ran = record(&folder, &league(named("ash.py"), "constant", 2), &[&flag]);
        levels_after(&folder, &ran)
    });
    assert!(shared[0].is_some() && shared[0] != shared[1]);
    assert_eq!(shared, own);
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
