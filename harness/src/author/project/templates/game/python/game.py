"""Pig, a game of dice. Replace it with your own, and keep README.md in step."""

from __future__ import annotations

from random import Random
from typing import Any

from xadmin import Illegal


class Game:
    seats = 2  # Or a range, such as (2, 4).
    options = {"target": 50}  # What a configuration may set, with the defaults.

    def __init__(self, seats: int, options: dict[str, Any], rng: Random) -> None:
        """Starts one game. Draw all chance from `rng`, so that the game can be repeated."""
        if options["target"] < 1:
            raise Illegal("the target must be at least 1")
        self.target: int = options["target"]
        self.rng = rng
        self.banks = [0] * seats
        self.pot = 0
        self.turn = 0

    def to_move(self) -> list[int]:
        """The seats that act now: several if they move at once, and none at the end."""
        return [self.turn] if max(self.banks) < self.target else []

    def view(self, seat: int) -> dict[str, Any]:
        """All that this seat may know, as JSON."""
        return {"seat": seat, "banks": self.banks, "pot": self.pot, "target": self.target}

    def legal(self, seat: int) -> list[str]:
        """Optional. With it, xadmin refuses any other move and supplies a `random` player."""
        return ["roll", "hold"] if self.pot else ["roll"]

    def play(self, seat: int, move: str) -> None:
        """Without `legal`, check the move here, and raise Illegal("why") to refuse it."""
        if move == "roll":
            die = self.rng.randint(1, 6)
            self.pot = 0 if die == 1 else self.pot + die
        if move == "hold" or self.pot == 0 or self.banks[seat] + self.pot >= self.target:
            self.banks[seat] += self.pot
            self.pot = 0
            self.turn = (seat + 1) % len(self.banks)

    def scores(self) -> list[int]:
        """A number for each seat. Higher is better, and equal is a tie."""
        return self.banks

    def draw(self) -> str:
        """Optional. The observer shows this, which may be plain text or SVG."""
        svg = '<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="6"'
        svg += f' viewBox="0 0 110 {20 * len(self.banks)}">'
        for seat, bank in enumerate(self.banks):
            pot = self.pot if seat == self.turn else 0
            svg += f'<text x="5" y="{20 * seat + 7}">Seat {seat}: {bank} + {pot}</text>'
            for points, colour in (self.target, "#ddd"), (bank + pot, "orange"), (bank, "teal"):
                width = min(100, 100 * points // self.target)
                svg += f'<path d="M5 {20 * seat + 9}h{width}v8H5z" fill="{colour}"/>'
        return svg + "</svg>"
