"""Usage: administrator.py [BUG] < TEST. A Tsuro knockout of the course's three strategies.

With no argument it is right. Each of BUGS is one mistake that a student might make.
"""

from __future__ import annotations

import itertools
import json
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "plugins/tsuro/kit"))
import tsuro

BUGS = {
    "rotation": "tiles are turned counter-clockwise",
    "tie": "players who fall in one round do not share a rank, unless one tile took them",
    "split": "seven players are seated as 3 + 4, and not as 4 + 3",
    "collision": "a collision is an illegal move",
}
COLOURS = ("white", "black", "red", "green", "blue")


def first_tile(strategy: str, board: tsuro.Board) -> tsuro.Position:
    if strategy == "third-s":
        return board.starts(tsuro.COUNTER_CLOCKWISE, "AHGFEDCB")[0]
    return board.starts()[0]


def choose(
    strategy: str, board: tsuro.Board, colour: str, hand: list[int], bug: str
) -> tsuro.Tile | None:
    """The strategy's move, or None if that is illegal."""
    hand = hand[::-1] if strategy == "third-s" else hand
    legal = board.legal_moves(colour, hand)
    if bug == "collision":
        legal = [it for it in legal if board.outcome(colour, it).kind != "collision"]
    options = tsuro.options(hand)
    if bug == "rotation":
        options = [(index, -degrees % 360) for index, degrees in options]
    wanted = options[:1] if strategy == "first-s" else options
    return next((it for it in wanted if it in legal), None)


def game(strategies: tuple[str, ...], bug: str) -> tuple[list[list[int]], list[int]]:
    """The ranks and the cheaters, as seats."""
    deck, board = itertools.cycle(range(len(tsuro.PATHS))), tsuro.Board()
    seats = list(enumerate(zip(COLOURS, strategies)))
    for _, (colour, strategy) in seats:
        *_, index = itertools.islice(deck, 3)
        board.avatars[colour] = _, x, y = first_tile(strategy, board)
        board.tiles[x, y] = (index, 0)
    ranks: list[list[int]] = []
    cheaters = []
    while len(board.avatars) > 1:
        ranks.append([])
        for seat, (colour, strategy) in seats:
            if colour not in board.avatars:
                continue
            tile = choose(strategy, board, colour, [next(deck), next(deck)], bug)
            if tile is None:
                cheaters.append(seat)
                del board.avatars[colour]
                continue
            before, board = board, board.outcome(colour, tile).board
            if bug == "tie":
                ranks.append([])
            ranks[-1] += [COLOURS.index(it) for it in before.avatars if it not in board.avatars]
    ranks.append([COLOURS.index(it) for it in board.avatars])
    return [rank for rank in reversed(ranks) if rank], cheaters


def table_sizes(players: int, bug: str) -> list[int]:
    full, over = divmod(players, 5)
    if over == 1:
        return [5] * (full - 1) + [3, 3]
    if over == 2:
        return [5] * (full - 1) + ([3, 4] if bug == "split" else [4, 3])
    return [5] * full + [over] * bool(over)


def knockout(players: list[dict[str, str]], bug: str) -> dict[str, object]:
    left, previous = list(range(len(players))), 0
    ranks, cheaters = [left], []
    # It ends when too few are left for a table, or when a round has put nobody out.
    while len(left) not in (0, 1, 2, previous):
        previous, unseated = len(left), iter(left)
        going_on: list[int] = []
        for size in table_sizes(previous, bug):
            table = list(itertools.islice(unseated, size))
            by_seat, ejected = game(tuple(players[it]["strategy"] for it in table), bug)
            ranks = [[table[seat] for seat in rank] for rank in by_seat]
            cheaters += [table[seat] for seat in ejected]
            going_on += itertools.chain(*ranks[:2])
        if previous <= 5:
            break
        left = sorted(going_on)
        ranks = [left]

    def names(indices: list[int]) -> list[str]:
        return sorted(players[it]["name"] for it in indices)

    result: dict[str, object] = {"winners": [names(rank) for rank in ranks if rank]}
    return {**result, "cheaters": names(cheaters)} if cheaters else result


if __name__ == "__main__":
    chosen = sys.argv[1] if len(sys.argv) > 1 else ""
    if chosen and chosen not in BUGS:
        sys.exit(f"the bugs are {', '.join(BUGS)}")
    print(json.dumps(knockout(json.load(sys.stdin), chosen)))
