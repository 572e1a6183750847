//! A run never mixes two versions of anything.

use super::*;
use crate::games::nim::{config, nim};
use crate::support::{Folder, Ran};

/// Has a rival, which has no sandbox, run a shell command as the third of five games begins.
fn edit_meanwhile(folder: &Folder, strategy: &str, command: &str) -> Ran {
    folder.write("edit.sh", command);
    folder.write("games", "");
    let top = "import os\nos.system('echo >>games; [ $(wc -l <games) != 3 ] || sh edit.sh')";
    folder.write("rival/editor.py", script(top, "0"));
    let config = league(named(strategy), "rival/editor.py", 5);
    record(folder, &config, &["--jobs=1", "--no-sandbox"])
}

#[test]
fn every_kind_of_strategy_plays_on_as_it_began() {
    for (strategy, command) in [
        ("ash", "echo LEVEL = 2 >ash/helper.py"),
        ("libmine.so", "echo broken >libmine.so"),
        ("./bot", "sed -i s/v=/v=2/ bot"),
        ("./bot", "echo 2 >book.txt"),
        ("./bot", "rm bot book.txt"),
        ("bot.py", "echo 2 >book.txt"),
        ("bot.py", "echo LEVEL = 2 >deep/level.py"),
        ("bot.py", "rm bot.py helper.py"),
    ] {
        let folder = helped();
        folder.write("ash/bot.py", script("from helper import LEVEL", "LEVEL"));
        folder.write("ash/helper.py", "LEVEL = 1");
        if strategy.ends_with(".so") {
            folder.compile_library(strategy, &library("", "1"));
        }
        let ran = edit_meanwhile(&folder, strategy, command);
        assert_eq!(levels_after(&folder, &ran), [Some(1.0); 5], "{command}");
        assert_eq!(folder.read("games").lines().count(), 5);
    }
}

fn helped() -> Folder {
    let folder = Folder::new();
    folder.write_executable("bot", program("$(cat book.txt)"));
    folder.write("book.txt", "1");
    folder.write(
        "bot.py",
        script("from helper import LEVEL  # not unrelated.py", "LEVEL"),
    );
    folder.write("helper.py", "from deep.level import LEVEL");
    folder.write("deep/__init__.py", "");
    folder.write("deep/level.py", "LEVEL = int(open('book.txt').read())");
    folder.write("unrelated.py", "");
    folder
}

#[test]
fn a_record_is_resumed_only_with_the_same_code_and_data() {
    for (file, matters) in [
        ("deep/level.py", true),
        ("book.txt", true),
        ("unrelated.py", false),
    ] {
        let folder = helped();
        plays(&folder, named("bot.py"), &[], 1.0);
        folder.write(file, "2");
        let ran = folder.run("run config.json --record=r.jsonl --resume");
        if matters {
            ran.exits(2).says("changed … \"a\"");
        } else {
            ran.succeeds();
        }
    }
}

#[test]
fn a_game_plays_on_as_it_began() {
    let folder = nim("");
    folder.write("nim/kit/moves.py", "TAKE = 1");
    let player = crate::games::nim::player("return TAKE");
    folder.write("own/one.py", format!("from moves import TAKE\n{player}"));
    let league = config("league", &["own/one.py", "own/two.py"]);
    folder.write("own/two.py", format!("TAKE = 1\n{player}"));
    let undisturbed = folder.play(&league, &[]).json();

    let edit = "for file in 'nim/game.py', 'nim/kit/moves.py': open(file, 'w').write('broken')";
    folder.write("own/two.py", format!("TAKE = 1\n{edit}\n{player}"));
    assert_eq!(folder.play(&league, &["--no-sandbox"]).json(), undisturbed);
    assert_eq!(folder.read("nim/game.py"), "broken");
}

#[test]
fn a_games_hash_covers_all_that_it_can_read() {
    let folder = nim("");
    let rules = folder.read("nim/game.py");
    folder.write(
        "nim/game.py",
        format!("{rules}\nopen('words.md').close()\n"),
    );
    folder.write("nim/words.md", "");
    let hash = || {
        record(&folder, &config("league", &["one", "one"]), &[]).succeeds();
        folder.events("r.jsonl")[0]["start"]["game_hash"].clone()
    };
    let mut before = hash();
    for (file, matters) in [
        ("levels.jsonl", true),
        ("words.md", true),
        ("boards/1.out", true),
        ("README.md", false),
        ("slurm-1.out", false),
        ("tests/test_game.py", false),
        ("__pycache__/game.pyc", false),
    ] {
        folder.write(&format!("nim/{file}"), "1");
        let after = hash();
        assert_eq!(after != before, matters, "{file}");
        before = after;
    }
}
