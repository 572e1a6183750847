"""What xadmin offers a strategy or a game that is written in Python.

`xadmin.local` plays a Python game in this process, for tests and for training.
"""

from __future__ import annotations

import os
from typing import Any

from xadmin import _clock

# What this player or game was created with: "protocol", "game", "options" and "seed". A player
# also has "limits", any "settings" of its own, and "kit" if the game has one. xadmin fills it in
# before the file runs; elsewhere it has these defaults.
setup: dict[str, Any] = {"protocol": 1, "game": "", "options": {}, "seed": 0}


def time_left() -> float:
    """The seconds that the present call may still take, with its bank, by the fair clock."""
    allowed = _clock.current.allowed
    return _usual_seconds(setup) if allowed is None else _clock.current.left(allowed)


def _usual_seconds(setup: dict[str, Any]) -> float:
    """What a call may take while the bank is full."""
    limits = setup.get("limits", {})
    return float(limits.get("call_seconds", 3) + limits.get("bank_seconds", 0))


class Illegal(Exception):
    """A game raises this to refuse a move, its options or a harness's input, saying why."""


class Unfit(Exception):
    """A file does not keep to the interface. No traceback would help."""


class NotJson(Unfit):
    """A game gave a value that cannot be sent."""


# Only the copy of this package that `xadmin new` puts in a project has that file.
if os.path.exists(os.path.join(os.path.dirname(__file__), "project.json")):
    from xadmin import _project

    setup.update(_project.adopt())
