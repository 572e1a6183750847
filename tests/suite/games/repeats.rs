//! Games that only repeat one another prove nothing, and a forfeit gains nothing.

use serde_json::json;

use super::nim::{config, nim, player};
use crate::support::{Folder, players, with};

/// Two strategies for Connect Four that use no chance.
fn without_chance() -> Folder {
    let folder = Folder::new();
    folder.write(
        "middle.py",
        player("return min(legal, key=lambda x: abs(x - 3))"),
    );
    folder.write(
        "stride.py",
        player("return legal[len(''.join(view['columns'])) % len(legal)]"),
    );
    folder
}

#[test]
fn a_duel_that_repeats_itself_stops_with_no_verdict() {
    let folder = without_chance();
    let duel = |flags: &[&str]| {
        let command = ["duel", "middle.py", "stride.py", "--game", "connect-four"];
        folder.xadmin(&[&command, flags].concat()).json()
    };
    let result = duel(&[]);
    assert_eq!(
        (&result["verdict"], &result["games"]),
        (&json!("repeats"), &json!(6))
    );
    let varied = duel(&["--option", "opening_moves=4", "--max-games", "12"]);
    assert_eq!(varied["verdict"], "undecided");
}

#[test]
fn a_small_game_of_chance_may_repeat_honestly() {
    let nearly_sure = "def to_move(self):\n    return [self.turn] if self.left == 7 else []
def scores(self):\n    return [self.rng.random() * 4 < 7 - self.left, 0.5]";
    let folder = nim(nearly_sure);
    folder.write("three.py", player("return 3"));
    for seed in ["1", "2", "3"] {
        let command = ["duel", "three.py", "one", "--game", "./nim", "--seed", seed];
        assert_eq!(folder.xadmin(&command).json()["verdict"], "stronger");
    }
}

#[test]
fn rounds_that_repeat_settle_no_place() {
    let folder = without_chance();
    let table = |opening_moves: u32| {
        let league = json!({
            "game": "connect-four",
            "rounds": 4,
            "options": {"opening_moves": opening_moves},
            "players": players(&["middle.py", "stride.py"]),
        });
        folder
            .play(&league, &["--output", "table"])
            .succeeds()
            .stdout
            .clone()
    };
    let same = table(0);
    let varied = table(4);
    assert!(
        same.contains("repeat") && !same.contains("Settled"),
        "{same}"
    );
    assert!(
        !varied.contains("repeat") && varied.contains("Settled"),
        "{varied}"
    );
}

#[test]
fn forfeiting_its_worst_games_earns_a_player_no_points() {
    let folder = nim("def scores(self):\n    return [100, 10]");
    folder.write("dodger.py", player("return 1 if view['left'] % 2 else 0"));
    let league = with(
        config("league", &["one", "dodger.py"]),
        json!({"rank_by": "points"}),
    );
    let result = folder.play(&league, &[]).json();
    assert_eq!(result["standings"][0]["name"], "b");
    assert_eq!(result["standings"][0]["points"], 50.0);
}

#[test]
fn a_legal_move_called_void_is_a_move_like_any_other() {
    let folder = nim("def legal(self, seat):\n    return ['void']
def play(self, seat, move):\n    self.left, self.turn = self.left - 1, 1 - seat");
    let single = config("single", &["random", "random"]);
    folder.play(&single, &["--record", "r.jsonl"]).succeeds();
    let page = folder.run("view r.jsonl -o -");
    assert!(page.succeeds().stdout.contains(r#"\"void\""#));

    folder.write("1-in.json", single.to_string());
    folder.run("grade . --bless --moves").succeeds();
    assert_eq!(folder.read("1-moves.out.json").matches("void").count(), 7);
}
