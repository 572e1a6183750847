"""Seeker: pursues its own victory condition and plays 0 in every other column."""

from __future__ import annotations

from collections import Counter

LIMIT = 1023.0
TURNS = 10
PLACES = 5  # The 2018 rules round every value to this many decimal places.


def seek_extreme(data: dict[str, list[float]], name: str, sign: int) -> float:
    """Max (sign 1) or Min (sign -1): take the best unplayed value on the last turn.

    Played earlier, it could be copied. Until then, copy what would outrank it: under
    the 2018 rules a value that occurs twice no longer counts.
    """
    counts = Counter(sign * value for column in data.values() for value in column)
    best = LIMIT
    while best in counts:
        best = round(best - 10**-PLACES, PLACES)
    if len(data[name]) // 2 == TURNS - 1:
        return sign * best
    rivals = [
        value
        for value, count in counts.items()
        if count == 1 and value > best and sign * value not in data[name]
    ]
    return sign * max(rivals, default=0.0)


def seek_zero_mean(column: list[float], theirs: list[float]) -> float:
    """Cancel the sum so far, and the opponent's last value in case it comes again."""
    return -sum(column) - (theirs[-1] if theirs else 0.0)


def seek_correlation(theirs: list[float], power: float) -> float:
    """Keep step with an opponent who is climbing; otherwise climb alone."""
    if len(theirs) >= 2 and theirs[-1] > theirs[-2]:
        return 2 * theirs[-1] - theirs[-2]
    return float(LIMIT * (len(theirs) / (TURNS - 1)) ** power)


class Player:
    """Remembers what it played in its column, to tell the opponent's values apart."""

    played: tuple[float, ...] = ()

    def take_turn(self, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
        condition, name = victory
        column = data[name]
        opening_rows = len(column) % 2  # Only the 2018 rules open with a row of zeros.
        pairs = zip(column[opening_rows::2], column[opening_rows + 1 :: 2])
        theirs = [b if a == mine else a for (a, b), mine in zip(pairs, self.played)]

        if condition in ("SumPos", "SumNeg"):
            value = LIMIT if condition == "SumPos" else -LIMIT
        elif condition in ("Max", "Min"):
            value = seek_extreme(data, name, 1 if condition == "Max" else -1)
        elif condition == "ZeroM":
            value = seek_zero_mean(column, theirs)
        elif condition == "Linear":
            value = seek_correlation(theirs, 1)
        else:
            # Quadratic: the 2018 rules take the column's root, the handout its square.
            value = seek_correlation(theirs, 2 if opening_rows else 0.5)

        value = max(-LIMIT, min(LIMIT, value))
        if opening_rows:
            value = round(value, PLACES)
        self.played = (*self.played[: len(theirs)], value)
        return {other: value if other == name else 0.0 for other in data}
