//! The modules that a game gives its players.

use serde_json::json;

use super::nim::{config, nim, player};
use crate::support::Folder;

#[test]
fn the_kit_is_shared_and_the_rules_have_their_folder() {
    let folder = nim("import sizes, helper\noptions = {'stones': int(open('pile.txt').read())}");
    folder.write("nim/pile.txt", "2");
    folder.write("nim/helper.py", "");
    folder.write("nim/kit/sizes.py", "MOST = 2");
    let turn = "import sizes; from kit import sizes as same; \
                open(xadmin.setup['kit'] + '/sizes.py'); return min(sizes.MOST, same.MOST)";
    folder.write("mine.py", player(turn));
    let result = folder
        .play(&config("single", &["mine.py", "one"]), &[])
        .json();
    assert_eq!(result["scores"], json!({"a": 1, "b": 0}));
}

/// Plays two games in which `mine.py` runs `top` as it loads.
#[track_caller]
fn loads(folder: &Folder, top: &str, flags: &[&str]) {
    folder.write("mine.py", format!("{top}\n{}", player("return 1")));
    let league = config("league", &["mine.py", "one"]);
    let ran = folder.play(&league, &[&["--jobs=1"], flags].concat());
    for row in ran.json()["standings"].as_array().unwrap() {
        assert_eq!([&row["games"], &row["forfeits"]], [2, 0], "{}", ran.stderr);
    }
}

#[test]
fn a_plain_kit_is_imported_once_and_is_fresh_in_each_game() {
    let folder = nim("");
    folder.write("nim/kit/sizes.py", "import math, table\nseen = []");
    folder.write("nim/kit/table.py", "");
    let fresh = "import sizes; assert not sizes.seen; sizes.seen.append(1)";
    let shared = format!("import sys; assert 'table' in sys.modules\n{fresh}");
    loads(&folder, &shared, &[]);
    loads(&folder, fresh, &["--reuse-processes"]);
}

#[test]
fn a_kit_that_may_differ_from_game_to_game_is_imported_in_each() {
    for source in [
        "import time",
        "import xadmin; SEED = xadmin.setup.get('seed')",
        "import random; LUCK = random.random()",
        "from random import Random; DICE = Random()",
        "print('loaded')",
    ] {
        let folder = nim("");
        folder.write("nim/kit/sizes.py", source);
        let top = "import sys; assert 'sizes' not in sys.modules; import sizes";
        loads(&folder, top, &[]);
    }
}

#[test]
fn a_players_own_module_wins_for_its_own_imports_but_never_for_the_kits() {
    let folder = nim("");
    let sizes = "from table import MOST\ndef late():\n    import table, queue\n    return table.MOST, queue.Queue";
    folder.write("nim/kit/sizes.py", sizes);
    folder.write("nim/kit/table.py", "MOST = 2");
    folder.write("table.py", "MOST = 3");
    folder.write("queue.py", "MINE = True");
    let checks = "assert (table.MOST, sizes.MOST, sizes.late()[0], queue.MINE) == (3, 2, 2, True)";
    for imports in ["import table, queue, sizes", "import sizes, table, queue"] {
        let top = format!("{imports}\n{checks}\nimport table as again; assert again is table");
        loads(&folder, &top, &[]);
        loads(&folder, &top, &["--reuse-processes"]);
    }
}
