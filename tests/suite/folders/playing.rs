//! A folder as a strategy: its copy, its entry and its build.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::Folder;

/// The top of a player that counts its games in a file that came with it, and so plays 3 only if
/// each game starts afresh.
const COUNTER: &str = "\
import pathlib
from parts.book import BONUS
count = int(open('data/count.txt').read()) + 1
pathlib.Path(__file__).with_name('data').joinpath('count.txt').write_text(str(count))
open('new.txt', 'x').close()";

fn counter(folder: &Folder, place: &str) {
    folder.write(&format!("{place}/bot.py"), script(COUNTER, "count + BONUS"));
    folder.write(&format!("{place}/parts/book.py"), "BONUS = 2");
    folder.write(&format!("{place}/data/count.txt"), "0");
    folder.write(&format!("{place}/train.py"), "from bot import Player");
}

#[test]
fn each_game_starts_in_a_fresh_copy_of_the_folder() {
    let folder = Folder::new();
    counter(&folder, "ash");
    plays(&folder, named("ash"), &[], 3.0);
    plays(&folder, named("ash"), &["--no-sandbox"], 3.0);
    assert_eq!(folder.read("ash/data/count.txt"), "0");
    assert!(!folder.join("ash/new.txt").exists());
}

#[test]
fn programs_and_libraries_find_their_files_too() {
    let folder = Folder::new();
    folder.write("elm/start", program("$(cat data/book.txt)"));
    folder.write("elm/data/book.txt", "4");
    folder.write("yew/data/book.txt", "3");
    folder.write("yew/lib/two.c", "int two(void) { return 2; }");
    let top = r#"int two(void);
        int book(void) { FILE *f = fopen("data/book.txt", "r"); int v = fgetc(f) - '0'; fclose(f); return v; }"#;
    folder.write("yew/mine.c", library(top, "book() + two()"));
    let build = "cc -shared -fPIC -o lib/libtwo.so lib/two.c && \
        cc -shared -fPIC -o libmine.so mine.c -Llib -ltwo -Wl,-rpath,'$ORIGIN/lib'";
    for flags in [&[][..], &["--no-sandbox"]] {
        plays(&folder, named("elm"), flags, 4.0);
        plays(
            &folder,
            json!({"strategy": "yew", "build": build}),
            flags,
            5.0,
        );
    }
    assert!(!folder.join("yew/libmine.so").exists());
}

#[test]
fn what_is_too_large_to_copy_for_each_game_can_still_be_read() {
    let folder = Folder::new();
    let top = "import os\nlevel = len(os.listdir('many')) + len(open('big', 'rb').read()) / 2**20";
    folder.write("ash/bot.py", script(top, "level"));
    folder.write("ash/big", vec![0; 2 << 20]);
    for number in 0..600 {
        folder.write(&format!("ash/many/{number}"), "");
    }
    plays(&folder, named("ash"), &["--scratch-mb=1"], 602.0);
}

#[test]
fn the_entry_is_named_or_the_only_one() {
    let folder = Folder::new();
    folder.write("ash/notes.txt", "");
    folder.write("ash/src/helper.py", "");
    attempt(&folder, named("ash"))
        .exits(2)
        .says("no entry")
        .says("it holds helper.py");
    folder.write("ash/src/three.py", script("", "3"));
    plays(&folder, named("ash"), &[], 3.0);
    plays(
        &folder,
        json!({"strategy": "ash", "entry": "src/three.py"}),
        &[],
        3.0,
    );

    folder.write("ash/helper", program("9"));
    folder.write_executable("ash/start", program("4"));
    plays(&folder, named("ash"), &[], 4.0);
    folder.write("ash/one.py", script("", "1"));
    plays(&folder, named("ash"), &[], 1.0);
    folder.write("ash/two.py", script("", "2"));
    attempt(&folder, named("ash"))
        .exits(2)
        .says("one.py … two.py");

    folder.write("outside.py", script("", "5"));
    symlink("../outside.py", folder.join("ash/link.py")).unwrap();
    for entry in ["../outside.py", "link.py", "gone.py"] {
        let ran = attempt(&folder, json!({"strategy": "ash", "entry": entry}));
        ran.exits(2)
            .says("it has no file")
            .says("link.py … outside");
    }
    let ran = attempt(&folder, json!({"strategy": "outside.py", "entry": "x"}));
    ran.exits(2).says("folder … zip");
}

#[test]
fn a_failed_build_is_that_entrants_load_fault() {
    let folder = Folder::new();
    folder.write("ash/bot.c", "int main(void) { return missing_name; }");
    let ran = attempt(&folder, json!({"strategy": "ash", "build": "cc bot.c"}));
    ran.says("load … build … status 1").says("missing_name");
    let last = &ran.json()["standings"][1];
    assert_eq!((&last["name"], &last["forfeits"]), (&json!("a"), &json!(1)));
}

