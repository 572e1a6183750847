"""A Connect Four strategy that looks two moves ahead. Look further, or judge better."""

from __future__ import annotations

import random
from typing import Any

import xadmin  # Away from a tournament, this is what finds the kit.
from connect_four import COLUMNS, Position, count

DEPTH = 2
WIN = 1000


def judge(position: Position) -> int:
    """A guess at how well the player to move stands: its lead in the middle column."""
    return count(position.mine & COLUMNS[3]) - count(position.theirs & COLUMNS[3])


def value(position: Position, depth: int) -> int:
    """What the position is worth to the player to move, if both play well for `depth` moves."""
    if position.is_lost():
        return -WIN - depth  # A later loss is better.
    if depth == 0:
        return judge(position)
    # After a move it is the opponent's turn, and what is good for it is bad for us.
    worths = [-value(position.play(column), depth - 1) for column in position.legal()]
    return max(worths, default=0)  # A full board is a draw.


class Player:
    """Each game has a new player."""

    def __init__(self) -> None:
        self.rng = random.Random(xadmin.setup["seed"])  # So that a game can be repeated.

    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        """Chooses one of the `legal` columns, which count from 0 on the left."""
        position = Position.from_view(view)
        self.rng.shuffle(legal)
        return max(legal, key=lambda column: -value(position.play(column), DEPTH - 1))
