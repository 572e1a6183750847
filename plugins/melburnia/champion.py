"""Champion: pursues its own condition and pushes against the opponent's sums."""

from __future__ import annotations

import random

LIMIT = 1023.0
TURNS = 10


def best_unplayed(data: dict[str, list[float]], sign: int) -> float:
    """The most extreme value of this sign that is not yet in the matrix."""
    played = {sign * value for column in data.values() for value in column}
    best = LIMIT
    while best in played:
        best = round(best - 0.00001, 5)
    return sign * best


class Player:
    def take_turn(
        self, data: dict[str, list[float]], victory: tuple[str, str]
    ) -> dict[str, float]:
        condition, name = victory
        sign = -1 if condition in ("Min", "SumNeg") else 1
        row = {
            other: -LIMIT if sum(column) >= 0 else LIMIT
            for other, column in data.items()
        }
        if condition in ("Max", "Min"):
            row = dict.fromkeys(data, -sign * LIMIT)
            if len(data[name]) // 2 == TURNS - 1:
                row[name] = best_unplayed(data, sign)
        elif condition in ("SumPos", "SumNeg"):
            row[name] = sign * LIMIT
        elif condition == "ZeroM":
            row[name] = max(-LIMIT, min(LIMIT, -sum(data[name])))
        else:
            row[name] = 50 * len(data[name]) + random.random()
        return row
