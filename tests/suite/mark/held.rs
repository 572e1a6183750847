//! Where the right mark cannot be known, none is given, and everyone else is marked.

use super::*;
use crate::support::{Folder, has_facts};

/// Each seat bids a number, and the higher wins. It lists no moves, so a bid of `None` breaks it.
const BIDS: &str = "\
from xadmin import Illegal
class Game:
    seats = 2
    def __init__(self, seats, options, rng): self.bids = []
    def to_move(self): return [len(self.bids)] if len(self.bids) < 2 else []
    def view(self, seat): return {'seat': seat}
    def play(self, seat, move):
        if not -9 <= move <= 9: raise Illegal('bid up to 9')
        self.bids.append(move)
    def scores(self): return self.bids
";

fn bidding(parts: Value, rank_by: &str, bids: &[(&str, &str)]) -> Folder {
    let folder = course(json!({"parts": parts}));
    folder.write("bids/game.py", BIDS);
    folder.write("left.py", player("return 5"));
    let players = [json!({"name": "left", "strategy": "left.py"})];
    let house = json!({"game": "./bids", "seed": 1, "rank_by": rank_by, "players": players});
    folder.write("house.json", house.to_string());
    for (id, bid) in bids {
        folder.write(&format!("class/{id}.py"), player(&format!("return {bid}")));
    }
    folder
}

#[test]
fn one_who_breaks_the_game_is_held_and_takes_no_place() {
    let parts = json!([part("house"), part("rank")]);
    let folder = bidding(
        parts,
        "score",
        &[("ash", "7"), ("elm", "None"), ("oak", "8")],
    );
    folder.write("book.csv", "ID,Grade\nash,\nelm,1.5\noak,\n");
    let ran = mark(&folder, "class --gradebook book.csv");
    ran.exits(1).says("held for elm: ").says("provisional");
    assert_eq!(figures(&folder), ["ash,3,1,4", "elm,,,", "oak,3,2,5"]);
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "ID,Grade\nash,4\nelm,1.5\noak,5\n"
    );
    let result = ran.result();
    assert_eq!(result["students"][1]["total"], Value::Null);
    let page = folder.read("marks/feedback/elm.html");
    assert!(page.contains("held") && !page.contains("game.py"));

    folder.write("sheet.csv", "id,house,rank\nelm,0,0\n");
    mark(&folder, "class --adjustments sheet.csv").succeeds();
    assert_eq!(figures(&folder)[1], "elm,0,0,0");
}

