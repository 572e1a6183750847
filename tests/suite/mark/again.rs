//! A second marking runs only what has changed, or what the first did not finish.

use std::fs;

use super::*;
use nix::sys::signal::Signal;

use crate::support::{eventually, has_facts};

#[test]
fn only_what_changed_is_played_again() {
    let folder = course_of(&["sums", "house", "rank"]);
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "wrong");
    let played = |count: usize| {
        mark(&folder, "class")
            .succeeds()
            .says(&format!("; {count} had tests"));
        folder.read("marks/marks.csv")
    };
    let first = played(2);
    assert_eq!(played(0), first);

    hand_in(&folder, "class/oak", "crashing");
    assert!(played(1).starts_with(&first));
    folder.write("class/elm/main.py", SUMS);
    assert!(played(1).contains("elm,elm,,5,"));
    let assignment = folder.read("assignment.json");
    folder.write(
        "assignment.json",
        assignment.replace(r#""points": 5"#, r#""points": 8"#),
    );
    assert!(played(0).contains("elm,elm,,8,"));
    folder.write("sums/2-out.json", "0");
    assert!(played(3).contains("elm,elm,,4,"));
    folder.write("left.py", player("return legal[-1]"));
    let last = played(3);

    for kept in ["marks/cache", "marks/cache/games"] {
        let paths = folder
            .join(kept)
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            fs::write(path, "[\n").unwrap();
        }
    }
    assert_eq!(played(3), last);
}

#[test]
fn an_interrupted_run_goes_on() {
    let mut sums = part("sums");
    sums["timeout"] = json!(600);
    let folder = course(json!({"parts": [sums]}));
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "hanging");
    let mut first = start_marking(&folder, "class -j1");
    eventually("the first result is kept", || {
        let mut kept = folder
            .join("marks/cache")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        kept.any(|file| file.path().extension() == Some("json".as_ref()))
    });
    first.stop(Signal::SIGKILL);
    hand_in(&folder, "class/elm", "wrong");
    mark(&folder, "class").succeeds().says("; 1 had tests");
    assert!(
        folder
            .read("marks/marks.csv")
            .ends_with("ash,ash,,5,5,\nelm,elm,,2.5,2.5,\n")
    );
}

#[test]
fn an_interrupted_league_keeps_its_games_and_counts_each_once() {
    let folder = course_of(&["rank"]);
    folder.write("house.json", r#"{"game": "connect-four", "rounds": 20}"#);
    // No seed repeats these moves, so a game that was played again would show.
    let unseeded = "import os; time.sleep(0.05); return legal[os.urandom(1)[0] % len(legal)]";
    folder.write("class/ash.py", player(unseeded));
    let tiring = "assert sum(map(len, view['columns'])) < 2; return 0";
    folder.write("class/elm.py", player(tiring));
    let record = || {
        let files = folder
            .join("marks/cache/games")
            .read_dir()
            .into_iter()
            .flatten();
        let texts = files
            .flatten()
            .map(|file| fs::read_to_string(file.path()).unwrap());
        texts.collect::<String>()
    };
    let mut first = start_marking(&folder, "class -j1");
    eventually("some games are recorded", || record().lines().count() > 6);
    first.stop(Signal::SIGKILL);
    let left = 40 - record().lines().count();
    mark(&folder, "class")
        .succeeds()
        .says(&format!("played {left} games"));
    assert_eq!(figures(&folder), ["ash,2,2", "elm,1,1"]);
    assert_eq!(record().lines().count(), 40);
}

#[test]
fn a_gauntlet_gives_the_score_of_that_league() {
    let folder = course_of(&["house"]);
    let players = ["random", "easy"].map(|name| json!({"name": name, "strategy": name}));
    let house = json!({"game": "connect-four", "rounds": 3, "seed": 5, "players": players});
    folder.write("house.json", house.to_string());
    folder.write(
        "class/ash.py",
        player("import random; return random.choice(legal)"),
    );
    let table = folder.run("run house.json --class class").json();
    let mut standings = table["standings"].as_array().unwrap().iter();
    let score = &standings.find(|row| row["name"] == "ash").unwrap()["score"];
    mark(&folder, "class/ash.py --one --gradescope results.json").succeeds();
    let results = folder.json("results.json");
    assert_eq!(
        results["leaderboard"],
        json!([{"name": "house", "value": score}])
    );
}

#[test]
fn a_player_that_never_answers_is_not_waited_for_in_every_game() {
    let folder = course_of(&["house"]);
    let players = [json!({"name": "random", "strategy": "random"})];
    let house = json!({"game": "connect-four", "rounds": 5000, "limits": {"call_seconds": 0.05}, "players": players});
    folder.write("house.json", house.to_string());
    hand_in(&folder, "class/ash", "hanging");
    assert!(has_facts(
        &rows(&folder, "class")[0],
        ",0,0, … no move … 10 games"
    ));
}

#[test]
fn a_new_tolerance_marks_the_tests_again() {
    let mut sums = part("sums");
    let folder = course(json!({"parts": [sums]}));
    folder.write(
        "class/ash/main.py",
        SUMS.replace("stdin))", "stdin)) + 1e-12"),
    );
    assert!(rows(&folder, "class")[0].contains(",0,0,"));
    sums["tolerance"] = json!(1e-9);
    folder.write("assignment.json", json!({"parts": [sums]}).to_string());
    assert!(rows(&folder, "class")[0].contains(",5,5,"));
}
