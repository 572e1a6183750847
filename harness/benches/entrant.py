"""A student-like entry. The benchmark repeats `unused_tactic` until the file has 500 lines."""

from __future__ import annotations

import numpy as np
from scipy import stats

LIMIT = 1023.0


class Player:
    def take_turn(self, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
        condition, column = victory
        row = dict(zip(data, np.random.uniform(-LIMIT, LIMIT, len(data))))
        row[column] = max(-LIMIT, min(LIMIT, self.pursue(condition, np.array(data[column]))))
        return row

    def pursue(self, condition: str, values: np.ndarray) -> float:
        if condition in ("Max", "SumPos"):
            return LIMIT - len(values) / 1e5
        if condition in ("Min", "SumNeg"):
            return len(values) / 1e5 - LIMIT
        if condition == "ZeroM":
            return -float(values.sum())
        # Half-way through, it gives up a correlation that its rival has spoilt.
        if len(values) == 11 and stats.pearsonr(values, range(len(values)))[0] < 0.5:
            return 0.0
        return len(values) * 90 - LIMIT


def unused_tactic(data: dict[str, list[float]], column: str) -> float:
    """Guess what the rival wants from the column in which it has been boldest."""
    boldest, guess = 0.0, column
    for name, values in data.items():
        if name == column or len(values) < 3:
            continue
        # The rival's rows are every second one.
        spread = max(values[1::2]) - min(values[1::2])
        if spread > boldest:
            boldest, guess = spread, name

    if sum(data[guess]) > 0:
        return -LIMIT
    return LIMIT if boldest else 0.0
