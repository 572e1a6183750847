//! The pieces as JSON. Every error names the value at fault.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::board::Draft;
use super::{Board, Colour, Port, Position, Rotation, Square, Start, Tile, TileIndex};
use xadmin_game::words::show;

fn expect<T>(parsed: Option<T>, value: &Value, wanted: &str) -> Result<T, String> {
    parsed.ok_or_else(|| format!("{} is not {wanted}", show(value)))
}

fn integer<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    value.as_u64()?.try_into().ok()
}

fn items<'a, const N: usize>(value: &'a Value, wanted: &str) -> Result<&'a [Value; N], String> {
    let items = value.as_array().and_then(|all| all[..].try_into().ok());
    expect(items, value, wanted)
}

impl Colour {
    /// Reads a colour's name.
    ///
    /// # Errors
    /// The value is not one of the five names.
    pub fn from_json(value: &Value) -> Result<Colour, String> {
        let colour = value.as_str().and_then(Colour::from_name);
        expect(colour, value, "a colour (white, black, red, green or blue)")
    }
}

impl Port {
    /// Reads a port's letter.
    ///
    /// # Errors
    /// The value is not a string from `"A"` to `"H"`.
    pub fn from_json(value: &Value) -> Result<Port, String> {
        let port = value.as_str().and_then(Port::from_name);
        expect(port, value, r#"a port ("A" to "H")"#)
    }
}

impl TileIndex {
    /// Reads a tile's number.
    ///
    /// # Errors
    /// The value is not an integer from 0 to 34.
    pub fn from_json(value: &Value) -> Result<TileIndex, String> {
        let index = integer(value).and_then(TileIndex::new);
        expect(index, value, "a tile index (an integer from 0 to 34)")
    }
}

impl Rotation {
    /// Reads a number of degrees.
    ///
    /// # Errors
    /// The value is not the integer 0, 90, 180 or 270.
    pub fn from_json(value: &Value) -> Result<Rotation, String> {
        let rotation = integer(value).and_then(Rotation::from_degrees);
        expect(
            rotation,
            value,
            "a rotation (the integer 0, 90, 180 or 270)",
        )
    }
}

impl Tile {
    /// Reads `[index, degrees]`.
    ///
    /// # Errors
    /// The value has another shape, or a part is out of range.
    pub fn from_json(value: &Value) -> Result<Tile, String> {
        let [index, degrees] = items(value, "a tile: [index, degrees]")?;
        Ok(TileIndex::from_json(index)?.rotated(Rotation::from_json(degrees)?))
    }
}

impl Square {
    /// Reads a square's coordinates.
    ///
    /// # Errors
    /// Either is not an integer from 0 to 9.
    pub fn from_json(x: &Value, y: &Value) -> Result<Square, String> {
        let square = || Square::new(integer(x)?, integer(y)?);
        square().ok_or_else(|| {
            let x = show(x);
            let y = show(y);
            format!("({x},{y}) is not a square (x and y are integers from 0 to 9)")
        })
    }
}

impl Start {
    /// Reads `[[index, degrees], port, x, y]`.
    ///
    /// # Errors
    /// The value has another shape, or a part is out of range.
    pub fn from_json(value: &Value) -> Result<Start, String> {
        let [tile, port, x, y] = items(value, "a first placement: [[index, degrees], port, x, y]")?;
        let tile = Tile::from_json(tile)?;
        let port = Port::from_json(port)?;
        let square = Square::from_json(x, y)?;
        let position = Position { square, port };
        Ok(Start { tile, position })
    }
}

impl Board {
    /// Reads an array of `[tile, x, y]` and `[tile, colour, port, x, y]`, in any order.
    ///
    /// # Errors
    /// An entry is malformed or contradicts another, or an avatar does not face an empty square.
    pub fn from_json(value: &Value) -> Result<Board, String> {
        let mut draft = Draft::default();
        for entry in expect(value.as_array(), value, "a board: an array of entries")? {
            add_entry(&mut draft, entry)
                .map_err(|cause| format!("board entry {}: {cause}", show(entry)))?;
        }
        draft.finish()
    }

    /// `[tile, colour, port, x, y]`, if this avatar is on the board.
    pub fn entry(&self, colour: Colour) -> Option<Value> {
        let Position { square, port } = self.avatar(colour)?;
        Some(json!([
            self.tile(square)?,
            colour,
            port,
            square.x(),
            square.y()
        ]))
    }
}

fn add_entry(draft: &mut Draft, entry: &Value) -> Result<(), String> {
    match entry.as_array().map(Vec::as_slice) {
        Some([tile, x, y]) => draft.add_tile(Square::from_json(x, y)?, Tile::from_json(tile)?),
        Some([tile, colour, port, x, y]) => {
            let square = Square::from_json(x, y)?;
            let port = Port::from_json(port)?;
            draft.add_tile(square, Tile::from_json(tile)?)?;
            draft.add_avatar(Colour::from_json(colour)?, Position { square, port })
        }
        _ => Err("it is neither [tile, x, y] nor [tile, colour, port, x, y]".to_owned()),
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

impl Serialize for Port {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

impl Serialize for TileIndex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(serializer)
    }
}

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.index, self.rotation.degrees()).serialize(serializer)
    }
}

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Position { square, port } = self.position;
        (self.tile, port, square.x(), square.y()).serialize(serializer)
    }
}
