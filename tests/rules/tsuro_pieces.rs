//! Tiles, boards and placements.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use xadmin_tsuro::{
    Board, Colour, Kind, Port, Square, Tile, TileIndex, Turn, read_turn, write_turn,
};

use crate::play::tsuro_turns;

type Paths = BTreeSet<(Port, Port)>;

fn pairings(ports: &[Port]) -> Vec<Paths> {
    let Some((&first, rest)) = ports.split_first() else {
        return vec![Paths::new()];
    };
    let mut all = Vec::new();
    for &partner in rest {
        let others: Vec<_> = rest
            .iter()
            .copied()
            .filter(|&port| port != partner)
            .collect();
        for mut paths in pairings(&others) {
            paths.insert((first, partner));
            all.push(paths);
        }
    }
    all
}

fn tile(index: u8, degrees: u16) -> Tile {
    Tile::from_json(&json!([index, degrees])).unwrap()
}

#[test]
fn the_35_tiles_are_exactly_the_distinct_ones() {
    let distinct_rotations =
        |index: TileIndex| BTreeSet::from(index.rotations().map(Tile::canonical));
    let tiles = TileIndex::ALL.into_iter().flat_map(distinct_rotations);
    let mut drawn: Vec<Paths> = tiles.map(|tile| tile.paths().collect()).collect();
    let mut possible = pairings(&Port::ALL);
    drawn.sort();
    possible.sort();
    assert_eq!((TileIndex::ALL.len(), drawn), (35, possible));
}

#[test]
fn a_quarter_turn_moves_each_port_two_letters_on() {
    let on = |port: Port| Port::ALL[(port as usize + 2) % 8];
    for tiles in TileIndex::ALL.map(TileIndex::rotations) {
        for (pair, port) in tiles
            .windows(2)
            .flat_map(|pair| Port::ALL.map(|port| (pair, port)))
        {
            assert_eq!(pair[1].exit(on(port)), on(pair[0].exit(port)));
        }
    }
    assert_eq!(tile(34, 270).canonical(), tile(34, 0));
    assert_eq!(tile(22, 270).canonical(), tile(22, 90));
}

#[test]
fn the_rim_is_walked_both_ways_to_the_origin() {
    let rim: BTreeSet<_> = Square::all().filter(|square| square.is_on_rim()).collect();
    let walks = [
        Square::clockwise().collect::<Vec<_>>(),
        Square::counter_clockwise().collect::<Vec<_>>(),
    ];
    for (walk, first) in walks.into_iter().zip(["(1,0)", "(0,1)"]) {
        assert_eq!(
            (walk.len(), walk[0].to_string(), walk[35].index()),
            (36, first.into(), 0)
        );
        assert_eq!(BTreeSet::from_iter(walk), rim);
    }
}

#[test]
fn a_bad_board_is_refused_with_the_value_at_fault() {
    let red = json!([[2, 0], "red", "C", 1, 0]);
    for (board, expected) in [
        (json!({"a": 1}), r#"{"a":1} is not a board"#),
        (json!([[[2, 0], 1]]), "board entry [[2,0],1]: it is neither"),
        (json!([[[35, 0], 1, 0]]), "35 is not a tile index"),
        (json!([[[258, 0], 1, 0]]), "258 is not a tile index"),
        (json!([[[2, 45], 1, 0]]), "45 is not a rotation"),
        (json!([[[2, 360], 1, 0]]), "360 is not a rotation"),
        (json!([[[2, 0], 10, 0]]), "(10,0) is not a square"),
        (json!([[[2, 0], 0, -1]]), "(0,-1) is not a square"),
        (
            json!([[[2, 0], "pink", "C", 1, 0]]),
            r#""pink" is not a colour"#,
        ),
        (json!([[[2, 0], "red", 3, 1, 0]]), "3 is not a port"),
        (json!([red, red]), "red is on the board twice"),
        (
            json!([red, [[3, 0], 1, 0]]),
            "(1,0) has two different tiles",
        ),
        (json!([red, [[3, 0], 2, 0]]), "faces the tile on (2,0)"),
        (
            json!([[[2, 0], "red", "A", 1, 0]]),
            "faces the board's edge",
        ),
    ] {
        let error = Board::from_json(&board).unwrap_err();
        assert!(error.contains(expected), "{board}: {error}");
    }
}

#[test]
fn equivalent_rotations_are_one_tile() {
    let board = json!([[[2, 90], "red", "C", 5, 5], [[2, 180], 5, 5]]);
    let entry = Board::from_json(&board).unwrap().entry(Colour::Red);
    assert_eq!(entry, Some(json!([[2, 0], "red", "C", 5, 5])));
}

#[test]
fn a_loop_places_nothing_and_drops_only_the_looping() {
    let board = json!([[[34, 0], "red", "C", 4, 4], [[2, 0], "blue", "E", 5, 3]]);
    let mut board = Board::from_json(&board).unwrap();
    let before = board;
    let effect = board.place(Colour::Blue, tile(34, 0)).unwrap();
    assert_eq!((effect.kind, board.tile(effect.square)), (Kind::Loop, None));
    assert_eq!(board.avatar(Colour::Red), None);
    assert_eq!(board.avatar(Colour::Blue), before.avatar(Colour::Blue));
}

#[test]
fn only_a_change_in_who_shares_a_port_is_a_collision() {
    let pair = ["red", "blue"].map(|colour| json!([[2, 0], colour, "C", 4, 4]));
    let board = Board::from_json(&json!([pair[0], pair[1], [[2, 0], "white", "C", 0, 0]])).unwrap();
    let kind = |colour| board.preview(colour, tile(2, 0)).unwrap().kind;
    assert_eq!(
        (kind(Colour::Red), kind(Colour::White)),
        (Kind::Collision, Kind::Plain)
    );
}

#[test]
fn every_placement_leaves_a_board_that_survives_being_sent() {
    for (board, colour, hand) in tsuro_turns(8) {
        let board = Board::from_json(&board).unwrap();
        let turn = Turn::new(&board, colour, hand).unwrap();
        for tile in turn.options() {
            let after = turn.after(tile);
            let placed = usize::from(turn.effect(tile).kind != Kind::Loop);
            assert_eq!(after.tiles().count(), board.tiles().count() + placed);

            let call = write_turn(&after, hand);
            assert_eq!(read_turn(call.text()), Some((after, hand)));
            let sent: Value = serde_json::from_str(call.text()).unwrap();
            assert_eq!(Board::from_json(&sent[1][0]), Ok(after));
        }
    }
}

#[test]
fn the_fast_reader_accepts_nothing_that_json_would_not() {
    let call = r#"["take-turn",[[[[12,90],3,0],[[5,0],"red","C",4,0]],9,10]]"#;
    assert!(read_turn(call).is_some());
    for place in 0..call.len() {
        assert_eq!(read_turn(&call[..place]), None);
        for other in ["", "0", "4", "9", ",", "]", "\"", "A", "é"] {
            let changed = [&call[..place], other, &call[place + 1..]].concat();
            if let Some((board, hand)) = read_turn(&changed) {
                let sent: Value = serde_json::from_str(&changed).unwrap();
                assert_eq!(Board::from_json(&sent[1][0]), Ok(board));
                assert_eq!(json!([sent[1][1], sent[1][2]]), json!(hand));
            }
        }
    }
}
