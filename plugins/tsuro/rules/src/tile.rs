//! The 35 tiles and their rotations.

use std::fmt;

use super::Port;

const COUNT: usize = 35;

/// The four paths of each unrotated tile, in the course's numbering.
#[rustfmt::skip]
const PATHS: [&str; COUNT] = [
    "AE BF CH DG", "AE BF CG DH", "AF BE CH DG", "AE BD CG FH", "AH BC DE FG",
    "AE BC DH FG", "AE BC DG FH", "AD BG CF EH", "AD BF CG EH", "AD BE CH FG",
    "AD BE CG FH", "AD BC EH FG", "AC BH DF EG", "AC BH DE FG", "AC BG DF EH",
    "AC BG DE FH", "AC BF DH EG", "AC BF DG EH", "AC BE DH FG", "AC BE DG FH",
    "AC BD EH FG", "AC BD EG FH", "AB CH DG EF", "AB CH DF EG", "AB CH DE FG",
    "AB CG DH EF", "AB CG DF EH", "AB CG DE FH", "AB CF DH EG", "AB CF DG EH",
    "AB CE DH FG", "AB CE DG FH", "AB CD EH FG", "AB CD EG FH", "AB CD EF GH",
];

/// By tile, rotation and entrance.
static EXITS: [[[Port; 8]; 4]; COUNT] = {
    let mut exits = [[[Port::A; 8]; 4]; COUNT];
    let mut n = 0;
    while n < COUNT * 16 {
        let tile = n / 16;
        let turns = n / 4 % 4;
        let path = n % 4;
        let letters = PATHS[tile].as_bytes();
        let one = ((letters[3 * path] - b'A') as usize + 2 * turns) % 8;
        let other = ((letters[3 * path + 1] - b'A') as usize + 2 * turns) % 8;
        exits[tile][turns][one] = Port::ALL[other];
        exits[tile][turns][other] = Port::ALL[one];
        n += 1;
    }
    exits
};

/// Which of the 35 tiles: what a hand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileIndex(u8);

impl TileIndex {
    /// Every tile, in order.
    pub const ALL: [TileIndex; COUNT] = {
        let mut all = [TileIndex(0); COUNT];
        let mut n = 0;
        while n < COUNT {
            all[n] = TileIndex(n as u8);
            n += 1;
        }
        all
    };

    /// The tile with this number, if it is from 0 to 34.
    pub fn new(number: u8) -> Option<TileIndex> {
        (usize::from(number) < COUNT).then_some(TileIndex(number))
    }

    /// Its number, from 0 to 34.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The tile at this rotation.
    pub fn rotated(self, rotation: Rotation) -> Tile {
        Tile {
            index: self,
            rotation,
        }
    }

    /// The tile at 0°.
    pub fn unrotated(self) -> Tile {
        self.rotated(Rotation::R0)
    }

    /// The tile at 0°, 90°, 180° and 270°.
    pub fn rotations(self) -> [Tile; 4] {
        Rotation::ALL.map(|rotation| self.rotated(rotation))
    }
}

/// A clockwise turn, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rotation {
    /// The tile is not turned.
    R0,
    /// The tile is given a quarter turn.
    R90,
    /// The tile is given a half turn.
    R180,
    /// The tile is given three quarter turns.
    R270,
}

impl Rotation {
    /// Every rotation, smallest first.
    pub const ALL: [Rotation; 4] = [Self::R0, Self::R90, Self::R180, Self::R270];

    /// Its angle: 0, 90, 180 or 270.
    pub fn degrees(self) -> u16 {
        90 * self as u16
    }

    /// The rotation by this angle, if it is one of the four.
    pub fn from_degrees(degrees: u16) -> Option<Rotation> {
        let rotation = Rotation::ALL.get(usize::from(degrees / 90))?;
        (rotation.degrees() == degrees).then_some(*rotation)
    }
}

/// A tile at a rotation: what is played. In JSON it is `[index, degrees]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    /// Which tile it is.
    pub index: TileIndex,
    /// How far it is turned.
    pub rotation: Rotation,
}

impl Tile {
    /// The other end of the path that begins at `entrance`.
    pub fn exit(self, entrance: Port) -> Port {
        self.exits()[entrance as usize]
    }

    /// The four paths, each from its earlier letter.
    pub fn paths(self) -> impl Iterator<Item = (Port, Port)> {
        let ends = Port::ALL.into_iter().zip(*self.exits());
        ends.filter(|(from, to)| from < to)
    }

    /// The smallest rotation that has the same paths.
    pub fn canonical(self) -> Tile {
        let mut rotations = Rotation::ALL.into_iter().map(|r| self.index.rotated(r));
        rotations
            .find(|tile| tile.exits() == self.exits())
            .unwrap_or(self)
    }

    fn exits(self) -> &'static [Port; 8] {
        &EXITS[usize::from(self.index.0)][self.rotation as usize]
    }
}

impl fmt::Display for TileIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{},{}]", self.index, self.rotation.degrees())
    }
}
