"""Plays at random. Unlike xadmin's own `random`, it also plays where no moves are listed."""

from __future__ import annotations

import random
from typing import Any

# A wider range is as good as unbounded, and numbers from all of it would overflow a simulation.
WIDEST = 1e9


def sample(allowed: Any) -> Any:
    if isinstance(allowed, list):
        return [sample(part) for part in allowed]
    if allowed["type"] == "object":
        return {key: sample(part) for key, part in allowed["keys"].items()}
    if allowed["type"] == "choice":
        return random.choice(allowed["values"])
    low, high = allowed["low"], allowed["high"]
    if high - low > WIDEST:
        nearest_zero = min(max(low, 0), high)
        low, high = max(low, nearest_zero - 1), min(high, nearest_zero + 1)
    return random.randint(low, high) if allowed["type"] == "integer" else random.uniform(low, high)


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int] | None) -> Any:
        return sample(view["action_space"]) if legal is None else random.choice(legal)
