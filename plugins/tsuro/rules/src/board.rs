//! The board, and what a tile placed on it does.

use super::{Colour, Port, Position, SIZE, Square, Tile};

type Avatars = [Option<Position>; Colour::ALL.len()];

/// Tiles and avatars. Every avatar stands on a tile and faces an empty square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// By [`Square::index`], each at its smallest equivalent rotation.
    tiles: [Option<Tile>; (SIZE * SIZE) as usize],
    avatars: Avatars,
}

/// A first tile, and the port on which its avatar starts. In JSON it is `[tile, port, x, y]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The tile, which must be in the hand.
    pub tile: Tile,
    /// The tile's square, and the avatar's port on it.
    pub position: Position,
}

/// A placement is of the first of these kinds that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Some avatar would travel for ever. The tile is not placed, and the looping avatars fall.
    Loop,
    /// Avatars share a port afterwards, and not just as they did before.
    Collision,
    /// The mover falls.
    Suicide,
    /// The mover stays on the board, with no loop or collision.
    Plain,
}

impl Kind {
    /// Its name in lower case, as an observer's frame has it.
    pub fn name(self) -> &'static str {
        ["loop", "collision", "suicide", "plain"][self as usize]
    }
}

/// What a placement does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// Which kind of placement it is.
    pub kind: Kind,
    /// The square that the mover faced.
    pub square: Square,
    avatars: Avatars,
}

impl Effect {
    /// Where this avatar is afterwards, unless it is off the board.
    pub fn avatar(&self, colour: Colour) -> Option<Position> {
        self.avatars[colour as usize]
    }
}

enum Journey {
    Stops(Position),
    Falls,
    Loops,
}

impl Default for Board {
    fn default() -> Board {
        Board {
            tiles: [None; _],
            avatars: [None; _],
        }
    }
}

impl Board {
    /// The tile on this square, if there is one, at its smallest equivalent rotation.
    pub fn tile(&self, square: Square) -> Option<Tile> {
        self.tiles[square.index()]
    }

    /// The placed tiles, by y and then x.
    pub fn tiles(&self) -> impl Iterator<Item = (Square, Tile)> {
        Square::all().filter_map(|square| Some((square, self.tile(square)?)))
    }

    /// Where this avatar is, unless it is off the board.
    pub fn avatar(&self, colour: Colour) -> Option<Position> {
        self.avatars[colour as usize]
    }

    /// The avatars on the board, in seat order.
    pub fn avatars(&self) -> impl DoubleEndedIterator<Item = (Colour, Position)> {
        let colours = Colour::ALL.into_iter();
        colours.filter_map(|colour| Some((colour, self.avatar(colour)?)))
    }

    /// Whether a first tile may go here: on the rim, with it and its neighbours empty.
    pub fn is_free_start(&self, square: Square) -> bool {
        let is_empty = |square| self.tile(square).is_none();
        square.is_on_rim() && is_empty(square) && square.neighbours().all(is_empty)
    }

    /// The legal starting positions among `squares`, trying `ports` in order on each.
    pub fn starts_among(
        &self,
        squares: impl Iterator<Item = Square>,
        ports: [Port; 8],
    ) -> impl Iterator<Item = Position> {
        squares
            .filter(|&square| self.is_free_start(square))
            .flat_map(move |square| ports.map(|port| Position { square, port }))
            .filter(|position| position.faces().is_some())
    }

    /// Every legal starting position, clockwise from (1,0) and from port `A` to `H`.
    pub fn starts(&self) -> impl Iterator<Item = Position> {
        self.starts_among(Square::clockwise(), Port::ALL)
    }

    /// Places a first tile with its avatar, or says which rule forbids that.
    ///
    /// # Errors
    /// The avatar is already on the board, the square is not a free one on the rim, or the port
    /// faces off the board.
    pub fn start(&mut self, colour: Colour, start: Start) -> Result<(), String> {
        let Position { square, port } = start.position;
        if self.avatar(colour).is_some() {
            Err(format!("{colour} is already on the board"))
        } else if !square.is_on_rim() {
            Err(format!("{square} is not on the rim"))
        } else if self.tile(square).is_some() {
            Err(format!("{square} already has a tile"))
        } else if let Some(taken) = square.neighbours().find(|&next| self.tile(next).is_some()) {
            Err(format!("{square} is beside the tile on {taken}"))
        } else if start.position.faces().is_none() {
            Err(format!("port {port} of {square} faces off the board"))
        } else {
            self.tiles[square.index()] = Some(start.tile.canonical());
            self.avatars[colour as usize] = Some(start.position);
            Ok(())
        }
    }

