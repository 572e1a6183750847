"""The 2018 way: one process, both sources run again for each game, a new thread for each call.

`judge_2018.py PLAYER GAMES` prints the seconds that the games took. It does not judge them.
"""

from __future__ import annotations

import itertools
import sys
import threading
import time
from pathlib import Path
from typing import Any

CONDITIONS = ["Max", "Min", "Linear", "Quadratic", "ZeroM", "SumNeg", "SumPos"]
COLUMNS = ["bako", "demi", "fusa", "golu", "hine"]


def call(player: Any, data: dict[str, list[float]], victory: tuple[str, str]) -> dict[str, float]:
    row: dict[str, float] = {}
    copy = {name: list(values) for name, values in data.items()}
    thread = threading.Thread(target=lambda: row.update(player.take_turn(copy, victory)))
    thread.start()
    thread.join(3)
    return row


def play(source: str, conditions: tuple[str, str]) -> None:
    players = []
    for _ in conditions:
        module: dict[str, Any] = {}
        exec(source, module)  # noqa: S102
        players.append(module["Player"]())
    data = {name: [0.0] for name in COLUMNS}
    for _ in range(10):
        rows = [call(player, data, goal) for player, goal in zip(players, zip(conditions, COLUMNS))]
        for row, name in itertools.product(rows, COLUMNS):
            data[name].append(round(float(row[name]), 5))


def main(source: str, games: int) -> None:
    play(source, ("Linear", "Max"))  # Imports are not timed.
    pairs = itertools.cycle(itertools.product(CONDITIONS, CONDITIONS))
    start = time.perf_counter()
    for conditions in itertools.islice(pairs, games):
        play(source, conditions)
    print(time.perf_counter() - start)


main(Path(sys.argv[1]).read_text(), int(sys.argv[2]))
