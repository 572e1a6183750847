"""Each seat names a number, and scores it times a weight from the game's own data."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Any

WEIGHTS: list[int] = json.loads((Path(__file__).parent / "boards/weights.jsonl").read_text())


class Game:
    seats = 2

    def __init__(self, seats: int, options: dict[str, Any], rng: random.Random) -> None:
        self.named: list[int] = []

    def to_move(self) -> list[int]:
        return [len(self.named)] if len(self.named) < 2 else []

    def view(self, seat: int) -> list[int]:
        return self.named

    def legal(self, seat: int) -> list[int]:
        return list(range(10))

    def play(self, seat: int, move: int) -> None:
        self.named.append(move)

    def scores(self) -> list[int]:
        return [move * weight for move, weight in zip(self.named, WEIGHTS)]
