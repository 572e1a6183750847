"""Reads options and tests, which people write, and refuses a bad one with the reason."""

from __future__ import annotations

import json
from typing import Any

from fish_rules import COLOURS, Position, State, penguins_each
from xadmin import Illegal

MOST_TILES = 100
MOST_FISH = 5
LARGEST = 1_000_000_000


def refusal(what: str, wanted: str, value: object) -> Illegal:
    text = json.dumps(value)
    return Illegal(f"{what} must be {wanted}, not {text if len(text) <= 60 else text[:60] + '…'}")


def whole(value: Any, what: str, least: int, most: int = LARGEST) -> int:
    # To Python, `true` is an integer too. To JSON, 2.0 is the same number as 2.
    if type(value) not in (int, float) or not least <= value <= most or value % 1:
        raise refusal(what, f"a whole number from {least} to {most:,}", value)
    return int(value)


def array(value: Any, what: str, fewest: int, most: int) -> list[Any]:
    if not isinstance(value, list) or not fewest <= len(value) <= most:
        length = fewest if fewest == most else f"{fewest} to {most}"
        raise refusal(what, f"an array of {length} values", value)
    return value


def fields(value: Any, what: str, *keys: str) -> list[Any]:
    """The values of an object that has just these keys, in their order."""
    if not isinstance(value, dict):
        raise refusal(what, f"an object with the keys {json.dumps(keys)}", value)
    if set(value) != set(keys):
        raise refusal(f"the keys of {what}", json.dumps(keys), list(value))
    return [value[key] for key in keys]


def position(value: Any, what: str) -> Position:
    row, column = array(value, what, 2, 2)
    return whole(row, f"the row of {what}", 0), whole(column, f"the column of {what}", 0)


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_TILES:
        raise Illegal(f"a board of {rows} by {columns} is over the limit of {MOST_TILES} tiles")


def opening(players: int, rows: Any, columns: Any, fish: Any) -> State:
    """A full board, which has room for every penguin."""
    rows = whole(rows, "the number of rows", 1, MOST_TILES)
    columns = whole(columns, "the number of columns", 1, MOST_TILES)
    check_size(rows, columns)
    penguins = players * penguins_each(players)
    if rows * columns < penguins:
        raise Illegal(
            f"a board of {rows} by {columns} is too small for the {penguins} penguins "
            f"of {players} players"
        )
    return State.new(players, rows, columns, whole(fish, "the number of fish", 1, MOST_FISH))


def board(value: Any) -> list[list[int]]:
    rows = [array(row, "a row", 0, MOST_TILES) for row in array(value, "a board", 1, MOST_TILES)]
    check_size(len(rows), max(map(len, rows)))
    return [[whole(fish, "a tile", 0, MOST_FISH) for fish in row] for row in rows]


def player(value: Any) -> dict[str, Any]:
    colour, score, places = fields(value, "a player", "color", "score", "places")
    if colour not in COLOURS:
        raise refusal("a colour", f"one of {json.dumps(COLOURS)}", colour)
    places = array(places, f"the places of {colour}", 0, MOST_TILES)
    return {
        "color": colour,
        "score": whole(score, f"the score of {colour}", 0),
        "places": [position(place, f"a place of {colour}") for place in places],
    }


def state(value: Any) -> State:
    """A state whose penguins each have a tile to themselves. It need not be reachable in play."""
    players, rows = fields(value, "a state", "players", "board")
    players = [player(written) for written in array(players, "the players", 1, len(COLOURS))]
    read = State.from_json({"players": players, "board": board(rows)})
    check_distinct([team.colour for team in read.players], "two players have the colour")
    places = [place for team in read.players for place in team.places]
    check_distinct(places, "two penguins are at")
    for place in places:
        if not read.fish(place):
            raise Illegal(f"there is no tile for the penguin at {list(place)}")
    return read


def check_distinct(values: list[Any], complaint: str) -> None:
    for value in values:
        if values.count(value) > 1:
            raise Illegal(f"{complaint} {json.dumps(value)}")
