//! An entry that is a package or lies in one, and what is said of an import that fails.

use super::*;
use crate::support::Folder;

fn entered(strategy: &str, entry: &str) -> Value {
    json!({"strategy": strategy, "entry": entry})
}

#[test]
fn an_entry_in_a_package_imports_its_neighbours_by_name_or_with_a_dot() {
    let top = "from .search import SEEN\nimport agent.search\nagent.search.SEEN.append(1)";
    for above in ["", "src/"] {
        let folder = Folder::new();
        let write = |file: &str, text: &str| folder.write(&format!("ash/{above}{file}"), text);
        folder.write("ash/README.md", "");
        write("agent/__init__.py", "from .player import Player");
        write("agent/search.py", "SEEN = []");
        write("agent/player.py", &script(top, "len(SEEN)"));
        for entry in ["agent/player.py", "agent/__init__.py"] {
            let player = entered("ash", &format!("{above}{entry}"));
            plays(&folder, player.clone(), &[], 1.0);
            plays(&folder, player, &["--reuse-processes", "--jobs=1"], 1.0);
        }
    }
}

#[test]
fn a_folder_that_is_itself_a_package_keeps_its_name_and_hides_no_library() {
    let folder = Folder::new();
    folder.write("agent/__init__.py", "from .program import Player");
    folder.write("agent/random.py", "LEVEL = 4");
    let top = "import random\nfrom agent.random import LEVEL\nrandom.random()";
    folder.write("agent/program.py", script(top, "LEVEL"));
    plays(&folder, entered("agent", "__init__.py"), &[], 4.0);
}

#[test]
fn a_dot_needs_no_init_file() {
    let folder = Folder::new();
    folder.write("ash/agents/common.py", "BASE = 10");
    folder.write("ash/agents/t_7/tuning.py", "MORE = 2");
    let top = "from ..common import BASE\nfrom .tuning import MORE";
    folder.write("ash/agents/t_7/team.py", script(top, "BASE + MORE"));
    folder.write("ash/README.md", "");
    plays(&folder, entered("ash", "agents/t_7/team.py"), &[], 12.0);

    folder.write("elm/tuning.py", "MORE = 3");
    folder.write("elm/bot.py", script("from . import tuning", "tuning.MORE"));
    plays(&folder, named("elm"), &[], 3.0);
}

#[test]
fn an_import_that_fails_names_what_the_hand_in_has() {
    for (import, told) in [
        ("import agent", "modules … bot, my_agent"),
        ("import search", "search … my_agent/"),
        ("import my_agent.serch", "'serch' … search"),
    ] {
        let folder = Folder::new();
        folder.write("ash/my_agent/__init__.py", "");
        folder.write("ash/my_agent/search.py", "");
        folder.write("ash/bot.py", script(import, "1"));
        attempt(&folder, named("ash")).says(told);
    }
}

#[test]
fn a_package_that_holds_the_entry_hides_no_library() {
    let folder = Folder::new();
    folder.write("ash/README.md", "");
    folder.write("ash/agent/__init__.py", "");
    folder.write("ash/agent/types.py", "LEVEL = 2");
    folder.write("ash/agent/helper.py", "MORE = 1");
    let top = "from types import SimpleNamespace\nfrom .types import LEVEL\nimport helper";
    folder.write("ash/agent/player.py", script(top, "LEVEL + helper.MORE"));
    plays(&folder, entered("ash", "agent/player.py"), &[], 3.0);
}

#[test]
fn a_folder_that_it_puts_first_on_its_path_comes_first() {
    let folder = Folder::new();
    folder.write("ash/util.py", "LEVEL = 1");
    folder.write("ash/lib/util.py", "LEVEL = 2");
    let top = "import sys\nsys.path.insert(0, 'lib')\nimport util";
    folder.write("ash/bot.py", script(top, "util.LEVEL"));
    plays(&folder, named("ash"), &[], 2.0);

    let too_late = "import sys, util\nsys.path.insert(0, 'lib')";
    folder.write("ash/bot.py", script(too_late, "util.LEVEL"));
    plays(
        &folder,
        named("ash"),
        &["--reuse-processes", "--jobs=1"],
        1.0,
    );
}

#[test]
fn a_scripts_neighbour_is_one_module_with_a_dot_or_without() {
    let folder = Folder::new();
    folder.write("ash/state.py", "SEEN = []");
    folder.write("ash/search.py", "import state\nstate.SEEN.append(1)");
    for top in [
        "from .state import SEEN\nimport search",
        "import search\nfrom .state import SEEN",
    ] {
        folder.write("ash/bot.py", script(top, "len(SEEN)"));
        plays(
            &folder,
            named("ash"),
            &["--reuse-processes", "--jobs=1"],
            1.0,
        );
    }
}

#[test]
fn a_script_is_read_in_the_encoding_that_it_declares() {
    let folder = Folder::new();
    let cases: [(&[u8], char); 2] = [
        (b"# -*- coding: latin-1 -*-\nLETTER = '\xe9'", 'é'),
        (
            b"#!/usr/bin/env python3\n# coding=cp932\nLETTER = '\x95\x5c'",
            '表',
        ),
    ];
    for (top, letter) in cases {
        let level = format!("int(ord(LETTER) == {})", u32::from(letter));
        folder.write("bot.py", [top, script("", &level).as_bytes()].concat());
        plays(&folder, named("bot.py"), &[], 1.0);
    }
}

#[test]
fn a_helper_method_with_the_name_of_another_games_call_misleads_nobody() {
    let folder = Folder::new();
    folder.write(
        "bot.py",
        script("", "[][0]") + "    def initial(self): pass\n",
    );
    assert!(
        !attempt(&folder, named("bot.py"))
            .says("IndexError")
            .stderr
            .contains("tsuro")
    );
}
