"""The rules of Fish, as the referee applies them. A state never changes: a move makes a new one."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple, Tuple

Position = Tuple[int, int]  # Row, then column.
Action = Tuple[Position, Position]  # From, then to.

COLOURS = ("red", "white", "brown", "black")


def penguins_each(players: int) -> int:
    """How many penguins each player has, in a game that began with so many players."""
    return 6 - players


def neighbours(position: Position) -> tuple[Position, ...]:
    """The positions to the N, NE, SE, S, SW and NW, whether or not they have tiles."""
    row, column = position
    east = column + row % 2
    return (
        (row - 2, column),
        (row - 1, east),
        (row + 1, east),
        (row + 2, column),
        (row + 1, east - 1),
        (row - 1, east - 1),
    )


class Team(NamedTuple):
    """One player's colour, fish and penguins."""

    colour: str
    score: int = 0
    places: tuple[Position, ...] = ()


class State(NamedTuple):
    """The players, with the one to move first, and each tile's fish, with 0 for a hole."""

    players: tuple[Team, ...]
    board: tuple[tuple[int, ...], ...]

    @staticmethod
    def new(players: int, rows: int, columns: int, fish: int) -> State:
        """A full board, before any penguin is placed."""
        return State(tuple(map(Team, COLOURS[:players])), ((fish,) * columns,) * rows)

    @staticmethod
    def from_json(state: dict[str, Any]) -> State:
        """Reads a call's state. Short rows are filled with holes."""
        players = tuple(
            Team(team["color"], team["score"], tuple(map(tuple, team["places"])))
            for team in state["players"]
        )
        width = max(map(len, state["board"]), default=0)
        return State(players, tuple((*row, *[0] * (width - len(row))) for row in state["board"]))

    def to_json(self) -> dict[str, Any]:
        players = [
            {"color": team.colour, "score": team.score, "places": team.places}
            for team in self.players
        ]
        return {"players": players, "board": self.board}

    def fish(self, position: Position) -> int:
        """The fish on a tile, or 0 for a hole or a position off the board."""
        row, column = position
        if 0 <= row < len(self.board) and 0 <= column < len(self.board[row]):
            return self.board[row][column]
        return 0

    def is_free(self, position: Position) -> bool:
        """Whether there is a tile here with no penguin on it."""
        if not self.fish(position):
            return False
        return all(position not in team.places for team in self.players)

    def free_tiles(self) -> list[Position]:
        """Where a penguin may be placed, row by row."""
        tiles = ((r, c) for r, row in enumerate(self.board) for c in range(len(row)))
        return list(filter(self.is_free, tiles))

    def reachable(self, start: Position) -> Iterator[Position]:
        """Where a penguin at `start` could go: each direction in turn, nearest first."""
        for direction, position in enumerate(neighbours(start)):
            while self.is_free(position):
                yield position
                position = neighbours(position)[direction]

    def actions(self) -> list[Action]:
        """The legal actions of the player to move, least first."""
        places = self.players[0].places
        return sorted((start, end) for start in places for end in self.reachable(start))

    def can_move(self, team: Team) -> bool:
        return any(any(self.reachable(start)) for start in team.places)

    def is_over(self) -> bool:
        """Whether nobody can move. Ask only once the penguins are placed."""
        return not any(map(self.can_move, self.players))

    def place(self, position: Position) -> State:
        """The state after the player to move places a penguin on a free tile."""
        mover = self.players[0]
        placed = Team(mover.colour, mover.score, (*mover.places, position))
        return State((*self.players[1:], placed), self.board)

    def move(self, action: Action) -> State:
        """The state after one of `actions()`. The next player is first, even if it cannot move."""
        start, end = action
        row, column = start
        mover = self.players[0]
        places = tuple(end if place == start else place for place in mover.places)
        moved = Team(mover.colour, mover.score + self.board[row][column], places)
        melted = (*self.board[row][:column], 0, *self.board[row][column + 1 :])
        board = (*self.board[:row], melted, *self.board[row + 1 :])
        return State((*self.players[1:], moved), board)

    def skip(self) -> State:
        """The state after the player to move is skipped."""
        return State((*self.players[1:], *self.players[:1]), self.board)

    def without(self, colour: str) -> State:
        """The state after a player and its penguins are removed."""
        return State(tuple(team for team in self.players if team.colour != colour), self.board)
