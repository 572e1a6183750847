//! Connect Four and Fish, which reach the harness only as any other plugin game does.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, in_checkout, players, run};

fn single(folder: &Folder, game: &str, options: Value, strategies: &[&str]) -> Ran {
    let players = players(strategies);
    let config = json!({"game": game, "format": "single", "options": options, "players": players});
    folder.play(&config, &[])
}

fn harness(name: &str, test: &Value) -> Ran {
    let folder = Folder::new();
    let command = folder.command(&["game", "harness", "fish", name]);
    run(command, test.to_string())
}

/// Returns a state in which red has a penguin on 1 fish and one on 4, and white has one on 3.
fn fish_state() -> Value {
    json!({
        "players": [
            {"color": "red", "score": 0, "places": [[0, 0], [2, 1]]},
            {"color": "white", "score": 7, "places": [[1, 0]]},
        ],
        "board": [[1, 2], [3], [5, 4], [1, 1]],
    })
}

#[test]
fn connect_four_ends_at_a_line_in_any_direction_or_a_full_board() {
    let games = [
        ("0101010", [1.0, 0.0]),
        ("03041516", [0.0, 1.0]),
        ("01122323363", [1.0, 0.0]),
        ("65544343303", [1.0, 0.0]),
        ("010101101010232323323232454545545454666666", [0.5, 0.5]),
    ];
    let folder = Folder::new();
    for (moves, scores) in games {
        // Each move also holds the kit to the rules. A move past the end raises an error.
        let script = format!(
            r#"
from connect_four import Position
class Player:
    def take_turn(self, view, legal):
        position, played = Position.from_view(view), len("".join(view["columns"]))
        column = int("{moves}"[played])
        wins = played == len("{moves}") - 1 and played != 41
        assert position.legal() == legal
        assert position.play(column).is_lost() == (column in position.winning()) == wins
        return column
"#
        );
        folder.write("script.py", script);
        let result = single(&folder, "connect-four", json!({}), &["script.py"; 2]).json();
        let got = ["a", "b"].map(|name| result["scores"][name].as_f64());
        assert_eq!(got, scores.map(Some), "{moves}: {result}");
    }
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn each_starter_loses_to_the_better_house_players() {
    // The stronger comes last. A Melburnia round has 98 games, and the others' have two or three.
    for (game, rounds, order) in [
        ("connect-four", 4, ["random", "STARTER"].as_slice()),
        ("connect-four", 2, &["STARTER", "medium"]),
        ("fish", 5, &["STARTER", "depth-2"]),
        ("fish", 3, &["depth-2", "roomy"]),
        ("melburnia", 1, &["STARTER", "seeker"]),
        ("tsuro", 4, &["STARTER", "STARTER", "lookahead"]),
    ] {
        let starter = in_checkout(&format!("plugins/{game}/template/python/strategy.py"));
        let named = |&name| {
            if name == "STARTER" {
                starter.to_str().unwrap()
            } else {
                name
            }
        };
        let players = players(&order.iter().map(named).collect::<Vec<_>>());
        let league =
            json!({"game": game, "format": "league", "rounds": rounds, "players": players});
        let result = Folder::new().play(&league, &["--reuse-processes"]).json();
        let first = &result["standings"][0];
        let second = &result["standings"][1];
        assert_eq!(first["name"], players[order.len() - 1]["name"], "{result}");
        let lead = first["score"].as_f64().unwrap() - second["score"].as_f64().unwrap();
        assert!(lead > 0.1, "{game}: {result}");
        // A Tsuro hand may have no legal move.
        assert!(game == "tsuro" || second["forfeits"] == 0, "{result}");
    }
}

#[test]
fn fish_makes_the_calls_of_its_course_and_plays_on_after_an_ejection() {
    let folder = Folder::new();
    // It tells what it has heard by failing on its fourth turn.
    folder.write(
        "witness.py",
        r#"
from fish_strategy import CoursePlayer
class Player(CoursePlayer):
    depth = 1
    def playing_as(self, colour):
        self.heard = [colour]
    def playing_with(self, colours):
        self.heard.append(colours)
    def take_turn(self, state, actions):
        self.heard.append((len(state["players"]), actions))
        assert len(self.heard) < 6, self.heard
        return super().take_turn(state, actions)
"#,
    );
    folder.write(
        "cheat.py",
        r#"
from fish_strategy import CoursePlayer
class Player(CoursePlayer):
    depth = 1
    def take_turn(self, state, actions):
        return [[0, 0], [0, 0]] if actions else super().take_turn(state, actions)
"#,
    );
    let strategies = ["cheat.py", "witness.py", "depth-1"];
    let ran = single(&folder, "fish", json!({"rows": 8}), &strategies);
    ran.says("['white', ['red', 'brown'], (3, []), (2, []), (2, [[");
    let result = ran.json();
    assert_eq!(result["winners"], json!([["c"]]));
    assert_eq!(result["cheaters"], json!(["a", "b"]));
}

#[test]
fn fish_needs_a_tile_for_each_penguin() {
    let folder = Folder::new();
    let small = json!({"rows": 2, "columns": 4});
    let full = single(&folder, "fish", small.clone(), &["depth-1"; 2]).json();
    assert_eq!(full["winners"], json!([["a", "b"]]));
    single(&folder, "fish", small, &["depth-1"; 3])
        .exits(2)
        .says("9 penguins");
}

#[test]
fn each_fish_harness_answers() {
    let state = fish_state();
    let stepped = json!({
        "players": [
            {"color": "white", "score": 7, "places": [[1, 0]]},
            {"color": "red", "score": 1, "places": [[2, 0], [2, 1]]},
        ],
        "board": [[0, 2], [3, 0], [5, 4], [1, 1]],
    });
    let reach = json!({"position": [0, 0], "board": state["board"]});
    let action = json!({"state": state, "from": [2, 1], "to": [3, 0]});
    // One tile is left free, and the first player takes it.
    let game = json!({"row": 3, "column": 3, "fish": 2, "players": [["z", 1], ["y", 2]]});
    for (name, test, answer) in [
        ("xboard", reach, json!(4)),
        ("xstate", state.clone(), stepped),
        ("xtree", action, json!([[1, 0], [2, 0]])),
        ("xstrategy", json!([1, state]), json!([[2, 1], [0, 1]])),
        ("xref", game, json!(["z"])),
    ] {
        assert_eq!(harness(name, &test).json(), answer, "{name}");
    }
}

#[test]
fn fish_harnesses_refuse_a_bad_test_with_the_reason() {
    let changed = |pointer: &str, value: Value| {
        let mut state = fish_state();
        *state.pointer_mut(pointer).unwrap() = value;
        state
    };
    let place = "/players/1/places/0";
    let jump = json!({"state": fish_state(), "from": [0, 0], "to": [3, 1]});
    let deep = json!({"row": 5, "column": 5, "fish": 1, "players": [["a", 99], ["b", 99]]});
    for (name, test, reason) in [
        ("xboard", json!({"board": []}), "keys"),
        (
            "xstate",
            changed("/board/0/0", json!(true)),
            "a tile must be",
        ),
        ("xstate", changed(place, json!([1, 1])), "no tile for the"),
        ("xstate", changed(place, json!([0, 0])), "two penguins are"),
        ("xtree", jump, "red … [0, 0] … [3, 1]"),
        ("xstrategy", json!([0, fish_state()]), "the depth must be"),
        ("xref", deep, "over 30,000 states"),
    ] {
        harness(name, &test).exits(2).says(reason);
    }
}
