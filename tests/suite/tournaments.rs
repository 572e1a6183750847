//! Every configuration under `tests/tournaments/` is a test. Its snapshot holds the exit status
//! and both outputs, and an `n-in.json` must also give its `n-out.json`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, PATH, Ran, XADMIN, in_checkout, players, run};

fn play(config: &Path) -> Ran {
    let mut command = Command::new(XADMIN);
    command
        .current_dir(config.parent().unwrap())
        .env_remove("XADMIN_PLUGINS")
        .env("PATH", &*PATH);
    run(command, fs::read(config).unwrap())
}

#[test]
fn each_configuration_matches_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(in_checkout("tests/tournaments/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    // Pythons differ in how they underline a traceback.
    settings.add_filter(r"(?m)^ +[~^]+\n", "");
    let _scope = settings.bind_to_scope();
    insta::glob!("../tournaments", "**/*.json", |config| {
        if !config.to_string_lossy().ends_with("-out.json") {
            let Ran {
                status,
                stdout,
                stderr,
            } = play(config);
            insta::assert_snapshot!(
                "run",
                format!("exit {status}\n--- stdout\n{stdout}--- stderr\n{stderr}")
            );
        }
    });
}

#[test]
fn each_pair_gives_its_expected_output() {
    insta::glob!("../tournaments", "*-in.json", |config| {
        let expected = fs::read(config.to_string_lossy().replace("-in.json", "-out.json")).unwrap();
        assert_eq!(
            play(config).json(),
            serde_json::from_slice::<Value>(&expected).unwrap()
        );
    });
}

#[test]
fn the_python_example_plays_as_the_library_does() {
    let mix = |third| {
        players(&[
            third, "second-s", third, third, "first-s", third, "second-s", third,
        ])
    };
    let folder = Folder::new();
    assert_eq!(
        folder.play(&mix("third-py"), &[]).json(),
        folder.play(&mix("third-s"), &[]).json()
    );
}

#[test]
fn results_depend_on_the_seed_but_not_on_jobs_or_reuse() {
    let folder = Folder::new();
    folder.write(
        "moody.py",
        "import random\n\
         class Player:\n    turns = 0\n    def take_turn(self, data, victory):\n\
         \x20       Player.turns += 1\n\
         \x20       return {k: random.uniform(-9, 9) + i * Player.turns - 9 for i, k in enumerate(set(data))}\n",
    );
    let leagues = [
        json!({"game": "melburnia", "max_games": 24, "players": players(&["moody.py", "random"])}),
        json!({"format": "league", "rounds": 8, "players": players(&["random", "third-s", "random"])}),
        players(&["random"; 40]),
    ];
    for league in leagues {
        let result = |flags: &[&str]| folder.play(&league, flags).succeeds().stdout.clone();
        let alone = result(&["--jobs", "1"]);
        assert_eq!(alone, result(&["--jobs", "4"]));
        assert_eq!(alone, result(&["--jobs", "3", "--reuse-processes"]));
        assert_ne!(alone, result(&["--seed", "1"]));
    }
}

#[test]
fn a_reused_process_serves_several_games_with_fresh_modules() {
    let folder = Folder::new();
    folder.write("helper.py", "games = []");
    folder.write(
        "counter.py",
        "import sys, helper\n\
         helper.games.append(1)\n\
         sys.games = getattr(sys, 'games', 0) + 1\n\
         class Player:\n    def take_turn(self, data, victory):\n\
         \x20       assert sys.games < 3, f'game {sys.games}, helper {len(helper.games)}'\n\
         \x20       return dict.fromkeys(data, 0)\n",
    );
    let league = json!({"game": "melburnia", "max_games": 8, "players": players(&["counter.py", "constant"])});
    assert_eq!(folder.play(&league, &["--jobs", "1"]).succeeds().stderr, "");
    folder
        .play(&league, &["--jobs", "1", "--reuse-processes"])
        .says("game 3, helper 1");
}

#[test]
fn tables_are_aligned_and_harmless() {
    let config = json!([{"name": "李\u{1b}[2J", "strategy": "second-s"}, {"name": "b", "strategy": "third-s"}, {"name": "c", "strategy": "first-s"}]);
    let table = "  Place  Player\n      1  b\n      2  李\\u{1b}[2J\ncheater  c\n";
    assert_eq!(
        Folder::new()
            .play(&config, &["--output", "table"])
            .succeeds()
            .stdout,
        table
    );
}

#[test]
fn a_duel_refuses_a_strategy_that_does_not_load() {
    let folder = Folder::new();
    folder.write("old.py", "print 'hello'");
    folder
        .run("duel random old.py")
        .exits(2)
        .says("old.py … SyntaxError");
    folder.write("mine.c", "");
    folder
        .run("duel random mine.c")
        .exits(2)
        .says("is source code");
    folder.write("new/new.py", "");
    folder
        .run("duel random new")
        .exits(2)
        .says("it holds new.py");
}

#[test]
fn a_duel_refuses_a_script_of_the_other_game() {
    let folder = Folder::new();
    for (script, its, other) in [
        (
            "plugins/melburnia/strategies/seeker.py",
            "melburnia",
            "tsuro",
        ),
        ("plugins/tsuro/strategies/third_py.py", "tsuro", "melburnia"),
    ] {
        let script = in_checkout(script);
        folder
            .xadmin(&["duel", script.to_str().unwrap(), "random", "--game", other])
            .exits(2)
            .says(&format!("for {its}, not {other}"))
            .says(&format!("use --game {its}"));
    }
}

#[test]
fn a_duel_keeps_the_limits_that_it_is_given() {
    let folder = Folder::new();
    folder.write("slow.py", "import time\ntime.sleep(60)");
    folder
        .run("duel random slow.py --load-seconds 0.3")
        .exits(2)
        .says("see --load-seconds");
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_duel_tells_stronger_from_equal() {
    let verdict = |arguments: &[&str]| {
        Folder::new()
            .xadmin(&[&["duel"], arguments].concat())
            .json()["verdict"]
            .clone()
    };
    assert_eq!(verdict(&["lookahead", "first-s"]), "stronger");
    assert_eq!(verdict(&["second-s", "second-s"]), "not-stronger");
    assert_eq!(
        verdict(&[
            "constant",
            "seeker",
            "--game",
            "melburnia",
            "--option",
            "rules=2018"
        ]),
        "not-stronger"
    );
    Folder::new()
        .run("duel frist-s random")
        .exits(2)
        .says("did you mean \"first-s\"?");
}
