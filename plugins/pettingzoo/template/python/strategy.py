"""A strategy for an environment of PettingZoo. It hardly thinks: make it do better."""

from __future__ import annotations

import random
from typing import Any


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int] | None) -> Any:
        """Returns one of the numbers in `legal`, or if that is None, a move of the action space.

        view["observation"] is your agent's observation, with lists for arrays, and
        view["reward"] is what it has earned since its last move.
        """
        if legal is not None:
            return random.choice(legal)
        return idle(view["action_space"])


def idle(allowed: Any) -> Any:
    """The move that is nearest to zero. The description has the shape of a move."""
    if isinstance(allowed, list):
        return [idle(part) for part in allowed]
    if allowed["type"] == "object":
        return {key: idle(part) for key, part in allowed["keys"].items()}
    if allowed["type"] == "choice":
        return min(allowed["values"], key=abs)
    return min(max(allowed["low"], 0), allowed["high"])
