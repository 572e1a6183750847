//! Tells quickly which tiles would send the avatars the same way from one square.

use xadmin_sdk::tsuro::{Board, Port, Position, Square, Tile};

/// An empty square, and the paths around it.
pub struct Junction {
    /// By port: where a path that leaves through it comes back in, if it does.
    returns: [Option<Port>; 8],
    /// The ports through which avatars will enter.
    entrances: Vec<Port>,
}

impl Junction {
    pub fn new(board: &Board, square: Square) -> Junction {
        let entrance = |at: Position| (at.faces() == Some(square)).then(|| at.port.opposite());
        let returns = Port::ALL.map(|port| {
            let path = std::iter::successors(Some(Position { square, port }), |&at| board.step(at));
            path.last().and_then(entrance)
        });
        let entrances = board.avatars().filter_map(|(_, at)| entrance(at)).collect();
        Junction { returns, entrances }
    }

    /// A number that is equal for tiles which move every avatar alike.
    pub fn route(&self, tile: Tile) -> u32 {
        let digit = |entrance| self.last_exit(tile, entrance).map_or(8, |port| port as u32);
        self.entrances
            .iter()
            .fold(0, |route, &entrance| 9 * route + digit(entrance))
    }

    /// `None` for a loop.
    fn last_exit(&self, tile: Tile, entrance: Port) -> Option<Port> {
        let mut exit = tile.exit(entrance);
        while let Some(again) = self.returns[exit as usize] {
            if again == entrance {
                return None;
            }
            exit = tile.exit(again);
        }
        Some(exit)
    }
}
