"""Plays a few quick games to the end from each move, and takes the move that did best."""

from __future__ import annotations

import random
from typing import Any

from connect_four import Position

PLAYOUTS = 30


def playout(position: Position) -> int:
    """Ends the game as `easy` would: 1 if the player to move wins, -1 if it loses, or 0."""
    legal = position.legal()
    if not legal:
        return 0
    if position.winning():
        return 1
    return -playout(position.play(random.choice(position.passed().winning() or legal)))


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        position = Position.from_view(view)
        return min(
            position.winning() or position.passed().winning() or legal,
            key=lambda column: sum(playout(position.play(column)) for _ in range(PLAYOUTS)),
        )
