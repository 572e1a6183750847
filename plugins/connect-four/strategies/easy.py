"""Wins if it can, blocks if it must, and otherwise plays at random."""

from __future__ import annotations

import random
from typing import Any

from connect_four import Position


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        position = Position.from_view(view)
        return random.choice(position.winning() or position.passed().winning() or legal)
