"""A Tsuro strategy that heads for the middle of the board."""

from __future__ import annotations

from typing import Any

from xadmin import setup, tsuro


def score(board: tsuro.Board, colour: str) -> int:
    """How good a board is for us: how far from the edge our next tile would go."""
    if colour not in board.avatars:
        return -1
    x, y = board.target(colour)
    return min(x, y, tsuro.SIZE - 1 - x, tsuro.SIZE - 1 - y)


class Player:
    """A tile is `(index, degrees)`. In a knockout one player has several games."""

    def playing_as(self, colour: str) -> None:
        """A game begins."""
        self.colour = colour

    def initial(self, entries: list[Any], *hand: int) -> tuple[tuple[int, int], str, int, int]:
        """Chooses one of three tiles, and the port and square at which the avatar starts."""
        starts = tsuro.Board(entries).starts()
        # `random` and NumPy are seeded from this too, so games that use them can be repeated.
        port, x, y = starts[setup["seed"] % len(starts)]
        return (hand[0], 0), port, x, y

    def take_turn(self, entries: list[Any], *hand: int) -> tuple[int, int]:
        """Chooses one of two tiles for the square that the avatar faces."""
        board = tsuro.Board(entries)
        return max(
            board.legal_moves(self.colour, hand),
            key=lambda tile: score(board.outcome(self.colour, tile).board, self.colour),
            default=(hand[0], 0),  # A rare hand has no legal move, and then any reply loses.
        )