    /// What `tile` would do on the square that `mover` faces, legal or not. `None` if `mover` is
    /// not on the board.
    pub fn preview(&self, mover: Colour, tile: Tile) -> Option<Effect> {
        let square = self.avatar(mover)?.faces()?;
        let mut moved = self.avatars;
        let mut not_looping = self.avatars;
        for (colour, from) in self.avatars() {
            if from.faces() == Some(square) {
                match self.follow(from, square, tile) {
                    Journey::Stops(end) => moved[colour as usize] = Some(end),
                    Journey::Falls => moved[colour as usize] = None,
                    Journey::Loops => not_looping[colour as usize] = None,
                }
            }
        }
        let (kind, avatars) = if not_looping != self.avatars {
            (Kind::Loop, not_looping)
        } else if collides(&self.avatars, &moved) {
            (Kind::Collision, moved)
        } else if moved[mover as usize].is_none() {
            (Kind::Suicide, moved)
        } else {
            (Kind::Plain, moved)
        };
        Some(Effect {
            kind,
            square,
            avatars,
        })
    }

    /// Does what [`Board::preview`] describes.
    pub fn place(&mut self, mover: Colour, tile: Tile) -> Option<Effect> {
        let effect = self.preview(mover, tile)?;
        if effect.kind != Kind::Loop {
            self.tiles[effect.square.index()] = Some(tile.canonical());
        }
        self.avatars = effect.avatars;
        Some(effect)
    }

    /// Takes an avatar off the board, and says where it was.
    pub fn remove(&mut self, colour: Colour) -> Option<Position> {
        self.avatars[colour as usize].take()
    }

    /// Where the path from `from` leaves the next tile, if there is one.
    pub fn step(&self, from: Position) -> Option<Position> {
        let square = from.faces()?;
        let port = self.tile(square)?.exit(from.port.opposite());
        Some(Position { square, port })
    }

    /// Follows a path as if `new_tile` lay on `new_square`.
    fn follow(&self, from: Position, new_square: Square, new_tile: Tile) -> Journey {
        let mut at = from;
        while let Some(square) = at.faces() {
            let tile = match self.tile(square) {
                Some(tile) => tile,
                None if square == new_square => new_tile,
                None => return Journey::Stops(at),
            };
            let port = tile.exit(at.port.opposite());
            at = Position { square, port };
            // Paths never merge, so one that goes on for ever comes back to where it began.
            if at == from {
                return Journey::Loops;
            }
        }
        Journey::Falls
    }
}

fn collides(before: &Avatars, after: &Avatars) -> bool {
    let shared = sharing(after);
    shared.iter().any(Option::is_some) && shared != sharing(before)
}

/// Only those avatars that share a port with another.
fn sharing(avatars: &Avatars) -> Avatars {
    let is_shared = |at: &Position| avatars.iter().filter(|other| **other == Some(*at)).count() > 1;
    avatars.map(|avatar| avatar.filter(is_shared))
}

/// A board that is being read, and may not yet be valid.
#[derive(Default)]
pub(super) struct Draft(Board);

impl Draft {
    pub fn add_tile(&mut self, square: Square, tile: Tile) -> Result<(), String> {
        let tile = tile.canonical();
        match self.0.tiles[square.index()].replace(tile) {
            Some(other) if other != tile => Err(format!(
                "{square} has two different tiles, {other} and {tile}"
            )),
            _ => Ok(()),
        }
    }

    /// The avatar's own tile must be added too.
    pub fn add_avatar(&mut self, colour: Colour, position: Position) -> Result<(), String> {
        match self.0.avatars[colour as usize].replace(position) {
            Some(_) => Err(format!("{colour} is on the board twice")),
            None => Ok(()),
        }
    }

    pub fn finish(self) -> Result<Board, String> {
        for (colour, position) in self.0.avatars() {
            let faced = match position.faces() {
                Some(square) if self.0.tile(square).is_none() => continue,
                Some(square) => format!("the tile on {square}"),
                None => "the board's edge".to_owned(),
            };
            let Position { square, port } = position;
            return Err(format!(
                "{colour}, on port {port} of {square}, faces {faced} and not an empty square"
            ));
        }
        Ok(self.0)
    }
}
