"""Searches ever deeper with alpha-beta pruning, and values threats and the middle of the board."""

from __future__ import annotations

import random
from contextlib import suppress
from typing import Any

from connect_four import COLUMNS, HEIGHT, ROWS, WIDTH, Position, count

# A move may look at this many positions. A clock would make its games differ between machines.
POSITIONS = 4000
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


class Spent(Exception):
    """The move has looked at all the positions that it may."""


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        position = Position.from_view(view)
        forced = position.winning() or position.passed().winning()
        if forced:
            return forced[0]
        their_rows = ~FIRST_ROWS if view["you"] == "R" else FIRST_ROWS
        # Of equal moves it takes the first, so a little disorder varies its games.
        legal.sort(key=lambda column: abs(column - 3) + 2 * random.random())
        self.left = POSITIONS
        with suppress(Spent):
            for depth in range(1, 1 + WIDTH * HEIGHT - count(position.mine | position.theirs)):
                alpha = -2 * WIN
                # The best move so far is kept first, where it also prunes the most.
                for column in legal.copy():
                    worth = -self.value(position.play(column), their_rows, depth, -2 * WIN, -alpha)
                    if worth > alpha:
                        alpha = worth
                        legal.remove(column)
                        legal.insert(0, column)
        return legal[0]

    def value(self, position: Position, own_rows: int, depth: int, alpha: int, beta: int) -> int:
        """What the position is worth to the player to move; exact between `alpha` and `beta`."""
        self.left -= 1
        if self.left < 0:
            raise Spent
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
                worth = -self.value(position.play(column), ~own_rows, depth, -beta, -alpha)
                alpha = max(alpha, worth)
                if alpha >= beta:
                    break
        return alpha
