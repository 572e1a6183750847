//! The course's smaller harnesses: `tiles`, `board`, `rules` and `ref`.

use serde_json::{Value, json};
use xadmin_game::words::show;
use xadmin_game::{Harness, Match, Seat};

use super::deck::Deck;
use super::table::{Ask, Table};
use super::{Board, Colour, FEWEST, Kind, MOST, Port, Rotation, Start, Tile, TileIndex, Turn};

type Input<'a> = &'a mut dyn Iterator<Item = Value>;
type Answer<'a> = &'a mut dyn FnMut(Value);

pub(super) const HARNESSES: [Harness; 4] = [
    Harness {
        name: "tiles",
        run: tiles,
        fits_input: |input| {
            matches!(
                items(input, 0),
                [Value::Number(_) | Value::Bool(_) | Value::Null, _, _]
            )
        },
        fits_output: |output| matches!(items(output, 0), [Value::String(_), ..]),
    },
    Harness {
        name: "board",
        run: board,
        fits_input: |input| matches!(items(input, 1), [Value::String(_), _]),
        fits_output: |output| match output.first() {
            Some(word @ Value::String(_)) => !is_judgement(word),
            _ => matches!(items(output, 0), [Value::Array(_), ..]),
        },
    },
    Harness {
        name: "rules",
        run: rules,
        fits_input: |input| matches!(items(input, 1), [Value::Array(_), _, _]),
        fits_output: |output| output.first().is_none_or(is_judgement),
    },
    Harness {
        name: "ref",
        run: referee,
        fits_input: |input| matches!(items(input, 0), names @ [_, ..] if names.iter().all(Value::is_string)),
        // Its output looks like any tournament's result, so that cannot identify it.
        fits_output: |_| false,
    },
];

/// Returns the items of `values[index]`, or none if that is missing or is not an array.
fn items(values: &[Value], index: usize) -> &[Value] {
    let array = values.get(index).and_then(Value::as_array);
    array.map_or(&[], Vec::as_slice)
}

fn is_judgement(word: &Value) -> bool {
    word == "legal" || word == "cheating"
}

fn tiles(input: Input, answer: Answer) -> Result<(), String> {
    for query in input {
        let [index, degrees, port] = parts(&query, "[index, degrees, port]")?;
        let tile = TileIndex::from_json(index)?.rotated(Rotation::from_json(degrees)?);
        let port = Port::from_json(port)?;
        let exit = tile.exit(port);
        answer(json!([
            "if ",
            port,
            " is the entrance, ",
            exit,
            " is the exit."
        ]));
    }
    Ok(())
}

fn rules(input: Input, answer: Answer) -> Result<(), String> {
    let board = read_board(input)?;
    for turn in input {
        let [placement, first, second] = parts(&turn, "a turn: [[colour, tile], index, index]")?;
        let (colour, tile) = read_placement(placement)?;
        let hand = [TileIndex::from_json(first)?, TileIndex::from_json(second)?];
        let turn = Turn::new(&board, colour, hand).ok_or_else(|| absent(colour))?;
        answer(json!(if turn.is_legal(tile) {
            "legal"
        } else {
            "cheating"
        }));
    }
    Ok(())
}

fn board(input: Input, answer: Answer) -> Result<(), String> {
    let mut board = read_board(input)?;
    let mut red = board.entry(Colour::Red).ok_or("red never played");
    while red.is_ok()
        && let Some(placement) = input.next()
    {
        let (colour, tile) = read_placement(&placement)?;
        red = match board
            .place(colour, tile)
            .ok_or_else(|| absent(colour))?
            .kind
        {
            Kind::Loop => Err("infinite"),
            Kind::Collision => Err("collision"),
            Kind::Suicide | Kind::Plain => board.entry(Colour::Red).ok_or("red died"),
        };
    }
    answer(red.unwrap_or_else(Value::from));
    Ok(())
}

fn referee(input: Input, answer: Answer) -> Result<(), String> {
    let list = input
        .next()
        .ok_or("the input is empty; it must be an array of names")?;
    let names = read_names(&list)?;
    if input.next().is_some() {
        return Err("there is more after the array of names".to_owned());
    }
    let mut table = Table::new(names.len(), Deck::new(None));
    let mut cheaters = Vec::new();
    while let Some(reply) = first_s(&table) {
        if table.play(&reply).is_err() {
            cheaters.push(table.seat);
            table.eject().map_err(|error| error.to_string())?;
        }
    }
    let sorted = |seats: &Vec<Seat>| {
        let mut sorted: Vec<_> = seats.iter().map(|&seat| names[seat]).collect();
        sorted.sort();
        sorted
    };
    let winners: Vec<_> = table.outcome().ranks.iter().map(sorted).collect();
    answer(match cheaters[..] {
        [] => json!({"winners": winners}),
        _ => json!({"winners": winners, "cheaters": sorted(&cheaters)}),
    });
    Ok(())
}

/// What the strategy `first-s` replies, until the game is over.
fn first_s(table: &Table) -> Option<Value> {
    Some(match table.ask {
        Ask::PlayingAs | Ask::Others => json!("void"),
        Ask::Initial(hand) => json!(Start {
            tile: hand[2].unrotated(),
            position: table.board.starts().next()?,
        }),
        Ask::TakeTurn(hand) => json!(hand[0].unrotated()),
        Ask::Nothing => return None,
    })
}

fn read_names(list: &Value) -> Result<Vec<&str>, String> {
    let names = list
        .as_array()
        .and_then(|names| names.iter().map(Value::as_str).collect());
    let names: Vec<_> = names.ok_or_else(|| format!("{} is not an array of names", show(list)))?;
    let count = names.len();
    if !(FEWEST..=MOST).contains(&count) {
        return Err(format!(
            "a game needs {FEWEST} to {MOST} names, not {count}"
        ));
    }
    match (1..count).find(|&at| names[..at].contains(&names[at])) {
        Some(at) => Err(format!("the name {} is used twice", show(&list[at]))),
        None => Ok(names),
    }
}

/// Reads the board that opens the input. If the whole input is wrapped in an extra array, the error
/// says so.
fn read_board(input: Input) -> Result<Board, String> {
    let value = input
        .next()
        .ok_or("the input is empty; it must start with a board")?;
    let wrapped = "the whole input is wrapped in an extra array \
                   (write the board and the moves one after another)";
    let holds_a_board = value[0] == json!([]) || value[0][0][0].is_array();
    match (Board::from_json(&value), holds_a_board) {
        (Err(_), true) => Err(match Board::from_json(&value[0]) {
            Ok(_) => wrapped.to_owned(),
            Err(cause) => format!("{wrapped}; and inside it, {cause}"),
        }),
        (board, _) => board,
    }
}

fn read_placement(value: &Value) -> Result<(Colour, Tile), String> {
    let [colour, tile] = parts(value, "a placement: [colour, [index, degrees]]")?;
    Ok((Colour::from_json(colour)?, Tile::from_json(tile)?))
}

fn parts<'a, const N: usize>(value: &'a Value, wanted: &str) -> Result<&'a [Value; N], String> {
    let parts = value.as_array().and_then(|all| all[..].try_into().ok());
    parts.ok_or_else(|| format!("{} is not {wanted}", show(value)))
}

fn absent(colour: Colour) -> String {
    format!("{colour} moves, but is not on the board")
}
