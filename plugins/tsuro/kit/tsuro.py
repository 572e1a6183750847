"""Tsuro's rules for Python strategies: `from xadmin import tsuro`.

A tile is `(index, degrees)`, a square `(x, y)` and a position `(port, x, y)`.

    board = tsuro.Board(board)           # as `initial` or `take_turn` received it
    board.starts()                       # the legal positions for a first tile
    board.legal_moves("red", (a, b))     # the legal tiles of a hand
    board.outcome("red", (a, 90))        # a move's kind, and the board after it
"""

from __future__ import annotations

TYPE_CHECKING = False  # Importing `typing` would cost more than all of this module.
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from typing_extensions import TypeAlias

    Tile: TypeAlias = tuple[int, int]
    Square: TypeAlias = tuple[int, int]
    Position: TypeAlias = tuple[str, int, int]

SIZE = 10
PORTS = "ABCDEFGH"
ROTATIONS = (0, 90, 180, 270)

# The four paths of each unrotated tile, by index.
# fmt: off
PATHS = (
    "AE BF CH DG", "AE BF CG DH", "AF BE CH DG", "AE BD CG FH", "AH BC DE FG",
    "AE BC DH FG", "AE BC DG FH", "AD BG CF EH", "AD BF CG EH", "AD BE CH FG",
    "AD BE CG FH", "AD BC EH FG", "AC BH DF EG", "AC BH DE FG", "AC BG DF EH",
    "AC BG DE FH", "AC BF DH EG", "AC BF DG EH", "AC BE DH FG", "AC BE DG FH",
    "AC BD EH FG", "AC BD EG FH", "AB CH DG EF", "AB CH DF EG", "AB CH DE FG",
    "AB CG DH EF", "AB CG DF EH", "AB CG DE FH", "AB CF DH EG", "AB CF DG EH",
    "AB CE DH FG", "AB CE DG FH", "AB CD EH FG", "AB CD EG FH", "AB CD EF GH",
)
# fmt: on

# The rim, from (1, 0) and from (0, 1). Both end at (0, 0).
CLOCKWISE = (
    *[(x, 0) for x in range(1, SIZE)],
    *[(SIZE - 1, y) for y in range(1, SIZE)],
    *[(x, SIZE - 1) for x in reversed(range(SIZE - 1))],
    *[(0, y) for y in reversed(range(SIZE - 1))],
)
COUNTER_CLOCKWISE = tuple((y, x) for x, y in CLOCKWISE)

