//! The `take-turn` call. It is nearly all of a tournament's traffic, and is read by hand because
//! a JSON parser would nearly double the time of a call.

use serde::Serialize;

use super::board::Draft;
use super::{Board, Colour, Port, Position, Rotation, Square, Tile, TileIndex};
use xadmin_game::Call;

const OPENING: &str = r#"["take-turn",[["#;

#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    Plain(Tile, u8, u8),
    Occupied(Tile, Colour, Port, u8, u8),
}

/// The call that asks for a move: squares by y then x, avatars on one square in seat order.
pub fn write_turn(board: &Board, hand: [TileIndex; 2]) -> Call {
    let mut entries = Vec::new();
    let avatars: Vec<_> = board.avatars().collect();
    for (square, tile) in board.tiles() {
        let x = square.x();
        let y = square.y();
        let before = entries.len();
        let here = avatars.iter().filter(|(_, at)| at.square == square);
        entries.extend(here.map(|&(colour, at)| Entry::Occupied(tile, colour, at.port, x, y)));
        if entries.len() == before {
            entries.push(Entry::Plain(tile, x, y));
        }
    }
    Call::new("take-turn", (entries, hand[0], hand[1]))
}

/// Reads what [`write_turn`] writes. Any other text, even the same call with spaces, gives `None`
/// and is for a JSON parser and [`Board::from_json`].
pub fn read_turn(call: &str) -> Option<(Board, [TileIndex; 2])> {
    let mut text = Reader(call.strip_prefix(OPENING)?.as_bytes());
    let mut draft = Draft::default();
    text.entry(&mut draft)?;
    while text.skip(b",").is_some() {
        text.entry(&mut draft)?;
    }
    text.skip(b"],")?;
    let first = text.index()?;
    text.skip(b",")?;
    let second = text.index()?;
    (text.0 == b"]]").then_some((draft.finish().ok()?, [first, second]))
}

/// The text that is left to read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn skip<const N: usize>(&mut self, expected: &[u8; N]) -> Option<()> {
        self.0 = self.0.strip_prefix(expected)?;
        Some(())
    }

    fn index(&mut self) -> Option<TileIndex> {
        let (number, rest) = match self.0 {
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', rest @ ..] => {
                (10 * (tens - b'0') + (ones - b'0'), rest)
            }
            [ones @ b'0'..=b'9', rest @ ..] => (ones - b'0', rest),
            _ => return None,
        };
        self.0 = rest;
        TileIndex::new(number)
    }

    fn tile(&mut self) -> Option<Tile> {
        self.skip(b"[[")?;
        let index = self.index()?;
        let rotation = self
            .skip(b",0],")
            .map(|()| Rotation::R0)
            .or_else(|| self.skip(b",90],").map(|()| Rotation::R90))
            .or_else(|| self.skip(b",180],").map(|()| Rotation::R180))
            .or_else(|| self.skip(b",270],").map(|()| Rotation::R270))?;
        Some(index.rotated(rotation))
    }

    /// A string and the comma after it, whose text is the `name` of one of `all`.
    fn named<T: Copy>(&mut self, all: &[T], name: fn(T) -> &'static str) -> Option<T> {
        self.skip(b"\"")?;
        let (word, rest) = self.0.split_at(self.0.iter().position(|&b| b == b'"')?);
        self.0 = rest;
        self.skip(b"\",")?;
        all.iter()
            .copied()
            .find(|&one| name(one).as_bytes() == word)
    }

    fn square(&mut self) -> Option<Square> {
        let [x, b',', y, b']', rest @ ..] = self.0 else {
            return None;
        };
        self.0 = rest;
        Square::new(x.wrapping_sub(b'0'), y.wrapping_sub(b'0'))
    }

    fn entry(&mut self, draft: &mut Draft) -> Option<()> {
        let tile = self.tile()?;
        if self.0.first() != Some(&b'"') {
            return draft.add_tile(self.square()?, tile).ok();
        }
        let colour = self.named(&Colour::ALL, Colour::name)?;
        let port = self.named(&Port::ALL, Port::name)?;
        let square = self.square()?;
        draft.add_tile(square, tile).ok()?;
        draft.add_avatar(colour, Position { square, port }).ok()
    }
}
