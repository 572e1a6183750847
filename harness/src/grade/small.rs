//! The course's smaller harnesses: `tiles`, `rules` and `board`.

use std::io::{self, BufRead, Cursor, Read};

use serde::Deserialize;
use serde_json::{Value, json};
use xadmin_rules::tsuro::{Board, Colour, Kind, Port, Rotation, Tile, TileIndex, Turn};

use crate::error::Error;
use crate::text;

/// Reads a stream, and passes on each answer as soon as it has it.
pub type Small = fn(Stream, &mut dyn FnMut(Value)) -> Result<(), Refusal>;

/// What is wrong with an input, and on which line the value at fault begins.
#[derive(Debug)]
pub struct Refusal {
    line: usize,
    cause: String,
}

impl Refusal {
    pub fn in_file(self, origin: &str) -> Error {
        Error::input(format!("{origin}:{}: {}", self.line, self.cause))
    }
}

/// JSON values, each read only when it is asked for.
pub struct Stream<'a> {
    source: Box<dyn BufRead + 'a>,
    line: usize,
    bytes: u64,
}

impl<'a> Stream<'a> {
    pub fn new(mut source: impl BufRead + 'a) -> Result<Stream<'a>, Refusal> {
        let source: Box<dyn BufRead> = match source.fill_buf() {
            // A byte-order mark or UTF-16: a saved file, which may as well be read whole.
            Ok([0 | 0x80.., ..] | [_, 0, ..]) => {
                let bytes = text::read_bytes(source, "the input").map_err(|it| at(1, it))?;
                let text = text::decode(&bytes).map_err(|(line, cause)| at(line, cause))?;
                Box::new(Cursor::new(text))
            }
            _ => Box::new(source),
        };
        Ok(Stream {
            source,
            line: 1,
            bytes: 0,
        })
    }

    /// What `interpret` makes of the next value, if there is one.
    fn next<T>(
        &mut self,
        interpret: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, Refusal> {
        if !self.has_more().map_err(|cause| at(self.line, cause))? {
            return Ok(None);
        }
        let line = self.line;
        match Value::deserialize(&mut serde_json::Deserializer::from_reader(self)) {
            Ok(value) => interpret(&value).map(Some).map_err(|cause| at(line, cause)),
            Err(error) if error.is_io() => Err(at(line, io::Error::from(error))),
            Err(error) => Err(at(
                line + error.line().saturating_sub(1),
                format!("this is not JSON: {}", text::json_cause(&error)),
            )),
        }
    }

    fn has_more(&mut self) -> io::Result<bool> {
        while let Some(byte) = self.source.fill_buf()?.first() {
            if !b" \t\r\n".contains(byte) {
                return Ok(true);
            }
            self.read_exact(&mut [0])?;
        }
        Ok(false)
    }

    fn board(&mut self) -> Result<Board, Refusal> {
        let board = self.next(read_board)?;
        board.ok_or_else(|| at(1, "the input is empty; it must start with a board"))
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.line += text::line_after(&buffer[..count]) - 1;
        self.bytes += count as u64;
        if self.bytes > text::MAX_INPUT_BYTES {
            return Err(io::Error::other("the input is over the limit of 16 MB"));
        }
        Ok(count)
    }
}

fn at(line: usize, cause: impl ToString) -> Refusal {
    let cause = cause.to_string();
    Refusal { line, cause }
}

pub fn tiles(mut input: Stream, answer: &mut dyn FnMut(Value)) -> Result<(), Refusal> {
    let follow = |query: &Value| {
        let [index, degrees, port] = parts(query, "[index, degrees, port]")?;
        let tile = TileIndex::from_json(index)?.rotated(Rotation::from_json(degrees)?);
        let port = Port::from_json(port)?;
        let exit = tile.exit(port);
        Ok(json!([
            "if ",
            port,
            " is the entrance, ",
            exit,
            " is the exit."
        ]))
    };
    while let Some(sentence) = input.next(follow)? {
        answer(sentence);
    }
    Ok(())
}

pub fn rules(mut input: Stream, answer: &mut dyn FnMut(Value)) -> Result<(), Refusal> {
    let board = input.board()?;
    let is_legal = |turn: &Value| {
        let [placement, first, second] = parts(turn, "a turn: [[colour, tile], index, index]")?;
        let (colour, tile) = read_placement(placement)?;
        let hand = [TileIndex::from_json(first)?, TileIndex::from_json(second)?];
        let turn = Turn::new(&board, colour, hand).ok_or_else(|| absent(colour))?;
        Ok(turn.is_legal(tile))
    };
    while let Some(legal) = input.next(is_legal)? {
        answer(json!(if legal { "legal" } else { "cheating" }));
    }
    Ok(())
}

pub fn board(mut input: Stream, answer: &mut dyn FnMut(Value)) -> Result<(), Refusal> {
    let mut board = input.board()?;
    let mut red = board.entry(Colour::Red).ok_or("red never played");
    while red.is_ok() {
        let place = |placement: &Value| {
            let (colour, tile) = read_placement(placement)?;
            board.place(colour, tile).ok_or_else(|| absent(colour))
        };
        red = match input.next(place)?.map(|effect| effect.kind) {
            None => break,
            Some(Kind::Loop) => Err("infinite"),
            Some(Kind::Collision) => Err("collision"),
            Some(Kind::Suicide | Kind::Plain) => board.entry(Colour::Red).ok_or("red died"),
        };
    }
    answer(red.unwrap_or_else(Value::from));
    Ok(())
}

/// Sees through a common mistake, which would otherwise be blamed on the first entry.
fn read_board(value: &Value) -> Result<Board, String> {
    let wrapped = "the whole input is wrapped in an extra array \
                   (write the board and the moves one after another)";
    let holds_a_board = value[0] == json!([]) || value[0][0][0].is_array();
    match (Board::from_json(value), holds_a_board) {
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
    parts.ok_or_else(|| format!("{} is not {wanted}", text::clip(&value.to_string(), 80)))
}

fn absent(colour: Colour) -> String {
    format!("{colour} moves, but is not on the board")
}
