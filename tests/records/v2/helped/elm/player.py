from __future__ import annotations

from pathlib import Path


class Player:
    def take_turn(self, view: list[int], legal: list[int]) -> int:
        return int(Path("data/level.txt").read_text())
