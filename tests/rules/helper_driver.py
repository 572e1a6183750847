"""Prints what the Python helper makes of each [board, colour, hand] on standard input."""

import json
import sys

from xadmin import tsuro


def describe(outcome):
    board = outcome.board
    return {"kind": outcome.kind, "tiles": len(board.tiles), "avatars": board.avatars}


def judge(entries, colour, hand):
    board = tsuro.Board(entries)
    return {
        "starts": board.starts(),
        "legal": board.legal_moves(colour, hand),
        "outcomes": [describe(board.outcome(colour, t)) for t in tsuro.options(hand)],
    }


print(json.dumps([judge(*turn) for turn in json.load(sys.stdin)]))
