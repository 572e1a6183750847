"""third-s in Python: an example to copy.

Each call is a method. `playing_as`, `others(colours)` and `end_of_tournament(won)` are
optional, and what they return is ignored.
"""

from __future__ import annotations

from typing import Any

from xadmin import tsuro


class Player:
    def playing_as(self, colour: str) -> None:
        self.colour = colour

    def initial(
        self, board: list[Any], first: int, second: int, third: int
    ) -> tuple[tuple[int, int], str, int, int]:
        """The third tile, unrotated, at the first free place counter-clockwise."""
        port, x, y = tsuro.Board(board).starts(tsuro.COUNTER_CLOCKWISE, "AHGFEDCB")[0]
        return (third, 0), port, x, y

    def take_turn(self, board: list[Any], first: int, second: int) -> tuple[int, int]:
        """The first legal move, trying the second tile before the first."""
        legal = tsuro.Board(board).legal_moves(self.colour, (second, first))
        return legal[0] if legal else (second, 0)
