"""Fish, with the calls of its course. The moves themselves are in kit/fish_rules.py."""

from __future__ import annotations

from random import Random
from typing import Any

import drawing
import oracles
import reading
from fish_rules import COLOURS, Action, Position, penguins_each


class Game:
    seats = (2, 4)
    options = {"rows": 5, "columns": 5, "fish": 2}
    informing = ("playing-as", "playing-with")
    knockout = {"ranks": 1, "opening": ("start", [True]), "closing": "end"}
    harnesses = oracles.HARNESSES
    seat_names = COLOURS
    seat_colours = [drawing.PAINT[colour] for colour in COLOURS]

    def __init__(self, seats: int, options: dict[str, Any], rng: Random) -> None:
        self.state = reading.opening(seats, options["rows"], options["columns"], options["fish"])
        self.colours = COLOURS[:seats]
        self.penguins = penguins_each(seats)
        self.untold = [(seat, name) for name in self.informing for seat in range(seats)]
        # For each seat, the actions since its last turn. A seat that is absent is told of none.
        self.since: dict[int, list[Action]] = {}
        self.last: Action | None = None

    def to_move(self) -> list[int]:
        if self.untold:
            return [self.untold[0][0]]
        if not self.is_placing() and self.state.is_over():
            return []
        return [COLOURS.index(self.state.players[0].colour)]

    def call(self, seat: int) -> tuple[str, list[Any]]:
        if (seat, "playing-as") in self.untold:
            return "playing-as", [COLOURS[seat]]
        if self.untold:
            others = self.state.without(COLOURS[seat]).players
            return "playing-with", [[team.colour for team in others]]
        if self.is_placing():
            return "setup", [self.state.to_json()]
        return "take-turn", [self.state.to_json(), self.since.get(seat, [])]

    def legal(self, seat: int) -> list[Position] | list[Action] | None:
        if self.untold:
            return None
        return self.state.free_tiles() if self.is_placing() else self.state.actions()

    def play(self, seat: int, move: Any) -> None:
        if self.untold:
            del self.untold[0]
        elif self.is_placing():
            self.state = self.state.place(move)
        else:
            self.state, self.last = self.state.move(move), move
            for actions in self.since.values():
                actions.append(move)
            self.since[seat] = []
        self.skip_the_stuck()

    def eject(self, seat: int) -> None:
        self.state = self.state.without(COLOURS[seat])
        self.untold = [(other, name) for other, name in self.untold if other != seat]
        self.since.clear()
        self.last = None
        self.skip_the_stuck()

    def scores(self) -> list[int]:
        scores = {team.colour: team.score for team in self.state.players}
        return [scores.get(colour, 0) for colour in self.colours]

    def scores_so_far(self) -> list[int]:
        return self.scores()

    def move_name(self, seat: int, move: Any) -> str:
        if self.is_placing():
            return f"{move[0]},{move[1]}"
        return " → ".join(f"{row},{column}" for row, column in move)

    def draw(self) -> str:
        return drawing.draw(self.state, self.colours, self.to_move(), self.last)

    def is_placing(self) -> bool:
        return any(len(team.places) < self.penguins for team in self.state.players)

    def skip_the_stuck(self) -> None:
        if not self.is_placing() and not self.state.is_over():
            while not self.state.can_move(self.state.players[0]):
                self.state = self.state.skip()
