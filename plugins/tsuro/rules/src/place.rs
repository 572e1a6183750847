//! Where things are: squares, ports, and the colours of the avatars that stand on them.

use std::fmt;

/// The board's width and height.
pub const SIZE: u8 = 10;

/// An avatar's colour. Seats get them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    /// The first seat's colour.
    White,
    /// The second seat's colour.
    Black,
    /// The third seat's colour.
    Red,
    /// The fourth seat's colour.
    Green,
    /// The fifth seat's colour.
    Blue,
}

impl Colour {
    /// Every colour, in seat order.
    pub const ALL: [Colour; 5] = [Self::White, Self::Black, Self::Red, Self::Green, Self::Blue];

    /// Its name in JSON, such as `red`.
    pub fn name(self) -> &'static str {
        ["white", "black", "red", "green", "blue"][self as usize]
    }

    /// The colour of this name, if there is one.
    pub fn from_name(name: &str) -> Option<Colour> {
        Colour::ALL.into_iter().find(|colour| colour.name() == name)
    }
}

/// Clockwise from the left of a tile's north side: north `A B`, east `C D`, south `E F`, west `G
/// H`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    /// The western port of the north side.
    A,
    /// The eastern port of the north side.
    B,
    /// The northern port of the east side.
    C,
    /// The southern port of the east side.
    D,
    /// The eastern port of the south side.
    E,
    /// The western port of the south side.
    F,
    /// The southern port of the west side.
    G,
    /// The northern port of the west side.
    H,
}

impl Port {
    /// Every port, from `A` to `H`.
    pub const ALL: [Port; 8] = {
        use Port::*;
        [A, B, C, D, E, F, G, H]
    };

    /// Its letter.
    pub fn name(self) -> &'static str {
        ["A", "B", "C", "D", "E", "F", "G", "H"][self as usize]
    }

    /// The port with this letter, if there is one.
    pub fn from_name(name: &str) -> Option<Port> {
        Port::ALL.into_iter().find(|port| port.name() == name)
    }

    /// The port that this one meets on the neighbouring square.
    pub fn opposite(self) -> Port {
        use Port::*;
        [F, E, H, G, B, A, D, C][self as usize]
    }
}

/// A square of the board. `(0,0)` is top left; x grows east and y south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    y: u8,
    x: u8,
}

impl Square {
    /// The square at these coordinates, unless they are off the board.
    pub const fn new(x: u8, y: u8) -> Option<Square> {
        if x < SIZE && y < SIZE {
            Some(Square { y, x })
        } else {
            None
        }
    }

    /// Its column, from 0 in the west.
    pub fn x(self) -> u8 {
        self.x
    }

    /// Its row, from 0 in the north.
    pub fn y(self) -> u8 {
        self.y
    }

    /// Every square, by y and then x.
    pub fn all() -> impl Iterator<Item = Square> + Clone {
        (0..SIZE).flat_map(|y| (0..SIZE).map(move |x| Square { y, x }))
    }

    /// The rim, clockwise: (1,0), (2,0), … ending at (0,0).
    pub fn clockwise() -> impl Iterator<Item = Square> + Clone {
        const LAST: u8 = SIZE - 1;
        let north = (1..=LAST).map(|x| Square { x, y: 0 });
        let east = (1..=LAST).map(|y| Square { x: LAST, y });
        let south = (0..LAST).rev().map(|x| Square { x, y: LAST });
        let west = (0..LAST).rev().map(|y| Square { x: 0, y });
        north.chain(east).chain(south).chain(west)
    }

    /// The rim, counter-clockwise: (0,1), (0,2), … ending at (0,0).
    pub fn counter_clockwise() -> impl Iterator<Item = Square> + Clone {
        Square::clockwise().map(|Square { x, y }| Square { x: y, y: x })
    }

    /// Whether it touches the board's edge.
    pub fn is_on_rim(self) -> bool {
        [self.x, self.y].iter().any(|&n| n == 0 || n == SIZE - 1)
    }

    /// The square on the other side of `port`, unless that is the board's edge.
    pub fn beyond(self, port: Port) -> Option<Square> {
        let (east, south) = [(0, -1), (1, 0), (0, 1), (-1, 0)][port as usize / 2];
        let Square { x, y } = self;
        Square::new(x.wrapping_add_signed(east), y.wrapping_add_signed(south))
    }

    /// The squares that share a side with this one.
    pub fn neighbours(self) -> impl Iterator<Item = Square> {
        let sides = [Port::A, Port::C, Port::E, Port::G];
        sides.into_iter().filter_map(move |port| self.beyond(port))
    }

    /// The square's place in [`Square::all`], from 0 to 99.
    pub fn index(self) -> usize {
        usize::from(self.y * SIZE + self.x)
    }
}

/// A port of a square: where an avatar stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The square whose tile the avatar stands on.
    pub square: Square,
    /// The port of that square.
    pub port: Port,
}

impl Position {
    /// The square beyond the port, unless that is the board's edge.
    pub fn faces(self) -> Option<Square> {
        self.square.beyond(self.port)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}
