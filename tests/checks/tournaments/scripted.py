"""The course's three strategies, made to fail a chosen call. The check subclasses `Scripted`."""

import os
import signal
import sys

from xadmin import tsuro


def throw():
    raise RuntimeError("on purpose")


def spin():
    while True:
        pass


# What a method returns is ignored when the reply is "void", so nonsense fails only a move.
FAILURES = {
    "raise": throw,
    "exit": lambda: sys.exit(0),
    "vanish": lambda: os._exit(7),
    "segfault": lambda: signal.raise_signal(signal.SIGSEGV),
    "spin": spin,
    "nonsense": lambda: {"not": "a move"},
    "nothing": lambda: None,
}


class Scripted:
    strategy = "first-s"
    # The call that fails, which one of its kind, and how.
    failure = (None, 0, None)

    def __init__(self):
        self.seen = 0

    def answer(self, call, arguments, reply):
        name, number, how = self.failure
        self.seen += call == name
        return FAILURES[how]() if (call, self.seen) == (name, number) else reply

    def playing_as(self, colour):
        self.colour = colour
        return self.answer("playing-as", [colour], "void")

    def others(self, colours):
        return self.answer("others", colours, "void")

    def initial(self, board, *hand):
        order = (tsuro.COUNTER_CLOCKWISE, "AHGFEDCB") if self.strategy == "third-s" else ()
        start = tsuro.Board(board).starts(*order)[0]
        return self.answer("initial", [board, *hand], [[hand[2], 0], *start])

    def take_turn(self, board, *hand):
        order = hand[::-1] if self.strategy == "third-s" else hand
        careful = self.strategy != "first-s"
        legal = careful and tsuro.Board(board).legal_moves(self.colour, order)
        return self.answer("take-turn", [board, *hand], legal[0] if legal else (order[0], 0))

    def end_of_tournament(self, won):
        return self.answer("end-of-tournament", [won], "void")
