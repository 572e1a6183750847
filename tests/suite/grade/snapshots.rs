//! Blessing any input, snapshots of moves, and what a failure leads with.

use serde_json::json;

use super::*;
use crate::support::{Folder, TSURO_PLAYER, players};

#[test]
fn any_named_input_gets_a_partner_and_is_a_test_from_then_on() {
    let folder = Folder::new();
    for name in ["league.json", "mel-in.json", "other.json"] {
        folder.write(&format!("t/{name}"), players(&FIRSTS).to_string());
    }
    folder.write("t/package.json", "{}");
    folder
        .run("grade t")
        .exits(2)
        .says("skipped t/mel-in.json … mel-out.json");
    let ran = folder.run("grade t --bless");
    ran.succeeds()
        .says("created t/mel-out.json")
        .says("skipped t/league.json … name it");
    assert!(!ran.stderr.contains("package"));
    folder
        .run("grade t/league.json --bless")
        .says("created t/league-out.json");
    assert_eq!(folder.read("t/league-out.json").trim(), FIRSTS_RESULT);
    for words in ["grade t", "grade t/league t/mel-out.json t/league.json"] {
        assert_eq!(
            verdicts(&folder.run(words)),
            ["t/league passed", "t/mel passed"]
        );
    }
    folder.write("t/mel.json", "[]");
    folder
        .run("grade t/mel.json --bless")
        .exits(2)
        .says("paired … t/mel-out.json");
    folder
        .run("grade t/mel --junit t/league.json")
        .exits(2)
        .says("belongs to a test");
}

#[test]
fn a_changed_strategy_fails_at_its_first_changed_move_though_the_result_is_the_same() {
    let folder = Folder::new();
    folder.write("mine.py", TSURO_PLAYER);
    folder.write(
        "t/1-in.json",
        players(&["mine.py", "first-s", "first-s"]).to_string(),
    );
    let grade = |flags: &str| folder.run(&format!("grade t --timeout 60{flags}"));
    grade(" --bless --moves").says("created t/1-out.json\ncreated t/1-moves.out.json");
    let blessed = folder.first_lines("t/1-moves.out.json", 6);
    grade("").succeeds();

    // Its first tile is the same either way up.
    folder.write(
        "mine.py",
        TSURO_PLAYER.replace("(third, 0)", "(third, 180)"),
    );
    let ran = grade(" --output table");
    snapshot("moves", &format!("{blessed}\n{}", ran.exits(1).stdout));
    let test = &grade(" --bless").json()["tests"][0];
    assert_eq!(
        (&test["blessed"], &test["blessed_moves"]),
        (&Value::Null, &json!("updated"))
    );
    grade("").succeeds();

    folder.write(
        "t/1-moves.out.json",
        folder.read("t/1-moves.out.json") + "7",
    );
    grade("").exits(1).says("no more moves");
    let renamed = folder
        .read("t/1-moves.out.json")
        .replace("initial", "first");
    folder.write("t/1-moves.out.json", renamed);
    grade("")
        .exits(1)
        .says(r#"the test expects {"call": "first""#);
    folder.write("t/1-moves.out.json", "<<<<<<< HEAD");
    grade("")
        .exits(1)
        .says("broken test: 1-moves.out.json is not JSON");
}

#[test]
fn a_strategy_cannot_read_the_moves_that_are_expected_of_it() {
    let folder = Folder::new();
    let path = folder.write("t/1-moves.out.json", "");
    folder.write("t/mine.py", format!("{TSURO_PLAYER}open({path:?})"));
    tournament(&folder, "t/1", &["mine.py", "first-s", "first-s"], "{}");
    folder
        .run("grade t --timeout 60")
        .exits(1)
        .says("PermissionError");
}

#[test]
fn a_plugin_games_league_has_moves_too() {
    let folder = Folder::new();
    let league =
        |seed| json!({"game": "connect-four", "seed": seed, "players": players(&["random"; 2])});
    folder.write("league.json", league(1).to_string());
    folder
        .run("grade league.json --timeout 60 --bless --moves")
        .succeeds();
    folder.write("league.json", league(2).to_string());
    folder
        .run("grade . --timeout 60")
        .exits(1)
        .says("league: wrong … first move");
}

#[test]
fn a_result_that_differs_leads_with_who_won() {
    let folder = Folder::new();
    let row = |rank, name, score: f64| json!({"rank": rank, "name": name, "score": score, "interval": [-score, score]});
    let league = |rows: [Value; 3]| json!({"games": 6, "standings": rows});
    let before = league([row(1, "a", 0.7), row(2, "b", 0.5), row(3, "c", 0.3)]);
    let ranking = json!({"winners": [["a"], ["b"]], "matrix": 1});
    for (expected, actual, headline) in [
        (
            &before,
            league([row(1, "b", 0.6), row(2, "a", 0.5), row(3, "c", 0.4)]),
            "$.standings[0].name",
        ),
        (
            &before,
            league([row(1, "a", 0.6), row(2, "c", 0.5), row(3, "b", 0.4)]),
            "$.standings[1].name",
        ),
        (
            &before,
            league([row(1, "a", 0.7), row(2, "b", 0.6), row(3, "c", 0.2)]),
            "$.standings[1].score",
        ),
        (
            &ranking,
            json!({"winners": [["b"]], "cheaters": ["a"], "matrix": 2}),
            "$.winners[0][0]",
        ),
        (
            &ranking,
            json!({"winners": [["a"]], "cheaters": ["b"], "matrix": 2}),
            "$.cheaters",
        ),
    ] {
        pair(&folder, "t/1", actual.to_string(), expected.to_string());
        folder
            .run("grade t -- cat")
            .exits(1)
            .says(&format!("wrong: at {headline} the"));
    }
}

#[test]
fn the_plugins_folder_is_searched_but_hides_no_house_player() {
    let folder = Folder::new();
    folder.write("plugins/mine.py", TSURO_PLAYER);
    folder.write("plugins/second-s.py", "raise SystemExit");
    let mine = MIXED.map(|name| if name == "third-s" { "mine" } else { name });
    tournament(&folder, "t/1", &mine, MIXED_RESULT);
    folder.run("grade t --timeout 60").succeeds();
    folder
        .run("grade t --timeout 60 --plugins plugins")
        .exits(1);
}
