//! Expectimax over the hands to come, deepened until a budget of nodes is spent.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use xadmin_sdk::tsuro::{Board, Colour, Kind, Square, Tile, TileIndex, Turn};

use crate::best;
use crate::junction::Junction;
use crate::space::Space;

/// Deals weighed for one move.
const NODES: u32 = 100;
const MAX_DEPTH: u32 = 12;
/// A rival's moves are searched when it faces a square at most this many steps from ours.
const NEAR: u8 = 1;
/// What being on the board at all is worth, in squares of room.
const ALIVE: f32 = 10.0;

const TILES: usize = TileIndex::ALL.len();

/// Each tile at each rotation that differs.
static SHAPES: LazyLock<Vec<Tile>> = LazyLock::new(|| {
    let tiles = TileIndex::ALL.into_iter().flat_map(TileIndex::rotations);
    tiles.filter(|&tile| tile == tile.canonical()).collect()
});

/// `None` when the hand has no legal move.
pub fn best_move(turn: &Turn) -> Option<Tile> {
    let moves = BTreeSet::from_iter(turn.legal_moves().map(Tile::canonical));
    let me = turn.colour();
    let rivals = turn.board().avatars().count() - 1;
    let mut search = Search {
        me,
        rivals: rivals.max(1) as f32,
        nodes_left: NODES,
    };
    let mut choice = None;
    for depth in 0..MAX_DEPTH {
        let deeper = best(moves.iter().copied(), |tile| {
            let board = turn.after(tile);
            search.value(&board, Space::of(&board), me, depth)
        });
        // A search that was cut short has judged the moves unequally.
        if search.nodes_left == 0 {
            break;
        }
        choice = deeper;
    }
    choice
}

struct Search {
    me: Colour,
    rivals: f32,
    nodes_left: u32,
}

/// How much a mover likes a tile: first whether the rules let it choose that, then its value.
type Appeal = (bool, f32);

impl Search {
    /// Our expected share of rivals outlasted, from 0 to 1, when `moved` has just moved.
    fn value(&mut self, board: &Board, space: Space, moved: Colour, depth: u32) -> f32 {
        let Some((mover, square)) = self.next_mover(board, moved) else {
            return 0.0;
        };
        if depth == 0 || self.nodes_left == 0 {
            return self.judge(board, space);
        }
        self.nodes_left -= 1;

        // Rivals are taken to do their worst to us.
        let sign = if mover == self.me { 1.0 } else { -1.0 };
        let junction = Junction::new(board, square);
        // Of the tiles that move the avatars alike, the first stands for all.
        let mut routes: Vec<(u32, Appeal)> = Vec::with_capacity(8);
        let mut appeals: [Appeal; TILES] = [(false, f32::MIN); TILES];
        for &tile in SHAPES.iter() {
            let route = junction.route(tile);
            let known = routes.iter().find(|(other, _)| *other == route).copied();
            let (_, appeal) = known.unwrap_or_else(|| {
                let mut after = *board;
                let kind = after.place(mover, tile).map(|effect| effect.kind);
                let space = if kind == Some(Kind::Loop) {
                    space
                } else {
                    space.without(square)
                };
                let is_free = matches!(kind, Some(Kind::Plain | Kind::Collision));
                let appeal = (is_free, sign * self.value(&after, space, mover, depth - 1));
                routes.push((route, appeal));
                (route, appeal)
            });
            let of_best_rotation = &mut appeals[usize::from(tile.index.number())];
            if appeal > *of_best_rotation {
                *of_best_rotation = appeal;
            }
        }
        sign * better_of_two(appeals)
    }

    /// The next to move, of us and the rivals near us, and where. `None` if we have fallen.
    fn next_mover(&self, board: &Board, moved: Colour) -> Option<(Colour, Square)> {
        let faced = |colour| board.avatar(colour)?.faces();
        let ours = faced(self.me)?;
        let is_near = |at: &Square| at.x().abs_diff(ours.x()) + at.y().abs_diff(ours.y()) <= NEAR;
        let mut order = Colour::ALL.into_iter().cycle().skip(moved as usize + 1);
        order.find_map(|colour| Some((colour, faced(colour).filter(is_near)?)))
    }

    /// Guesses that each rival outlasts us in proportion to its room.
    fn judge(&self, board: &Board, space: Space) -> f32 {
        let strength = |position| ALIVE + space.room(position);
        let ours = board.avatar(self.me).map_or(0.0, strength);
        let rivals = board.avatars().filter(|(colour, _)| *colour != self.me);
        let outlasts = |theirs: f32| theirs / (ours + theirs);
        1.0 - rivals.map(|(_, at)| outlasts(strength(at))).sum::<f32>() / self.rivals
    }
}

/// The expected value of the more appealing of two tiles drawn at random.
fn better_of_two(mut appeals: [Appeal; TILES]) -> f32 {
    appeals.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // The tile with n below it is the better one in 2n + 1 of all hands.
    let weighted = appeals
        .iter()
        .enumerate()
        .map(|(n, (_, value))| (2 * n + 1) as f32 * value);
    weighted.sum::<f32>() / (TILES * TILES) as f32
}
