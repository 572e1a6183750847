"""A strategy for a game of OpenSpiel. It plays at random: make it do better."""

from __future__ import annotations

import random
from typing import Any


class Player:
    def take_turn(self, view: dict[str, Any], legal: list[int]) -> int:
        """Returns one of the numbers in `legal`.

        view["seat"] is your seat, from 0. view["observation"] and view["information_state"] are
        what you may know, as text; a game may give None for one of them.
        """
        names = dict(zip(legal, view["action_names"]))
        action = random.choice(legal)
        print("playing", names[action])
        return action
