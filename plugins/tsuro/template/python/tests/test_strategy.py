"""Run these with `python -m pytest`, in the project's folder. They need Python alone."""

from __future__ import annotations

from typing import Any

import pytest
from xadmin import local, tsuro


def new_player() -> Any:
    player = local.player("@SCRIPT@")
    local.tell(player, "playing-as", ["red"])
    return player


def test_it_starts_in_a_legal_place() -> None:
    (index, _), port, x, y = new_player().initial([], 3, 4, 5)
    assert index in (3, 4, 5)
    assert (port, x, y) in tsuro.Board([]).starts()


@pytest.mark.parametrize("hand", [(0, 1), (11, 12), (33, 2)])
def test_it_plays_a_legal_tile(hand: tuple[int, int]) -> None:
    # Tile 2 lies on the square (1, 0), and red is at its port C.
    entries = [[[2, 0], "red", "C", 1, 0]]
    tile = new_player().take_turn(entries, *hand)
    assert tuple(tile) in tsuro.Board(entries).legal_moves("red", hand)
