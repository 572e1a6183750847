"""A Melburnia strategy that plays for its own condition, and ignores its opponent's."""

from __future__ import annotations

LIMIT = 1023.0
TURNS = 10


def pursue(condition: str, column: list[float]) -> float:
    """What to play in our own column."""
    turn = len(column) // 2  # From 0. Each turn adds two rows.
    # An extreme counts only if it occurs once, so there is a better way to play Max and Min.
    if condition in ("Max", "SumPos"):
        return LIMIT
    if condition in ("Min", "SumNeg"):
        return -LIMIT
    if condition == "ZeroM":
        return -sum(column)
    return LIMIT * turn / (TURNS - 1)  # Linear and Quadratic


class Player:
    """Each game has a new player."""

    def take_turn(self, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
        """Chooses a value from -LIMIT to LIMIT for each column. `data` has their values so far."""
        condition, name = victory
        row = dict.fromkeys(data, 0.0)
        row[name] = max(-LIMIT, min(LIMIT, pursue(condition, data[name])))
        return row
