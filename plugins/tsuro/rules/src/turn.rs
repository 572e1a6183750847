//! Which placements a hand allows.

use super::{Board, Colour, Effect, Kind, Square, Tile, TileIndex};
use xadmin_game::words::list;

/// A player's choice: its avatar is on the board, and it holds two tiles.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    board: &'a Board,
    colour: Colour,
    hand: [TileIndex; 2],
    square: Square,
}

impl<'a> Turn<'a> {
    /// The turn of `colour`, unless it is not on the board.
    pub fn new(board: &'a Board, colour: Colour, hand: [TileIndex; 2]) -> Option<Turn<'a>> {
        let square = board.avatar(colour)?.faces()?;
        Some(Turn {
            board,
            colour,
            hand,
            square,
        })
    }

    /// The board before the move.
    pub fn board(&self) -> &'a Board {
        self.board
    }

    /// The mover's colour.
    pub fn colour(&self) -> Colour {
        self.colour
    }

    /// The two tiles to choose from.
    pub fn hand(&self) -> [TileIndex; 2] {
        self.hand
    }

    /// The square on which the tile will go.
    pub fn square(&self) -> Square {
        self.square
    }

    /// All eight options: the first tile at 0°, 90°, 180° and 270°, then the second.
    pub fn options(&self) -> impl Iterator<Item = Tile> + use<> {
        self.hand.into_iter().flat_map(TileIndex::rotations)
    }

    /// The legal [`options`](Turn::options), in the same order. There may be none.
    pub fn legal_moves(&self) -> impl Iterator<Item = Tile> + use<'a> {
        let turn = *self;
        self.options().filter(move |&tile| turn.is_legal(tile))
    }

    /// Whether `tile` may be played. It must be in the hand, and a loop or a suicide is legal only
    /// when all eight options are of that kind.
    pub fn is_legal(&self, tile: Tile) -> bool {
        self.hand.contains(&tile.index)
            && match self.effect(tile).kind {
                Kind::Plain | Kind::Collision => true,
                forced => self
                    .options()
                    .all(|other| self.effect(other).kind == forced),
            }
    }

    /// What `tile` would do, legal or not.
    pub fn effect(&self, tile: Tile) -> Effect {
        let effect = self.board.preview(self.colour, tile);
        effect.expect("`new` found the mover on the board")
    }

    /// The board as `tile` would leave it.
    pub fn after(&self, tile: Tile) -> Board {
        let mut board = *self.board;
        board.place(self.colour, tile);
        board
    }

    /// The rule that an illegal `tile` breaks, and the moves that were legal.
    pub(super) fn objection(&self, tile: Tile) -> String {
        let Turn { colour, square, .. } = self;
        let effect = self.effect(tile);
        let rule = if !self.hand.contains(&tile.index) {
            not_in_hand(tile, &self.hand)
        } else if effect.kind == Kind::Loop {
            let colours = self.board.avatars().map(|(colour, _)| colour);
            let looping = list(colours.filter(|&c| effect.avatar(c).is_none()), "and");
            format!(
                "{tile} on {square} sends {looping} round a loop, \
                 which is legal only when all 8 options are loops"
            )
        } else {
            format!(
                "{tile} on {square} takes {colour} off the board, \
                 and suicide is legal only when all 8 options are suicides"
            )
        };
        let legal = self.distinct_legal_moves();
        if legal.is_empty() {
            format!(
                "{rule}; this hand had no legal move, as its options mix only loops and suicides"
            )
        } else {
            format!("{rule}; legal moves: {}", list(legal, "and"))
        }
    }

    /// Returns the legal moves without repeats. A shuffled deck can deal one tile twice in a hand.
    pub(super) fn distinct_legal_moves(&self) -> Vec<Tile> {
        let mut legal: Vec<Tile> = self.legal_moves().collect();
        if self.hand[0] == self.hand[1] {
            legal.truncate(legal.len() / 2);
        }
        legal
    }
}

pub(super) fn not_in_hand(tile: Tile, hand: &[TileIndex]) -> String {
    format!(
        "tile {} is not in the hand ({})",
        tile.index,
        list(hand, "and")
    )
}
