"""A Fish strategy that starts anywhere and takes small steps. It never looks at the others."""

from __future__ import annotations

import random
from typing import Any

import xadmin  # Away from a tournament, this is what finds the kit.
from fish_rules import Action, Position, State


def judge(state: State, action: Action) -> float:
    """A guess at how good an action is. `state.move(action)` is the state that it leads to."""
    (row, column), (new_row, new_column) = action
    return -abs(new_row - row) - 2 * abs(new_column - column)


class Player:
    """In a knockout one player has several games. Add `playing_as` to hear when each begins."""

    def __init__(self) -> None:
        self.rng = random.Random(xadmin.setup["seed"])  # So that a game can be repeated.

    def setup(self, state: dict[str, Any]) -> Position:
        """Chooses a free tile, as `(row, column)`, for the next penguin."""
        return self.rng.choice(State.from_json(state).free_tiles())

    def take_turn(self, state: dict[str, Any], actions: list[Any]) -> Action:
        """Chooses `(from, to)`. `actions` are the others' moves since this player's last."""
        now = State.from_json(state)
        return max(now.actions(), key=lambda action: judge(now, action))
