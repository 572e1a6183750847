"""A strategy that plays a legal move at random. Make it choose well."""

from __future__ import annotations

import random
from typing import Any


class Player:
    """If the game has calls of its own, add a method for each: `set-up` calls `set_up`."""

    def take_turn(self, view: Any, legal: list[Any] | None) -> Any:
        """Chooses a move. `view` is all that this player may know: print it to see its shape."""
        if legal is None:
            # Some games do not list their moves. Build one from the view, as the rules describe.
            raise NotImplementedError("this game lists no moves, so take_turn must build one")
        return random.choice(legal)  # `random` is already seeded, so a game can be repeated.
