"""Prints how many games a second another tool plays in one process, or what a bare fork costs."""

from __future__ import annotations

import importlib
import json
import os
import random
import sys
import time
from collections.abc import Callable


def kaggle() -> Callable[[], object]:
    connect_x = importlib.import_module("kaggle_environments").make("connectx")
    return lambda: connect_x.run(["random", "random"])


def pettingzoo() -> Callable[[], object]:
    game = importlib.import_module("pettingzoo.classic.connect_four_v3").env()

    def play() -> None:
        game.reset()
        for _ in game.agent_iter():
            seen, _, is_over, _, _ = game.last()
            legal = [column for column, has_room in enumerate(seen["action_mask"]) if has_room]
            game.step(None if is_over else random.choice(legal))

    return play


def fork() -> Callable[[], object]:
    """A child that answers as many calls as the arguments say, with no sandbox and no strategy."""
    count, call = int(sys.argv[3]), sys.argv[4].encode()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    (their_calls, calls), (replies, their_replies) = os.pipe(), os.pipe()

    def play() -> None:
        child = os.fork()
        for _ in range(count):
            if child:
                os.write(calls, call)
                os.read(replies, 100)
            else:
                _, (_, legal) = json.loads(os.read(their_calls, 1000))
                os.write(their_replies, json.dumps(legal[0]).encode())
        if not child:
            os._exit(0)
        os.waitpid(child, 0)

    return play


once = {"kaggle": kaggle, "pettingzoo": pettingzoo, "fork": fork}[sys.argv[1]]()
repeats, start = int(sys.argv[2]), time.perf_counter()
for _ in range(repeats):
    once()
print(repeats / (time.perf_counter() - start))
