//! A game of Tsuro: its calls, refusals, ranks, frames and options.

use serde_json::{Value, json};
use xadmin_game::{Format, Match, Rng, Rulebook, Violation};
use xadmin_tsuro::{Port, Position, Square, Tsuro};

use crate::play::{answer, arguments, legal_reply, options, play_out, start};

/// Returns a game of three players, after the introductions and these replies.
fn after(replies: &[Value]) -> Box<dyn Match> {
    let mut game = start("tsuro", json!({}), 3, 0);
    for reply in vec![json!("void"); 6].iter().chain(replies) {
        answer(&mut *game, reply).unwrap();
    }
    game
}

fn three_starts() -> [Value; 3] {
    [
        json!([[2, 0], "C", 1, 0]),
        json!([[5, 0], "C", 0, 5]),
        json!([[8, 0], "A", 5, 9]),
    ]
}

fn objection(game: &mut dyn Match, reply: Value) -> String {
    match answer(&mut *game, &reply) {
        Err(Violation::Illegal(reason)) => reason,
        other => panic!("{reply} gave {other:?}"),
    }
}

#[test]
fn an_illegal_first_tile_names_the_rule_and_the_legal_moves() {
    let mut game = after(&three_starts()[..1]);
    for (reply, rule) in [
        (
            json!([[9, 0], "C", 5, 0]),
            "tile 9 is not in the hand (3, 4 and 5)",
        ),
        (json!([[3, 0], "C", 5, 5]), "(5,5) is not on the rim"),
        (json!([[3, 0], "C", 1, 0]), "(1,0) already has a tile"),
        (
            json!([[3, 0], "C", 2, 0]),
            "(2,0) is beside the tile on (1,0)",
        ),
        (
            json!([[3, 0], "B", 5, 0]),
            "port B of (5,0) faces off the board",
        ),
    ] {
        let legal = "tile 3, 4 or 5 at any rotation, on any rim square but (1,0), (2,0) and \
                     (0,0), with a port that faces a square of the board";
        assert_eq!(
            objection(&mut *game, reply),
            format!("{rule}; legal moves: {legal}")
        );
    }
}

#[test]
fn an_illegal_turn_names_the_rule_and_the_legal_moves() {
    let mut game = after(&three_starts());
    assert_eq!(
        objection(&mut *game, json!([9, 90])),
        "[9,90] on (2,0) takes white off the board, and suicide is legal only when all 8 options \
         are suicides; legal moves: [9,0], [9,180], [9,270], [10,0], [10,180] and [10,270]"
    );
    let reason = objection(&mut *game, json!([11, 0]));
    assert!(reason.starts_with("tile 11 is not in the hand (9 and 10); legal moves: [9,0]"));
}

#[test]
fn a_hand_with_no_legal_move_says_so() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let mut game = start("tsuro", json!({"deck": "shuffled"}), 5, seed);
        while let Some(request) = game.request().unwrap() {
            let Some(reply) = legal_reply(&request, &mut rng) else {
                let index = &arguments(&request)[1];
                let reason = objection(&mut *game, json!([index, 0]));
                return assert!(reason.contains("had no legal move"), "{reason}");
            };
            answer(&mut *game, &reply).unwrap();
        }
    }
    panic!("no such hand came up");
}

#[test]
fn the_ejected_are_still_introduced_but_are_dealt_nothing() {
    let mut game = start("tsuro", json!({}), 3, 0);
    game.eject().unwrap();
    answer(&mut *game, &json!("void")).unwrap();
    assert_eq!(
        game.request().unwrap().unwrap().call.text(),
        r#"["others",["white","red"]]"#
    );
    for _ in 0..3 {
        answer(&mut *game, &json!("void")).unwrap();
    }
    assert_eq!(
        game.request().unwrap().unwrap().call.text(),
        r#"["initial",[[],0,1,2]]"#
    );
    game.eject().unwrap();
    assert_eq!(
        game.request().unwrap().unwrap().call.text(),
        r#"["initial",[[],3,4,5]]"#
    );
    answer(&mut *game, &json!([[3, 0], "C", 0, 0])).unwrap();
    assert_eq!(
        (game.request().unwrap(), game.outcome().ranks),
        (None, vec![vec![2]])
    );
}

