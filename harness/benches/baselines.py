"""Prints how many times a second a baseline does its work.

baselines.py kaggle|pettingzoo REPEATS          a game of Connect Four in that library
baselines.py fork REPEATS CALLS CALL            a bare fork that answers CALL, CALLS times
baselines.py floor REPEATS fresh|kept GAME.py   a game between two forked players
"""

from __future__ import annotations

import atexit
import importlib
import json
import os
import random
import runpy
import signal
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


class Forked:
    """A player that moves at random, in a child that speaks JSON over pipes."""

    def __init__(self) -> None:
        (their_calls, self.calls), (self.replies, their_replies) = os.pipe(), os.pipe()
        self.child = os.fork()
        if self.child == 0:
            while call := os.read(their_calls, 1000):
                _, (_, legal) = json.loads(call)
                os.write(their_replies, json.dumps(random.choice(legal)).encode())
            os._exit(0)
        os.close(their_calls)
        os.close(their_replies)

    def ask(self, view: object, legal: object) -> object:
        os.write(self.calls, json.dumps(["take-turn", [view, legal]]).encode())
        return json.loads(os.read(self.replies, 100))

    def end(self) -> None:
        os.kill(self.child, signal.SIGKILL)
        os.waitpid(self.child, 0)
        os.close(self.calls)
        os.close(self.replies)


def floor() -> Callable[[], object]:
    """The rules in this process, and two forked players, which are `fresh` or `kept`."""
    rules = runpy.run_path(sys.argv[4])["Game"]
    kept = [Forked(), Forked()] if sys.argv[3] == "kept" else []
    for player in kept:
        atexit.register(player.end)

    def play() -> None:
        game = rules(2, {}, random.Random())
        players = kept or [Forked(), Forked()]
        while seats := game.to_move():
            seat = seats[0]
            game.play(seat, players[seat].ask(game.view(seat), game.legal(seat)))
        game.scores()
        for player in [] if kept else players:
            player.end()

    return play


once = {"kaggle": kaggle, "pettingzoo": pettingzoo, "fork": fork, "floor": floor}[sys.argv[1]]()
repeats, start = int(sys.argv[2]), time.perf_counter()
for _ in range(repeats):
    once()
print(repeats / (time.perf_counter() - start))