#[test]
fn a_house_players_fault_holds_only_those_that_it_met_so() {
    for slip in ["lgeal[0]", "99"] {
        let folder = course_of(&["house", "rank"]);
        let house = format!("return {slip} if view['columns'][6] else legal[0]");
        folder.write("left.py", player(&house));
        hand_in(&folder, "class/ash", "right");
        hand_in(&folder, "class/elm", "wrong");
        mark(&folder, "class")
            .exits(1)
            .says(r#"house player "left""#);
        assert_eq!(figures(&folder), ["ash,3,2,5", "elm,,,"]);

        folder.write("left.py", player("return legal[0]"));
        mark(&folder, "class").succeeds();
        assert_eq!(figures(&folder), ["ash,3,2,5", "elm,1,1,2"]);
    }
}

#[test]
fn gradescope_gets_no_score_for_what_is_held() {
    let folder = bidding(json!([part("house")]), "score", &[("elm", "None")]);
    mark(&folder, "class/elm.py --one --gradescope results.json").exits(1);
    let results = folder.json("results.json");
    assert_eq!(results.get("score"), None);
    assert_eq!(results["tests"][0].get("score"), None);
    assert!(!results.to_string().contains("game.py"));
}

#[test]
fn a_hand_in_that_needs_a_program_which_the_machine_lacks_is_held() {
    let mut sums = part("sums");
    sums["run"] = json!(["./main"]);
    let overrides = json!({"oak": {"build": "no-such-compiler main.x"}});
    let folder = course(json!({"parts": [sums], "overrides": overrides}));
    for (id, first_line) in [
        ("ash", "#!/bin/sh"),
        ("elm", "#!/usr/bin/env no-such-language"),
        ("fir", "#!/no/such/interpreter"),
        ("oak", "#!/bin/sh"),
    ] {
        folder.write_executable(
            &format!("class/{id}/main"),
            format!("{first_line}\necho 2\n"),
        );
    }
    mark(&folder, "class").exits(1).says("no-such-language");
    assert_eq!(figures(&folder), ["ash,2.5,2.5", "elm,,", "fir,,", "oak,,"]);
}

#[test]
fn a_gauntlet_that_ranks_by_points_has_its_steps_in_points() {
    let gauntlet = |marks: Value| json!([{"name": "house", "gauntlet": "house.json", "marks": marks, "between": "linear"}]);
    let bids = [
        ("ash", "2"),
        ("elm", "4"),
        ("fir", "8 // view['seat']"),
        ("oak", "9"),
    ];
    let folder = bidding(gauntlet(json!([[2, 1], [6, 3]])), "points", &bids);
    mark(&folder, "class").succeeds();
    assert_eq!(
        figures(&folder),
        ["ash,1,1", "elm,2,2", "fir,2,2", "oak,3,3"]
    );
    assert!(
        folder
            .read("marks/feedback/ash.html")
            .contains("a mean of 2 points")
    );

    // Nothing says how much this one would have lost in the game that it walked out of.
    let bids = [
        ("ash", "-9 if view['seat'] else 1"),
        ("elm", "1 // (1 - view['seat'])"),
    ];
    let folder = bidding(gauntlet(json!([[-4, 1], [0, 3]])), "points", &bids);
    mark(&folder, "class").exits(1);
    assert_eq!(figures(&folder), ["ash,1,1", "elm,,"]);
}

#[test]
fn those_that_never_move_take_no_place_from_one_that_does() {
    let bids = [("ash", "1"), ("elm", "1 // 0"), ("fir", "1 // 0")];
    let folder = bidding(json!([part("rank")]), "score", &bids);
    folder.write("class/oak.py", "import nonesuch\nclass Player: pass\n");
    mark(&folder, "class").succeeds();
    assert_eq!(
        figures(&folder),
        ["ash,2,2", "elm,0,0", "fir,0,0", "oak,0,0"]
    );
}

const NEEDS_TKINTER: &str = "raise ModuleNotFoundError(\"No module named 'tkinter'\")";

#[test]
fn what_the_machine_lacks_holds_a_mark_though_only_one_test_needs_it() {
    let folder = course_of(&["sums"]);
    folder.write(
        "class/ash.py",
        format!("if '40' in input(): {NEEDS_TKINTER}\nprint(2)"),
    );
    mark(&folder, "class").exits(1).says("tkinter");
    assert_eq!(figures(&folder), ["ash,,"]);
}

#[test]
fn nobody_wins_a_game_from_one_who_is_held_for_what_the_machine_lacks() {
    let folder = bidding(
        json!([part("rank")]),
        "score",
        &[("ash", "1"), ("oak", "8")],
    );
    folder.write(
        "class/elm.py",
        format!("{NEEDS_TKINTER}\nclass Player: pass"),
    );
    mark(&folder, "class").exits(1).says("held for elm");
    assert!(has_facts(
        &folder.read("marks/feedback/ash.html"),
        "0.000 in 4 games"
    ));
}

#[test]
fn a_size_of_table_that_staff_chose_is_never_made_smaller() {
    let folder = course_of(&["rank"]);
    folder.write(
        "house.json",
        r#"{"game": "fish", "format": "league", "options": {"table_size": 4}}"#,
    );
    for id in ["ash", "elm", "oak"] {
        folder.write(&format!("class/{id}.py"), player("pass"));
    }
    folder.write("class/yew/report.pdf", "");
    mark(&folder, "class").exits(1).says("too few");
    assert_eq!(figures(&folder), ["ash,,", "elm,,", "oak,,", "yew,0,0"]);
}
