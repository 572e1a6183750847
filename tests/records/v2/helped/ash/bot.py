# The level is worked out by the package that this imports, and not by unused.py.
from __future__ import annotations

from tools import level


class Player:
    def take_turn(self, view: list[int], legal: list[int]) -> int:
        return level()
