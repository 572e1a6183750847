//! A game as an observer draws it.
//!
//! ```text
//! {"size": 10,
//!  "phase": "introductions" | "first-tiles" | "rounds" | "over",
//!  "round": 3,                     0 before the first
//!  "acting": seat | null,
//!  "tiles": [{"x", "y", "index", "rotation", "paths": ["AE", "BF", "CH", "DG"]}],
//!  "seats": [{"colour": "white",
//!             "state": "waiting" | "in" | "fell" | "ejected",
//!             "round": n | null,   when it fell or was ejected
//!             "position": {"x", "y", "port"} | null,      null unless it is in
//!             "trail": [{"x", "y", "from", "to"}]}],      see below
//!  "hand": [{"index", "paths"}],   the acting seat's, unrotated
//!  "faced": {"x", "y"} | null,     in a round, where the tile will go
//!  "options": [{"index", "rotation", "paths", "kind", "legal"}],     in a round, all 8
//!  "starts": [{"x", "y", "ports": ["C", "D", …]}],        where a first tile may go
//!  "last": {"seat", "x", "y", "index", "rotation", "paths", "kind"} | null}
//! ```
//!
//! Paths are already rotated. A trail has a step for each tile crossed, from port to port. Its
//! first step is the starting port, whose `from` is null, and its last `to` is where the avatar is
//! or left the board. `last` is the latest accepted move, at the rotation that was played. A `kind`
//! is `plain`, `suicide`, `collision`, `loop` (the tile was not placed) or, in `last`, `first`.

use std::iter::successors;

use serde_json::{Value, json};

use super::table::{Ask, Move, Player, State, Table};
use super::{Board, Colour, Kind, Position, SIZE, Square, Tile, TileIndex, Turn};

pub(super) fn frame(table: &Table) -> Value {
    let board = &table.board;
    let (phase, hand): (_, &[TileIndex]) = match &table.ask {
        Ask::PlayingAs | Ask::Others => ("introductions", &[]),
        Ask::Initial(hand) => ("first-tiles", hand),
        Ask::TakeTurn(hand) => ("rounds", hand),
        Ask::Nothing => ("over", &[]),
    };
    let turn = match table.ask {
        Ask::TakeTurn(hand) => Some(table.turn(hand)),
        _ => None,
    };
    let held = |index: &TileIndex| json!({"index": index, "paths": paths(index.unrotated())});
    let seats = Colour::ALL.into_iter().zip(&table.players);
    json!({
        "size": SIZE,
        "phase": phase,
        "round": table.round,
        "acting": (!matches!(table.ask, Ask::Nothing)).then_some(table.seat),
        "tiles": board.tiles().map(|(square, tile)| placed(square, tile)).collect::<Value>(),
        "seats": seats.map(|(colour, player)| seat(board, colour, player)).collect::<Value>(),
        "hand": hand.iter().map(held).collect::<Value>(),
        "faced": turn.map(|turn| json!({"x": turn.square().x(), "y": turn.square().y()})),
        "options": turn.map(options).unwrap_or_default(),
        "starts": if matches!(table.ask, Ask::Initial(_)) { starts(board) } else { Vec::new() },
        "last": table.last_move.map(last),
    })
}

fn paths(tile: Tile) -> Value {
    tile.paths()
        .map(|(from, to)| format!("{from}{to}"))
        .collect()
}

fn placed(square: Square, tile: Tile) -> Value {
    json!({
        "x": square.x(),
        "y": square.y(),
        "index": tile.index,
        "rotation": tile.rotation.degrees(),
        "paths": paths(tile),
    })
}

fn seat(board: &Board, colour: Colour, player: &Player) -> Value {
    let (state, round) = match player.state {
        State::Waiting => ("waiting", None),
        State::In => ("in", None),
        State::Fell { round } => ("fell", Some(round)),
        State::Ejected { round } => ("ejected", Some(round)),
    };
    let position =
        |Position { square, port }| json!({"x": square.x(), "y": square.y(), "port": port});
    json!({
        "colour": colour,
        "state": state,
        "round": round,
        "position": board.avatar(colour).map(position),
        "trail": trail(board, player),
    })
}

/// Tiles never move, so a trail is the path from its start.
fn trail(board: &Board, player: &Player) -> Value {
    let onward = |&at: &Position| board.step(at).filter(|_| Some(at) != player.lifted);
    let mut entrance = None;
    let step = |Position { square, port }| {
        let from = entrance.replace(port.opposite());
        json!({"x": square.x(), "y": square.y(), "from": from, "to": port})
    };
    successors(player.start, onward).map(step).collect()
}

fn options(turn: Turn) -> Vec<Value> {
    let option = |tile: Tile| {
        json!({
            "index": tile.index,
            "rotation": tile.rotation.degrees(),
            "paths": paths(tile),
            "kind": turn.effect(tile).kind.name(),
            "legal": turn.is_legal(tile),
        })
    };
    turn.options().map(option).collect()
}

fn starts(board: &Board) -> Vec<Value> {
    let starts: Vec<Position> = board.starts().collect();
    let on_square = |starts: &[Position]| {
        let ports: Vec<_> = starts.iter().map(|start| start.port).collect();
        json!({"x": starts[0].square.x(), "y": starts[0].square.y(), "ports": ports})
    };
    starts
        .chunk_by(|a, b| a.square == b.square)
        .map(on_square)
        .collect()
}

fn last(played: Move) -> Value {
    let mut last = placed(played.square, played.tile);
    last["seat"] = played.seat.into();
    last["kind"] = played.kind.map_or("first", Kind::name).into();
    last
}
