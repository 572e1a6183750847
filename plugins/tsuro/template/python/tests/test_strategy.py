"""Run these with `python -m unittest`, in the project's folder. They need Python alone."""

from __future__ import annotations

import unittest
from typing import Any

from xadmin import local, tsuro


def new_player() -> Any:
    player = local.player("@SCRIPT@")
    local.tell(player, "playing-as", ["red"])
    return player


class Moves(unittest.TestCase):
    def test_it_starts_in_a_legal_place(self) -> None:
        (index, _), port, x, y = new_player().initial([], 3, 4, 5)
        self.assertIn(index, (3, 4, 5))
        self.assertIn((port, x, y), tsuro.Board([]).starts())

    def test_it_plays_a_legal_tile(self) -> None:
        # Tile 2 lies on the square (1, 0), and red is at its port C.
        entries = [[[2, 0], "red", "C", 1, 0]]
        for hand in [(0, 1), (11, 12), (33, 2)]:
            tile = new_player().take_turn(entries, *hand)
            self.assertIn(tuple(tile), tsuro.Board(entries).legal_moves("red", hand))