_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_STEPS = {port: _SIDES[number // 2] for number, port in enumerate(PORTS)}
_OPPOSITE = dict(zip(PORTS, "FEHGBADC"))
_known_exits: dict[Tile, dict[str, str]] = {}


def exit_port(tile: Sequence[int], entrance: str) -> str:
    """The other end of the tile's path that begins at `entrance`."""
    return _exits(tile)[entrance]


def faced(position: Position) -> Square | None:
    """The square beyond a position's port, or None at the board's edge."""
    port, x, y = position
    east, south = _STEPS[port]
    x, y = x + east, y + south
    return (x, y) if 0 <= x < SIZE and 0 <= y < SIZE else None


def options(hand: Iterable[int]) -> list[Tile]:
    """Each tile of the hand in turn, at 0, 90, 180 and 270 degrees."""
    return [(index, degrees) for index in hand for degrees in ROTATIONS]


class Board:
    """`tiles` maps squares to tiles, and `avatars` colours to positions.

    No method changes a board.
    """

    def __init__(self, entries: Iterable[Sequence[Any]] = ()) -> None:
        self.tiles: dict[Square, Tile] = {}
        self.avatars: dict[str, Position] = {}
        for entry in entries:
            x, y = entry[-2], entry[-1]
            self.tiles[x, y] = tuple(entry[0])
            if len(entry) == 5:
                self.avatars[entry[1]] = (entry[2], x, y)

    def __repr__(self) -> str:
        return f"<Board tiles={self.tiles} avatars={self.avatars}>"

    def starts(
        self, squares: Iterable[Square] = CLOCKWISE, ports: Sequence[str] = PORTS
    ) -> list[Position]:
        """The legal positions for a first tile, in the order of these arguments.

        Any tile of the hand may go there: reply `((index, degrees), *position)`.
        """
        crowded = {(x + i, y + j) for x, y in self.tiles for i, j in _SIDES}
        free = set(CLOCKWISE).difference(self.tiles, crowded)
        spots = [(port, x, y) for x, y in squares if (x, y) in free for port in ports]
        return [position for position in spots if faced(position)]

    def legal_moves(self, colour: str, hand: Iterable[int]) -> list[Tile]:
        """The legal `options(hand)`, in that order. There may be none."""
        tiles = options(hand)
        kinds = [self._effect(colour, tile)[0] for tile in tiles]
        if len(set(kinds)) == 1:
            return tiles
        return [t for t, kind in zip(tiles, kinds) if kind in ("plain", "collision")]

    def outcome(self, colour: str, tile: Sequence[int]) -> Outcome:
        """What the tile would do on the square that `colour` faces, legal or not."""
        after = Board()
        kind, after.avatars = self._effect(colour, tile)
        after.tiles = dict(self.tiles)
        if kind != "loop":
            after.tiles[self.target(colour)] = (tile[0], tile[1])
        return Outcome(kind, after)

    def target(self, colour: str) -> Square:
        """The empty square that this avatar faces, where its next tile will go."""
        square = faced(self.avatars[colour]) if colour in self.avatars else None
        if square is None:
            raise ValueError(f"{colour!r} is not on the board")
        return square

    def _effect(self, mover: str, tile: Sequence[int]) -> tuple[str, dict[str, Position]]:
        target, exits = self.target(mover), _exits(tile)
        before = self.avatars
        ends = {c: self._follow(at, target, exits) for c, at in before.items()}
        if "loops" in ends.values():
            return "loop", {c: at for c, at in before.items() if ends[c] != "loops"}
        after = {c: end for c, end in ends.items() if not isinstance(end, str)}
        shared = _sharing(after)
        if shared and shared != _sharing(before):
            return "collision", after
        return "plain" if mover in after else "suicide", after

    def _follow(
        self, start: Position, target: Square, target_exits: dict[str, str]
    ) -> Position | str:
        """Where a path stops once `target` has a tile, or "falls" or "loops"."""
        at = start
        while square := faced(at):
            if square == target:
                exits = target_exits
            elif square in self.tiles:
                exits = _exits(self.tiles[square])
            else:
                return at
            at = (exits[_OPPOSITE[at[0]]], *square)
            # Paths never merge, so an endless one comes back to where it began.
            if at == start:
                return "loops"
        return "falls"


class Outcome:
    """`kind` is "loop", "collision", "suicide" or "plain"; `board` is the result."""

    def __init__(self, kind: str, board: Board) -> None:
        self.kind = kind
        self.board = board

    def __repr__(self) -> str:
        return f"<Outcome {self.kind} avatars={self.board.avatars}>"


def _exits(tile: Sequence[int]) -> dict[str, str]:
    index, degrees = tile
    exits = _known_exits.get((index, degrees))
    if exits is None:
        if index not in range(len(PATHS)) or degrees not in ROTATIONS:
            raise ValueError(f"{tile!r} is not a tile: (0 to 34, 0, 90, 180 or 270)")
        shift = degrees // 45
        turn = str.maketrans(PORTS, PORTS[shift:] + PORTS[:shift])
        exits = {}
        for path in PATHS[index].translate(turn).split():
            exits[path[0]], exits[path[1]] = path[1], path[0]
        _known_exits[index, degrees] = exits
    return exits


def _sharing(avatars: dict[str, Position]) -> dict[str, Position]:
    """Only those avatars that share a port with another."""
    positions = list(avatars.values())
    return {c: at for c, at in avatars.items() if positions.count(at) > 1}
