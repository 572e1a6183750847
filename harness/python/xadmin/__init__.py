"""What xadmin offers a strategy or a game that is written in Python."""

from __future__ import annotations

from typing import Any

# What this player or game was created with: "protocol", "game", "options" and "seed", and "kit"
# if the game has one. It is filled in before its file runs.
setup: dict[str, Any] = {}


class Illegal(Exception):
    """A game raises this to refuse a move, its options or a harness's input, saying why."""
