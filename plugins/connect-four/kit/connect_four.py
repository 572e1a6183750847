"""Connect Four positions that are quick enough to search."""

from __future__ import annotations

from typing import Any, NamedTuple

WIDTH, HEIGHT = 7, 6
# A set of cells is an integer with a bit for each. Every column has a spare bit on top, so that
# no line runs on into the next column.
_STRIDE = HEIGHT + 1


def cell(column: int, row: int) -> int:
    """The set of one cell. Row 0 is the bottom."""
    return 1 << (column * _STRIDE + row)


COLUMNS = [sum(cell(column, row) for row in range(HEIGHT)) for column in range(WIDTH)]
ROWS = [sum(cell(column, row) for column in range(WIDTH)) for row in range(HEIGHT)]
_BOARD = sum(COLUMNS)


def count(cells: int) -> int:
    """How many cells a set holds."""
    return bin(cells).count("1")


class Position(NamedTuple):
    """Two sets of cells, as the player to move sees them. It can be the key of a dictionary."""

    mine: int = 0
    theirs: int = 0

    @staticmethod
    def from_view(view: dict[str, Any]) -> Position:
        mine = theirs = 0
        for column, discs in enumerate(view["columns"]):
            for row, disc in enumerate(discs):
                if disc == view["you"]:
                    mine |= cell(column, row)
                else:
                    theirs |= cell(column, row)
        return Position(mine, theirs)

    def legal(self) -> list[int]:
        """The columns that have room, from the left."""
        playable = self.playable()
        return [column for column, cells in enumerate(COLUMNS) if cells & playable]

    def play(self, column: int) -> Position:
        """The position after a move. It is the opponent's turn, so `mine` and `theirs` swap."""
        landing = self.playable() & COLUMNS[column]
        if not landing:
            raise ValueError(f"column {column} is full")
        return Position(self.theirs, self.mine | landing)

    def passed(self) -> Position:
        """The same discs, with the opponent to move."""
        return Position(self.theirs, self.mine)

    def is_lost(self) -> bool:
        """Whether the player that has just moved has four in a line."""
        for step in (1, _STRIDE - 1, _STRIDE, _STRIDE + 1):
            pairs = self.theirs & (self.theirs >> step)
            if pairs & (pairs >> 2 * step):
                return True
        return False

    def playable(self) -> int:
        """The cells on which a disc can land now."""
        return ((self.mine | self.theirs) + ROWS[0]) & _BOARD

    def threats(self) -> int:
        """The empty cells, playable yet or not, that would give the player to move four."""
        mine = self.mine
        cells = (mine << 1) & (mine << 2) & (mine << 3)
        for step in (_STRIDE - 1, _STRIDE, _STRIDE + 1):
            before, after = mine << step, mine >> step
            cells |= before & (mine << 2 * step) & (after | (mine << 3 * step))
            cells |= after & (mine >> 2 * step) & (before | (mine >> 3 * step))
        return cells & _BOARD & ~(mine | self.theirs)

    def winning(self) -> list[int]:
        """The columns that win at once."""
        wins = self.threats() & self.playable()
        return [column for column, cells in enumerate(COLUMNS) if cells & wins] if wins else []
