"""The harnesses: the right answers to the course's five smaller assignments."""

from __future__ import annotations

from typing import Any

import reading
from fish_rules import COLOURS, Action, State, neighbours, penguins_each
from fish_strategy import Search, TooDeep
from xadmin import Illegal

# One test may search this many states, so that a deep one is refused well before it times out.
MOST_STATES = 30_000


def xboard(test: Any) -> int:
    """How many tiles a penguin could reach."""
    position, board = reading.fields(test, "the test", "position", "board")
    state = State.from_json({"players": [], "board": reading.board(board)})
    start = reading.position(position, "the position")
    # The course's tests do start from holes.
    if start[0] >= len(state.board) or start[1] >= len(state.board[0]):
        raise Illegal(f"{list(start)} is off the board")
    return len(list(state.reachable(start)))


def xstate(test: Any) -> dict[str, Any] | bool:
    """The state after the first penguin takes one step, in the first direction that is free."""
    state = reading.state(test)
    for start in state.players[0].places[:1]:
        for end in state.reachable(start):
            return state.move((start, end)).to_json()
    return False


def xtree(test: Any) -> Action | bool:
    """The next player's action to a neighbour of the penguin that has just moved."""
    given, start, end = reading.fields(test, "the test", "state", "from", "to")
    state = reading.state(given)
    start, end = reading.position(start, '"from"'), reading.position(end, '"to"')
    if (start, end) not in state.actions():
        raise Illegal(f"{state.players[0].colour} cannot move from {list(start)} to {list(end)}")
    replies = state.move((start, end)).actions()
    return next((reply for tile in neighbours(end) for reply in replies if reply[1] == tile), False)


def xstrategy(test: Any) -> Action | bool:
    """The strategy's action for the first player."""
    depth, given = reading.array(test, "the test", 2, 2)
    depth = reading.whole(depth, "the depth", 1)
    return best_action(Search(MOST_STATES), reading.state(given), depth) or False


def xref(test: Any) -> list[str]:
    """The winners of a game between players of the strategy."""
    keys = ("row", "column", "fish", "players")
    rows, columns, fish, players = reading.fields(test, "the test", *keys)
    names, depths = {}, {}
    for colour, player in zip(COLOURS, reading.array(players, "the players", 2, len(COLOURS))):
        name, depth = reading.array(player, "a player", 2, 2)
        if not isinstance(name, str):
            raise reading.refusal("a name", "a string", name)
        names[colour], depths[colour] = name, reading.whole(depth, "a depth", 1)
    reading.check_distinct(list(names.values()), "two players have the name")

    state = reading.opening(len(names), rows, columns, fish)
    for tile in state.free_tiles()[: len(names) * penguins_each(len(names))]:
        state = state.place(tile)
    search = Search(MOST_STATES)
    while not state.is_over():
        action = best_action(search, state, depths[state.players[0].colour])
        state = state.move(action) if action else state.skip()
    most = max(team.score for team in state.players)
    return sorted(names[team.colour] for team in state.players if team.score == most)


def best_action(search: Search, state: State, depth: int) -> Action | None:
    try:
        return search.best_action(state, depth)
    except TooDeep:
        raise Illegal(
            f"the test needs a search of over {MOST_STATES:,} states; use less depth or fewer tiles"
        ) from None


HARNESSES = {harness.__name__: harness for harness in (xboard, xstate, xtree, xstrategy, xref)}
