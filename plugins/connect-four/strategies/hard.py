"""Searches with alpha-beta pruning, and values threats and the middle of the board."""

from __future__ import annotations

import random
from typing import Any

from connect_four import COLUMNS, ROWS, Position, count

DEPTH = 6
WIN = 1000
MIDDLE_FIRST = (3, 2, 4, 1, 5, 0, 6)
INNER = COLUMNS[2] | COLUMNS[3] | COLUMNS[4]
# As the board fills, these rows tend to fall to the first player and the others to the second.
FIRST_ROWS = ROWS[0] | ROWS[2] | ROWS[4]


def promise(position: Position, own_rows: int) -> int:
    """How well the player to move stands, leaving its opponent's chances aside."""
    threats = position.threats()
    middle = count(position.mine & INNER) + 2 * count(position.mine & COLUMNS[3])
    return middle + 4 * count(threats) + 8 * count(threats & own_rows)


def value(position: Position, own_rows: int, depth: int, alpha: int, beta: int) -> int:
    """What the position is worth to the player to move, held between `alpha` and `beta`."""
    playable = position.playable()
    if not playable:
        return 0
    if position.threats() & playable:
        return WIN + depth  # A sooner win is better.
    opponent = position.passed()
    blocks = opponent.threats() & playable
    if not blocks:  # A forced move costs no depth, so the search sees a chain of them through.
        if depth == 0:
            return promise(position, own_rows) - promise(opponent, ~own_rows)
        depth -= 1
    for column in MIDDLE_FIRST:
        if COLUMNS[column] & (blocks or playable):
            alpha = max(alpha, -value(position.play(column), ~own_rows, depth, -beta, -alpha))
            if alpha >= beta:
                break
    return alpha


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        position = Position.from_view(view)
        forced = position.winning() or position.passed().winning()
        if forced:
            return forced[0]
        their_rows = ~FIRST_ROWS if view["you"] == "R" else FIRST_ROWS
        # Of equal moves it takes the first, so a little disorder varies its games.
        legal.sort(key=lambda column: abs(column - 3) + 2 * random.random())
        best, alpha = legal[0], -2 * WIN
        for column in legal:
            worth = -value(position.play(column), their_rows, DEPTH - 1, -2 * WIN, -alpha)
            if worth > alpha:
                best, alpha = column, worth
        return best
