//! A small game that each test bends to its own purpose.

use serde_json::{Value, json};

use crate::support::{Folder, players};

/// The rules of Nim. What a test adds to the class begins on line 17.
const NIM: &str = "\
from xadmin import Illegal
class Game:
    seats = 2
    options = {'stones': 7}
    def __init__(self, seats, options, rng):
        self.left, self.turn, self.count, self.rng = options['stones'], 0, seats, rng
    def to_move(self):
        return [self.turn] if self.left else []
    def view(self, seat):
        return {'left': self.left}
    def play(self, seat, move):
        if move not in (1, 2, 3) or move > self.left:
            raise Illegal('take one to three')
        self.left, self.turn = self.left - move, (seat + 1) % self.count
    def scores(self):
        return [int((seat + 1) % self.count == self.turn) for seat in range(self.count)]
";

pub const LEGAL: &str = "def legal(self, seat):\n    return range(1, min(3, self.left) + 1)";

/// A folder with the game in `nim/`, whose class ends with `more`, and the house player `one`.
pub fn nim(more: &str) -> Folder {
    let folder = Folder::new();
    write_nim(&folder, more);
    folder.write("nim/strategies/one.py", player("return 1"));
    folder
}

pub fn write_nim(folder: &Folder, more: &str) {
    let more: String = more.lines().map(|line| format!("    {line}\n")).collect();
    folder.write("nim/game.py", format!("{NIM}{more}"));
}

/// Returns a player whose `take_turn` has this body, which is one line.
pub fn player(turn: &str) -> String {
    format!("import xadmin\nclass Player:\n    def take_turn(self, view, legal):\n        {turn}\n")
}

pub fn config(format: &str, strategies: &[&str]) -> Value {
    json!({"game": "./nim", "format": format, "players": players(strategies)})
}