#[test]
fn a_player_left_alone_in_mid_round_still_takes_its_turn() {
    let mut game = after(&three_starts());
    game.eject().unwrap();
    game.eject().unwrap();
    assert_eq!(game.request().unwrap().unwrap().seat, 2);
    game.eject().unwrap();
    assert_eq!(
        (game.request().unwrap(), game.outcome().ranks),
        (None, vec![])
    );
}

fn position(step: &Value, port: &str) -> Position {
    Position {
        square: Square::from_json(&step["x"], &step["y"]).unwrap(),
        port: Port::from_json(&step[port]).unwrap(),
    }
}

#[test]
fn trails_are_unbroken_and_stop_growing_off_the_board() {
    for seed in 0..5 {
        let mut game = start("tsuro", json!({"deck": "shuffled"}), 5, seed);
        let mut frames = Vec::new();
        play_out(&mut *game, seed, |game, _, _| {
            frames.push(game.frame().unwrap())
        });
        frames.push(game.frame().unwrap());
        for (pair, seat) in frames
            .windows(2)
            .flat_map(|pair| (0..5).map(move |n| (pair, n)))
        {
            let before = &pair[0]["seats"][seat];
            let now = &pair[1]["seats"][seat];
            let trail = now["trail"].as_array().unwrap();
            assert!(trail.starts_with(before["trail"].as_array().unwrap()));
            for steps in trail.windows(2) {
                let left = position(&steps[0], "to");
                let entered = position(&steps[1], "from");
                assert_eq!(
                    (left.faces(), left.port.opposite()),
                    (Some(entered.square), entered.port)
                );
            }
            if now["state"] == "in" {
                assert_eq!(
                    position(trail.last().unwrap(), "to"),
                    position(&now["position"], "port")
                );
            } else if !before["round"].is_null() {
                assert_eq!(before, now);
            }
        }
    }
}

#[test]
fn later_falls_rank_higher_and_one_round_shares_a_rank() {
    for seed in 0..40 {
        let mut game = start("tsuro", json!({"deck": "shuffled"}), 5, seed);
        play_out(&mut *game, seed, |_, _, _| {});
        let frame = game.frame().unwrap();
        let lasted = |&seat: &usize| frame["seats"][seat]["round"].as_u64().unwrap_or(u64::MAX);
        let ranks = game.outcome().ranks;
        assert!(
            ranks
                .iter()
                .all(|rank| rank.iter().all(|seat| lasted(seat) == lasted(&rank[0])))
        );
        assert!(
            ranks
                .windows(2)
                .all(|pair| lasted(&pair[0][0]) > lasted(&pair[1][0]))
        );
    }
}

#[test]
fn options_are_checked_and_filled_in() {
    let check = |given, format, players| {
        let checked = Tsuro.options(&options(given), format, players);
        checked.map(Value::Object).map_err(|error| error.key)
    };
    let league = |size| Ok(json!({"deck": "shuffled", "table_size": size}));
    assert_eq!(
        check(json!({}), Format::Knockout, 9),
        Ok(json!({"deck": "cycle"}))
    );
    assert_eq!(check(json!({}), Format::League, 9), league(5));
    assert_eq!(check(json!({}), Format::League, 4), league(4));
    assert_eq!(
        check(json!({"table_size": 3}), Format::League, 9),
        league(3)
    );
    assert_eq!(
        check(json!({"deck": "random"}), Format::Single, 3),
        Err("deck")
    );
    for (size, format) in [
        (2, Format::League),
        (5, Format::League),
        (3, Format::Knockout),
    ] {
        assert_eq!(
            check(json!({"table_size": size}), format, 4),
            Err("table_size")
        );
    }
}
