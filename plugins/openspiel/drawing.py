"""Makes OpenSpiel's text of a state fit to be shown, and says who is who in it."""

from __future__ import annotations

import itertools
import re
import string

FEN_ROWS = re.compile(r"([\w+~]+/){3,}[\w+~]+")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

# What a game's text calls its players, in OpenSpiel's order. In its chess, player 0 is Black.
SIDES = {
    (
        "Black",
        "White",
    ): "chess dark_chess kriegspiel rbc crazyhouse antichess go phantom_go breakthrough",
    ("Black (x)", "White (o)"): "othello",
    ("x", "o"): "tic_tac_toe ultimate_tic_tac_toe phantom_ttt connect_four hex dark_hex backgammon",
    ("o", "+"): "checkers",
    ("North", "East", "South", "West"): "hearts spades bridge euchre",
}
SIDES_BY_GAME = {game: sides for sides, games in SIDES.items() for game in games.split()}


def seat_names(game: str, seats: int) -> list[str]:
    """A page numbers seats from 1, so it must be told that OpenSpiel's text counts from 0."""
    return list(SIDES_BY_GAME.get(game, [f"player_{seat}" for seat in range(seats)]))


def seat_colours(game: str) -> list[str]:
    is_black_and_white = SIDES_BY_GAME.get(game, [""])[0].startswith("Black")
    return ["black", "white"] if is_black_and_white else []


def draw(state: str, game: str) -> str:
    text = TERMINAL_COLOUR.sub("", state).rstrip().strip("\n")
    if fen := FEN_ROWS.match(text):
        return board(fen[0], has_coordinates=game != "shogi")
    # The deal and its tricks are too tall for a screen, one above the other.
    deal, heading, tricks = text.partition("Tricks:\n")
    return side_by_side(deal.rstrip(), heading + tricks) if heading else text


def board(fen: str, has_coordinates: bool) -> str:
    """The board of a relative of chess, which OpenSpiel prints only as a line of FEN."""
    spelt_out = re.sub(r"\d+", lambda run: "." * int(run[0]), fen)
    rows = [re.findall(r"\+?[A-Za-z.]", row) for row in spelt_out.split("/")]
    if has_coordinates:
        rows = [[f"{len(rows) - place} ", *row] for place, row in enumerate(rows)]
        rows += [[], ["", *string.ascii_lowercase[: len(rows[0]) - 1]]]
    return "\n".join("".join(f"{square:>2}" for square in row) for row in rows)


def side_by_side(left: str, right: str) -> str:
    width = max(map(len, left.split("\n"))) + 4
    pairs = itertools.zip_longest(left.split("\n"), right.split("\n"), fillvalue="")
    return "\n".join(f"{one:{width}}{other}".rstrip() for one, other in pairs)
