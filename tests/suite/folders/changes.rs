//! A run never mixes two versions of anything.

use super::*;
use crate::games::nim::{config, nim};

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
fn a_folder_a_script_and_a_library_play_on_as_they_began() {
    let folder = Folder::new();
    folder.write("ash/bot.py", script("from helper import LEVEL", "LEVEL"));
    folder.write("ash/helper.py", "LEVEL = 1");
    folder.write("bot.py", script("", "1"));
    folder.compile_library("libmine.so", &library("", "1"));
    for (strategy, command) in [
        ("ash", "echo LEVEL = 2 >ash/helper.py"),
        ("bot.py", "rm bot.py"),
        ("libmine.so", "echo broken >libmine.so"),
    ] {
        let ran = edit_meanwhile(&folder, strategy, command);
        assert_eq!(levels_after(&folder, &ran), [Some(1.0); 5], "{command}");
    }
}

#[test]
fn a_change_to_a_program_or_a_helper_stops_the_run() {
    for (strategy, command, file) in [
        ("./bot", "sed -i s/v=1/v=2/ bot", "/bot"),
        ("./bot", "rm bot", "/bot"),
        ("bot.py", "echo LEVEL = 2 >deep/level.py", "/deep/level.py"),
        ("bot.py", "rm helper.py", "/helper.py"),
    ] {
        let folder = helped();
        let ran = edit_meanwhile(&folder, strategy, command);
        ran.exits(2)
            .says(&format!("{file} has changed since the run began"));
        assert_eq!(levels(&folder), [Some(1.0); 2], "{command}");
    }
}

fn helped() -> Folder {
    let folder = Folder::new();
    folder.write_executable("bot", program("1"));
    folder.write("bot.py", script("from helper import LEVEL", "LEVEL"));
    folder.write("helper.py", "from deep.level import LEVEL");
    folder.write("deep/__init__.py", "");
    folder.write("deep/level.py", "LEVEL = 1");
    folder.write("unrelated.py", "");
    folder
}

#[test]
fn a_change_that_does_not_matter_stops_nothing() {
    let folder = helped();
    let command = "echo x >unrelated.py; cp helper.py new; mv new helper.py; touch deep/*";
    let ran = edit_meanwhile(&folder, "bot.py", command);
    assert_eq!(levels_after(&folder, &ran), [Some(1.0); 5]);
}

#[test]
fn a_record_is_not_resumed_with_another_helper() {
    let folder = helped();
    plays(&folder, named("bot.py"), &[], 1.0);
    let resume = || folder.xadmin(&["run", "config.json", "--record=r.jsonl", "--resume"]);
    resume().succeeds();
    folder.write("deep/level.py", "LEVEL = 2");
    resume().exits(2).says("the strategy has changed for \"a\"");
}

#[test]
fn a_change_to_a_games_rules_or_kit_stops_the_run() {
    for file in ["nim/game.py", "nim/kit/table.txt"] {
        let folder = nim("");
        folder.write("nim/kit/table.txt", "");
        let editor = format!(
            "open('{file}', 'a').write('#')\n{}",
            crate::games::nim::player("return 1")
        );
        folder.write("editor.py", editor);
        let ran = folder.play(&config("league", &["one", "editor.py"]), &["--no-sandbox"]);
        ran.exits(2)
            .says(&format!("{file} has changed since the run began"));
    }
}

#[test]
fn all_of_lookaheads_source_is_hashed_and_an_older_record_of_it_resumes() {
    let folder = Folder::new();
    let config = json!({"players": players(&["lookahead", "first-s", "second-s"])});
    let whole = record(&folder, &config, &[]);
    let mut start = events(&folder).remove(0);
    let hashes = start["start"]["helper_hashes"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(hashes.map(|it| it.as_str().unwrap().len())),
        [64, 0, 0]
    );
    let resume = |start: &Value| {
        folder.write("r.jsonl", format!("{start}\n"));
        folder.xadmin(&["run", "config.json", "--record=r.jsonl", "--resume"])
    };
    start["start"]["helper_hashes"][0] = "another".into();
    resume(&start).exits(2).says("the strategy has changed");
    start["start"]
        .as_object_mut()
        .unwrap()
        .remove("helper_hashes");
    assert_eq!(resume(&start).succeeds().stdout, whole.stdout);
}
