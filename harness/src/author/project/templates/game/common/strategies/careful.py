"""A house player. A configuration names each file in this folder without a path."""

from __future__ import annotations

from typing import Any


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[str]) -> str:
        return "hold" if view["pot"] >= 20 else "roll"