#[test]
fn a_build_and_its_player_are_sealed_off() {
    let folder = Folder::new();
    let rival = folder.write("elm/bot.py", script("", "1"));
    let mark = folder.join("mark");
    let rival = rival.display();
    let mark = mark.display();
    let peek = format!("$(cat {rival} ../*/files/bot.py config.json 2>/dev/null | wc -l)");
    folder.write("ash/start", program(&peek));
    let build = format!("touch {mark}; ! cat {rival}");
    let config = league(json!({"strategy": "ash", "build": build}), "elm", 1);
    let ran = record(
        &folder,
        &config,
        &[
            "--allow-read",
            folder.path().parent().unwrap().to_str().unwrap(),
        ],
    );
    assert_eq!(levels_after(&folder, &ran), [Some(0.0)], "{}", ran.stderr);
    assert!(!folder.join("mark").exists());
    record(&folder, &config, &["--no-sandbox"]).says("its build failed");
    assert!(folder.join("mark").exists());
}

#[test]
fn a_traceback_names_files_as_their_author_does() {
    let folder = Folder::new();
    folder.write(
        "ash/bot.py",
        script("from parts import sums", "sums.fail()"),
    );
    folder.write("ash/parts/sums.py", "def fail():\n    return {}['x']");
    let ran = record(&folder, &league(named("ash"), "constant", 2), &["--jobs=1"]);
    ran.says("KeyError: 'x' (bot.py, line 4)");
    assert_eq!(ran.stderr.matches(r#"File "bot.py", line 4"#).count(), 2);
    assert_eq!(
        ran.stderr
            .matches(r#"File "parts/sums.py", line 2"#)
            .count(),
        2
    );
    assert!(!ran.stderr.contains("2018"), "{}", ran.stderr);
}

#[test]
fn every_command_takes_a_folder() {
    let folder = Folder::new();
    counter(&folder, "plugins/ash");
    folder.write("plugins/shared/util.py", "");
    plays(&folder, named("Ash"), &[], 3.0);
    let replay = ["replay", "r.jsonl", "--player=a", "--game=1"];
    let replayed = folder.xadmin(&replay).json();
    assert_eq!(replayed["strategy_changed"], false);
    folder.write("plugins/ash/data/more.txt", "");
    assert_eq!(folder.xadmin(&replay).json()["strategy_changed"], true);

    let listed = folder.run("list --game=melburnia").json();
    let mut listed = listed["strategies"].as_array().unwrap().clone();
    listed.retain(|strategy| strategy["origin"] != "bundled");
    let ash = json!({"name": "ash", "game": "melburnia", "kind": "python", "origin": "plugins/ash", "status": "ok"});
    assert_eq!(listed, [ash]);

    let game = "--game=melburnia";
    let entry = "--entry=bot.py";
    let checked = folder.xadmin(&["check", "plugins/ash", game, entry, "--games=1"]);
    assert_eq!(checked.json()["passed"], true);
    let duel = folder.xadmin(&[
        "duel",
        "plugins/ash",
        "constant",
        game,
        entry,
        "--max-games=2",
    ]);
    assert_eq!(duel.json()["games"], 2);
}

#[test]
fn a_folder_is_copied_without_the_configuration_or_a_rival() {
    let folder = Folder::new();
    folder.write("bot.py", script("import os", "len(os.listdir())"));
    folder.write("elm/bot.py", script("", "0"));
    let ran = record(&folder, &league(named("."), "elm", 1), &[]);
    assert_eq!(levels_after(&folder, &ran), [Some(1.0)]);
}

#[test]
fn only_a_real_player_makes_an_entry() {
    let folder = Folder::new();
    folder.write(
        "ash/sides.py",
        "import enum\nclass Player(enum.Enum):\n    RED = 1",
    );
    folder.write("ash/notes.py", "'''\nclass Player:\n'''");
    folder.write(
        "ash/bot.py",
        script("import sides", "sides.Player.RED.value"),
    );
    plays(&folder, named("ash"), &[], 1.0);
    folder.write("ash/bot.py", script("", "1").replace("Player:", "Player"));
    attempt(&folder, named("ash"))
        .says("SyntaxError")
        .says("bot.py, line 2");
}

#[test]
fn an_entry_is_found_in_any_case_and_as_a_module() {
    let folder = Folder::new();
    folder.write("ash/Player.py", script("", "1"));
    folder.write("ash/team_7/__init__.py", script("", "2"));
    for (entry, level) in [("player.py", 1.0), ("player", 1.0), ("team_*", 2.0)] {
        plays(
            &folder,
            json!({"strategy": "ash", "entry": entry}),
            &[],
            level,
        );
    }
}
